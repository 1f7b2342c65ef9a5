"""Explore's list of places, with its order and filters, and the findings at the selected place."""

from collections.abc import Callable
from typing import Any

import geopandas as gpd
import pandas as pd
import streamlit as st

from ...core.memo import memo
from ...display.headings import heading
from ...exploration.findings import P_VALUE_MEANING
from ...exploration.flat import flat_table
from ...exploration.places import ordered
from ...export.spreadsheets import table_csv
from ...export.tables import attributes
from ..widgets.downloads import download_button
from ..widgets.tables import show_table
from ..widgets.text import counted, plain, show_notices
from . import overview
from .searches import Shown

_ORDERS = {"broad": "Broad provinces", "intense": "Small intense anomalies"}
_KINDS = {
    "hotspot": "Hot and cold spots",
    "colocation": "Co-location",
    "high_variance": "Variance",
    "low_variance": "Variance",
    "correlation": "Correlation",
}
_NOTHING = (
    "Nothing stands out from chance, once all these searches are allowed for. A question of your own in "
    "Discover is one search only, so it can detect weaker patterns."
)
_PROVISIONAL = "Not yet corrected for the whole search: findings may still drop out, and others will come."
_STOPPED = "The search was stopped, so these are not corrected for all of it, and are not saved."
_MEANING = f"High (↑) and low (↓) mean the top and bottom quarter, unless a share is given. {P_VALUE_MEANING}"
_SCORES = {
    "evidence": st.column_config.NumberColumn(
        "Evidence", help="How clearly the region differs from the rest. It grows with size.", format="%,.0f"
    ),
    "intensity": st.column_config.NumberColumn(
        "Intensity", help="The evidence for each site: how extreme the region is.", format="%.2f"
    ),
}


def show_places(points: gpd.GeoDataFrame, shown: Shown) -> None:
    """The places beside their map, and beneath them the findings at the selected one."""
    if shown.findings.empty:
        st.info(_NOTHING if shown.final else "Nothing so far.")
        show_notices(shown.notices)
        return
    listed, on_map = st.columns([6, 5], gap="medium")
    with listed:
        top = st.container(horizontal=True, vertical_alignment="center")
        findings = _filtered(shown, top)
        if findings.empty:
            st.info("No finding matches these filters.")
            return
        chosen, pick = _selection(findings, shown.key)
        _show_tables(findings, chosen, pick)
        st.caption(_MEANING)
        if shown.final:
            download_button(
                "Findings (CSV)",
                lambda: table_csv(attributes(flat_table(findings, points))),
                "findings.csv",
                "text/csv",
                icon=":material/download:",
            )
        show_notices(shown.notices)
    with on_map:
        overview.show_overview(points, findings, chosen, pick)


def _filtered(shown: Shown, top: Any) -> gpd.GeoDataFrame:
    """Draw the heading, the order and the filters, which belong to one search. Numbers ignore the filters."""
    every, kinds = shown.findings, shown.findings["measure"].map(_KINDS)
    title = top.container(key="found")
    order = top.segmented_control(
        "Order",
        _ORDERS,
        default="broad",
        format_func=_ORDERS.__getitem__,
        required=True,
        key="explore-order",
        label_visibility="collapsed",
        persist_state="session",
    )
    if not shown.final:
        st.caption(_STOPPED if shown.stopped else _PROVISIONAL)
    left, right = st.columns(2)
    options: dict[str, Any] = {"placeholder": "Any", "persist_state": "session"}
    names = sorted({name for each in every["columns"] for name in each}, key=str)
    about = left.multiselect("About column", names, key=f"explore-about-{shown.key}", **options)
    wanted = right.multiselect(
        "Kind of finding", sorted(set(kinds)), key=f"explore-kinds-{shown.key}", **options
    )

    def matching() -> gpd.GeoDataFrame:
        table = ordered(every, order)
        named = table["columns"].map(lambda each: not about or bool(set(each) & set(about)))
        table = table[named & (table["measure"].map(_KINDS).isin(wanted) | (not wanted))]
        return table.assign(headline=~table["place"].duplicated())

    findings = memo(every, "filtered", matching, (order, about, wanted))
    places = _some_of(findings["place"].nunique(), every["place"].nunique(), "place")
    badge = "" if shown.final else " :orange-badge[provisional]"
    title.subheader(f"{places}, {_some_of(len(findings), len(every), 'finding')}{badge}", anchor=False)
    return findings


def _some_of(count: int, total: int, noun: str) -> str:
    return counted(total, noun) if count == total else f"{count:,} of {counted(total, noun)}"


def _selection(findings: gpd.GeoDataFrame, key: str) -> tuple[int, Callable[[int], None]]:
    """The selected finding, and how to pick another. It is known by what was found, since ranks change."""
    names = findings["pattern"] + findings["evidence"].astype(str)
    key = f"picked finding {key} {st.session_state.get('explore-order')}"

    def pick(finding: int) -> None:
        st.session_state[key] = names[finding]

    return (names == st.session_state.get(key)).idxmax(), pick


def _show_tables(findings: gpd.GeoDataFrame, chosen: int, pick: Callable[[int], None]) -> None:
    place, headlines = findings["place"][chosen], pd.DataFrame(findings[findings["headline"]])
    here = pd.DataFrame(findings[findings["place"] == place])
    table = pd.DataFrame(
        {
            "#": headlines["place"] + 1,
            "headline": headlines["pattern"],
            "n_points": headlines["n_points"],
            "findings": headlines["place"].map(findings["place"].value_counts()),
            "all that stands out": headlines["place_summary"],
        }
    )
    widths = {"#": 34, "headline": 215, "n_points": 55, "findings": 65, "all that stands out": 290}
    config = {name: st.column_config.Column(heading(name)[0], width=width) for name, width in widths.items()}
    _selectable(
        table,
        here.index[0],
        pick,
        "places",
        rows=9,
        column_config=config,
        alt="The places, with their headlines",
    )
    st.markdown(f"**Place {place + 1}:** {plain(here['place_summary'].iloc[0])}")
    table = here[["pattern", "n_points", "evidence", "intensity", "p_value", "p_together"]].dropna(
        axis=1, how="all"
    )
    _selectable(
        table, chosen, pick, "findings", rows=6, column_config=_SCORES, alt="The findings at this place"
    )


def _selectable(
    table: pd.DataFrame, chosen: int, pick: Callable[[int], None], key: str, **options: Any
) -> None:
    """A table in which a click anywhere in a row picks its finding."""
    row = table.index.get_loc(chosen)

    def clicked() -> None:
        selection = st.session_state[key]["selection"]
        new = [*(cell[0] for cell in selection["cells"]), *selection["rows"], row][0]
        if new != row and new < len(table):
            pick(table.index[new])

    st.session_state[key] = {"selection": {"rows": [row], "cells": []}}
    show_table(
        table,
        key=key,
        on_select=clicked,
        selection_mode=["single-row", "single-cell"],
        selection_default={"selection": {"rows": [row]}},
        **options,
    )
