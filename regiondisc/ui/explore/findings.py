"""The Explore page's parts: starting the search, and reading its findings."""

from typing import Any

import geopandas as gpd
import pandas as pd
import streamlit as st

from ...exploration.explore import explore
from ...export.spreadsheets import table_csv
from ...layers.layer import Layer
from .. import jobs, state
from ..discover import ranking
from ..widgets.controls import column_choices
from ..widgets.region_map import show_place
from ..widgets.tables import show_table
from ..widgets.text import counted, plain, show_notices

JOB = "explore"

_KINDS = {
    "hotspot": "Hot and cold spots",
    "colocation": "Co-location",
    "high_variance": "Variance",
    "low_variance": "Variance",
    "correlation": "Correlation",
}
_INTRODUCTION = (
    "**No question in mind?** Explore tries every usable column for hot and cold spots, for things that "
    "are high together, and for places where values vary or correlate unusually. It ranks all it finds in "
    "one list, and keeps only what beats chance once the whole search is allowed for."
)
_NOTHING = (
    "Nothing stands out from chance, once all these searches are allowed for. A question of your own in "
    "Discover is one search only, so it can detect weaker patterns."
)
_PROVISIONAL = "Not yet corrected for the whole search: findings may still drop out, and others will come."
_P_VALUES = (
    "**p** is how often shuffled data gave anything this strong in any of the searches. A small p says "
    "“not spatially random” and no more: smooth natural variation also passes."
)
_EVIDENCE = (
    "How clearly the region differs from the rest, on one scale for all kinds (a log-likelihood ratio)."
)


def follow(layer: Layer) -> jobs.Job | None:
    """The choice of columns, the button and the progress. Returns the job for that choice, if any."""
    points = layer.data
    source, chosen, start = st.columns([4, 7, 2], vertical_alignment="bottom")
    with source:
        state.choose_layer()
    names = chosen.multiselect(
        "Columns to search",
        column_choices(points, ("number", "boolean", "category")),
        key=f"explore-columns-{hash(layer.node)}",
        placeholder="All usable columns",
        persist_state="session",
    )
    about = layer.node, names
    if start.button("Search", type="primary", icon=":material/manage_search:", width="stretch"):
        jobs.start(
            JOB,
            lambda job: explore(points, names or None, progress=job.progress, provisional=job.publish),
            about,
        )
    if job := jobs.find(JOB, about):
        jobs.watch(job, "Exploring")
    if job is None or job.value is None:
        st.markdown("The search was cancelled." if job and job.cancelled else _INTRODUCTION)
    return job


def show_findings(points: gpd.GeoDataFrame, job: jobs.Job) -> None:
    """The list with its filters, and the selected finding on the map."""
    final, findings = job.succeeded, job.value
    listed, on_map = st.columns(2, gap="medium")
    with listed:
        with st.container(key="found"):
            st.subheader(
                counted(len(findings), "finding") + ("" if final else " :orange-badge[provisional]"),
                anchor=False,
            )
        if not final:
            st.caption(
                "The search was stopped, so these are not corrected for all of it."
                if job.cancelled
                else _PROVISIONAL
            )
        if findings.empty and final:
            st.info(_NOTHING)
        chosen = _choose(_filtered(findings)) if len(findings) else None
        if final and len(findings):
            text = pd.DataFrame(findings.drop(columns=["columns", "settings", "rows", "geometry"]))
            st.download_button(
                "Findings (CSV)",
                lambda: table_csv(text),
                "findings.csv",
                "text/csv",
                on_click="ignore",
                icon=":material/download:",
                size="small",
            )
        show_notices(job.notices)
    if chosen is not None:
        with on_map:
            _show_finding(points, findings, chosen)


def _filtered(findings: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    names = sorted({name for each in findings["columns"] for name in each}, key=str)
    kinds, (left, right) = findings["measure"].map(_KINDS), st.columns(2)
    options: dict[str, Any] = {"placeholder": "Any", "persist_state": "session"}
    about = left.multiselect("About column", names, key="explore-about", **options)
    wanted = right.multiselect(
        "Kind of finding", dict.fromkeys(_KINDS.values()), key="explore-kinds", **options
    )
    named = findings["columns"].map(lambda each: not about or bool(set(each) & set(about)))
    return findings[named & (kinds.isin(wanted) | (not wanted))]


def _choose(findings: gpd.GeoDataFrame) -> int | None:
    """The table. The selection is remembered by what was found, since ranks change as findings come."""
    if findings.empty:
        st.info("No finding matches these filters.")
        return None
    names = list(zip(findings["pattern"], findings["evidence"], strict=True))
    picked = st.session_state.get("picked finding")
    row = names.index(picked) if picked in names else 0

    def remember() -> None:
        selection = st.session_state["findings"]["selection"]
        clicked = [*(cell[0] for cell in selection["cells"]), *selection["rows"], row][0]
        if clicked != row:
            st.session_state["picked finding"] = names[clicked]

    st.session_state["findings"] = {"selection": {"rows": [row], "cells": []}}
    table = pd.DataFrame(findings[["pattern", "n_points", "evidence", "p_value"]])
    table.insert(0, "#", findings.index + 1)
    bar = st.column_config.ProgressColumn(
        "Evidence", help=_EVIDENCE, format="%.0f", min_value=0, max_value=max(1.0, table["evidence"].max())
    )
    show_table(
        table,
        rows=13,
        key="findings",
        on_select=remember,
        selection_mode=["single-row", "single-cell"],
        column_config={"evidence": bar},
        alt="The findings, strongest first",
    )
    st.caption(f"High (↑) and low (↓) mean the top and bottom quarter of a column. {_P_VALUES}")
    return findings.index[row]


def _show_finding(points: gpd.GeoDataFrame, findings: gpd.GeoDataFrame, chosen: int) -> None:
    finding = findings.loc[chosen]
    with st.container(key="sentence", border=True):
        st.markdown(f"**Finding {chosen + 1}.** {plain(finding['sentence'])}")
        if finding["also"]:
            st.caption(f"The same place also shows as: {plain(finding['also'])}")
    canvas = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        colour = st.selectbox(
            "Colour points by",
            [None, *finding["columns"]],
            format_func=lambda name: f"Colour by {'region' if name is None else name}",
            label_visibility="collapsed",
        )
        if st.button("Open in Discover", type="primary", icon=":material/travel_explore:"):
            state.adopt(finding["settings"])
            ranking.select_rows(finding["rows"])
            st.switch_page("pages/discover.py")
    with canvas:
        show_place(points, findings, chosen, "finding-map", (660, 430), colour)
