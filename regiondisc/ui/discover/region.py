"""Why the selected region is interesting, and what else could explain it."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from ... import columns
from ...core.memo import memo
from ...display.colours import doubtful
from ...display.numbering import region_number
from ...display.places.names import region_title
from ...layers.layer import from_step
from ...layers.steps import FilterRange, FilterValues, Step
from ...measures.shared.wording import percent
from ...result import Result
from .. import state
from ..widgets.charts import show_chart, show_heat_map
from ..widgets.tables import show_table
from ..widgets.text import counted, plain
from .allow_for import allow_for
from .districts import show_districts
from .through_time import show_course

MOST_ROWS = 10_000


def show_sentence(result: Result, region: int) -> None:
    """Why the region is interesting, in plain words."""
    doubt = " :orange-badge[could be chance]" if doubtful(result)[region] else ""
    if result.settings.has_p_together and result.regions["p_together"][region] > result.settings.alpha:
        doubt += " :gray-badge[overlap may be coincidence]"
    with st.container(key="sentence", border=True):
        title, sentence = region_title(result, region), _asked(result, "sentence", region)
        st.markdown(f"**{plain(title)}.**{doubt} {plain(sentence)}")


def show_details(result: Result, region: int) -> None:
    """Tabs with all else about the region. Only the open one is computed."""
    st.markdown(f"**{plain(region_title(result, region))}**")
    views: dict[str, Callable[[Result, int], None]] = {
        **({"Through time": show_course} if result.periods else {}),
        "Table": _table,
        "Chart": _chart,
        "Ranked patterns": _patterns,
        "Other columns": _contrasts,
        "Points": _points,
        "Regions and districts": _comparison,
    }
    if not result.measure.has_patterns:
        del views["Ranked patterns"]
    for tab, view in zip(st.tabs(list(views), key="view", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                view(result, region)


def _asked(result: Result, method: str, region: int) -> Any:
    return memo(result, method, lambda: getattr(result, method)(region), region)


def _table(result: Result, region: int) -> None:
    show_table(
        _asked(result, "table", region), rows=15, key="why", alt="The figures behind the region's score"
    )


def _chart(result: Result, region: int) -> None:
    if chart := _asked(result, "chart", region):
        with st.container(width=680):
            show_chart(chart, height=300)
    else:
        st.caption("This measure has no chart.")


def _patterns(result: Result, region: int) -> None:
    show_table(_asked(result, "patterns", region), key="patterns", alt="The region's patterns, best first")


def _points(result: Result, region: int) -> None:
    rows = result.points_of(region)
    table = pd.DataFrame(rows.head(MOST_ROWS)).drop(columns=rows.active_geometry_name)
    st.dataframe(table, hide_index=True, key="members", alt="The region's rows")
    if len(rows) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} of {counted(len(rows), 'row')}. The CSV download has them all.")


def _comparison(result: Result, _: int) -> None:
    table = memo(result, "comparison", result.comparison)
    name = str(table.columns.name or "value")
    show_heat_map(table.rename(index=region_number), "Region", name, middle=1 if name == "λ" else None)
    if len(table) < len(result.regions):
        st.caption(f"The best {len(table)} of {counted(len(result.regions), 'region')}.")
    show_districts(result)


def _contrasts(result: Result, region: int) -> None:
    contrasts = _asked(result, "contrasts", region)
    if contrasts.empty:
        st.caption("The layer has no other columns to compare.")
        return
    st.caption(
        "The columns outside your question, by how much of this region each explains by itself. One of them "
        "may be its real reason, or only share its cause. To find out, allow for it, or keep only comparable "
        "rows, which makes a new layer."
    )
    for place, row in enumerate(contrasts.itertuples()):
        bar, words, *buttons = st.columns([1.5, 4.5, 2, 2, 2], vertical_alignment="center")
        if not math.isnan(row.explained):
            bar.progress(row.explained, f"explains {row.explained:.0%}")
        told, filters = (_category if pd.notna(row.value) else _number)(row, result.points)
        words.markdown(f"**{plain(row.column)}** {plain(told)}")
        if result.measure.adjustable:
            buttons[0].button(
                "Allow for this",
                f"allow-{place}",
                on_click=allow_for,
                args=(row.column,),
                size="small",
                width="stretch",
            )
        for side, (label, step) in enumerate(filters.items(), 1):
            key = f"filter-{place}-{side}"
            buttons[side].button(
                plain(f"Keep {label}"),
                key,
                on_click=_filter,
                args=(step, label),
                size="small",
                width="stretch",
            )


def _category(row: Any, _: pd.DataFrame) -> tuple[str, dict[str, Step]]:
    value = row.value.item() if hasattr(row.value, "item") else row.value
    return (
        f"is {value} in {percent(row.inside)} of the points here, against {percent(row.outside)} elsewhere",
        {
            f"{row.column} = {value}": FilterValues(row.column, (value,)),
            f"{row.column} ≠ {value}": FilterValues(row.column, (value,), exclude=True),
        },
    )


def _number(row: Any, points: pd.DataFrame) -> tuple[str, dict[str, Step]]:
    """The cut is the region's near edge if that lies between the medians, and else their middle."""
    edge = row.low if row.direction == "higher" else row.high
    cut = edge if (edge - row.inside) * (edge - row.outside) < 0 else (row.inside + row.outside) / 2
    digits = 1 - math.floor(math.log10(abs(row.inside - row.outside) or abs(cut) or 1))
    inside, outside, cut = (
        round(float(each), digits + extra) for each, extra in ((row.inside, 1), (row.outside, 1), (cut, 0))
    )
    medians = f"{inside:,.12g} {columns.unit(points, row.column)}".strip()
    return f"is {row.direction} here: median {medians}, against {outside:,.12g} elsewhere", {
        f"{row.column} ≤ {cut:,.12g}": FilterRange(row.column, at_most=cut),
        f"{row.column} ≥ {cut:,.12g}": FilterRange(row.column, at_least=cut),
    }


def _filter(step: Step, label: str) -> None:
    layer = state.active_layer()
    filtered = from_step(step, layer, name=f"{layer.name}, {label}")
    state.adopt(state.current_settings(), filtered)
    st.toast(plain(" ".join([*filtered.report.found[:1], *filtered.report.notices()])), duration="long")
