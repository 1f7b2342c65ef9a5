"""The ranked regions, and which of them is selected. The table and the map share that choice."""

import functools

import numpy as np
import pandas as pd
import streamlit as st

from ...core.memo import memo
from ...display.colours import doubtful
from ...display.numbering import region_number
from ...display.places.names import region_names
from ...export.files import FORMATS, to_bytes
from ...measures.shared.wording import percent
from ...result import Result
from ...space.areas.words import counted_rows
from ...space.wgs84 import on_earth
from .. import state
from ..widgets.downloads import download_button
from ..widgets.tables import show_table
from ..widgets.text import counted
from .region import show_sentence

_FIRST = [
    *("pattern", "status", "start", "end", "top", "bottom"),
    *("n_points", "p_value", "name", "n_locations", "p_together", "interestingness", "reward"),
]
_MOST_NAMED = 40  # to name hundreds would slow the sliders
P_VALUES = "**p** is how often chance data gave a region this strong anywhere on the map."
_NOTHING = (
    "No region stands out under these settings. Try a milder threshold, other columns or another "
    "question. Under **More**, a higher significance level or a wider gap lets weaker regions through."
)


def selected(result: Result | None) -> int | None:
    """The selected region: that which holds most of the last one picked, or else the best."""
    if result is None or result.regions.empty:
        return None
    layer, rows = st.session_state.get("selected rows", (None, []))
    labels = result.labels[rows if layer == state.identity()[0] else []]
    return int(np.bincount(labels[labels >= 0], minlength=1).argmax())


def select(result: Result, region: int) -> None:
    """Pick a region. It is remembered by some of its rows, so that it stays picked as the sliders move."""
    select_rows(np.flatnonzero(result.labels == region))


def picks() -> int:
    """How often the user has picked a region."""
    return st.session_state.get("picks", 0)


def select_rows(rows: np.ndarray) -> None:
    """Pick whichever region holds most of these row positions of the active layer."""
    st.session_state["selected rows"] = state.identity()[0], rows[:: 1 + len(rows) // 200].copy()
    st.session_state["picks"] = picks() + 1


def show_ranking(result: Result, provisional: bool) -> None:
    """How much was found, the table of regions, and what their p-values mean."""
    regions, chosen = result.regions, selected(result)
    with st.container(key="found"):
        st.subheader(_headline(result) + (" :orange-badge[provisional]" if provisional else ""), anchor=False)
    if chosen is None:
        if not provisional:
            st.info(_NOTHING)
        return
    st.session_state["ranking"] = {"selection": {"rows": [chosen], "cells": []}}
    table = memo(result, "ranking", lambda: _ranking(result))
    show_table(
        table,
        rows=10,
        pattern_width=215,
        column_order=[name for name in table if name in ("#", "test", *_FIRST)],
        column_config={"#": st.column_config.Column(width=34)},
        key="ranking",
        on_select=lambda: _row_clicked(result, chosen),
        selection_mode=["single-row", "single-cell"],
        alt="The regions, best first",
    )
    show_sentence(result, chosen)
    if regions["p_value"].notna().any():
        st.caption(f"{P_VALUES} {result.p_value_meaning}")


def show_downloads(result: Result) -> None:
    """The regions' footprints, and the labelled points."""
    shapes = "geojson" if on_earth(result.points.crs) else "gpkg"
    files = {
        "regions": (shapes, "footprints"),
        "labelled points": ("csv", "points"),
    }
    with st.popover("Download", icon=":material/download:", key="downloads", on_change="rerun") as box:
        for name, (ending, part) in files.items() if box.open else ():
            download_button(
                f"{name.capitalize()} ({FORMATS[ending].title})",
                functools.partial(to_bytes, result, ending, part=part),
                f"{name.replace(' ', '_')}.{ending}",
                FORMATS[ending].mime,
                type="tertiary",
            )


def _headline(result: Result) -> str:
    if result.regions.empty:
        return f"No regions among {counted_rows(result.n_used, result.points)}"
    failed = int(doubtful(result).sum())
    share = f"{percent(result.coverage)} of {counted_rows(result.n_used, result.points)}"
    found = f"{counted(len(result.regions), 'region')}, holding {share}"
    return f"{found}; {failed:,} could be chance" if failed else found


def _ranking(result: Result) -> pd.DataFrame:
    names = region_names(result, _MOST_NAMED)
    table = pd.DataFrame(result.regions).assign(name=names.where(names != "")).filter(_FIRST)
    failed = doubtful(result)
    table.insert(0, "#", region_number(table.index))
    if failed.any():
        table.insert(list(table).index("interestingness"), "test", np.where(failed, "chance?", "passed"))
    if table["n_locations"].equals(table["n_points"]):
        del table["n_locations"]
    if "status" in table:  # the dates would push these out of sight
        for name in ("name", "p_value"):
            table.insert(list(table).index("status") + 1, name, table.pop(name))
        if table["pattern"].nunique() == 1:
            table["pattern"] = table.pop("pattern")
    rest = result.regions.drop(columns=[*_FIRST, "significant", "geometry"], errors="ignore")
    return table.join(pd.DataFrame(rest)).dropna(axis=1, how="all")


def _row_clicked(result: Result, shown: int) -> None:
    picked = st.session_state["ranking"]["selection"]
    row = [*(row for row, _ in picked["cells"]), *picked["rows"], shown][0]
    if row != shown:  # the browser also reports the selection that it was sent
        select(result, row)
