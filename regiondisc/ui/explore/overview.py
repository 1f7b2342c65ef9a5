"""Explore's map of all places, and the selected finding in words."""

from collections.abc import Callable

import geopandas as gpd
import streamlit as st

from ...core.memo import memo
from .. import state
from ..discover import ranking
from ..widgets import maps
from ..widgets.region_map import show_place
from ..widgets.text import counted, plain


def show_overview(
    points: gpd.GeoDataFrame, findings: gpd.GeoDataFrame, chosen: int, pick: Callable[[int], None]
) -> None:
    """The `chosen` finding among the numbered outlines of all places. A click on one picks its headline."""
    finding, headlines = findings.loc[chosen], findings[findings["headline"]]
    canvas = st.container()
    with st.container(key="sentence", border=True):
        st.markdown(f"**Place {finding['place'] + 1}.** {plain(finding['sentence'])}")
        if finding["also"]:
            st.caption(f"It also shows as: {plain(finding['also'])}")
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
        show_place(
            points,
            findings,
            chosen,
            "overview",
            (600, 480),
            colour,
            finding["columns"],
            others=[memo(findings, "places", lambda: _numbered(headlines))],
            on_select=lambda place: pick(headlines.index[headlines["place"] == place][0]),
        )


def _numbered(headlines: gpd.GeoDataFrame) -> maps.Outlines:
    tips = [
        f"Place {each.place + 1}: {each.place_summary}\n{counted(each.n_points, 'point')}"
        for each in headlines.itertuples()
    ]
    return maps.Outlines(
        headlines.set_index("place").geometry, "Places", numbered=True, faint=True, tips=tips
    )
