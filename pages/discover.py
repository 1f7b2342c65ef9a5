"""Discover: ask a question of the active layer and read the regions that answer it."""

import streamlit as st

from regiondisc import columns
from regiondisc.errors import InputError
from regiondisc.layers.origin import SampleNode
from regiondisc.ui import search, shell, state
from regiondisc.ui.discover import allow_for, question, ranking, region
from regiondisc.ui.widgets import maps
from regiondisc.ui.widgets.text import plain, show_notices

asked, source = st.columns([3, 1], gap="medium", vertical_alignment="bottom")
on_map, found = st.columns([1, 1], gap="medium")
with source:
    layer = state.choose_layer()

result, provisional = None, False
try:
    with asked, st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        kind = question.choose_question()
    with st.sidebar, st.container(gap="xsmall"):
        question.edit_settings(kind, layer.data)
    with found, st.container():
        result, provisional = search.follow()
except InputError as error:
    with found:
        shell.show_error(error)
selected = ranking.selected(result)

with on_map:
    canvas = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        colour = st.selectbox(
            "Colour points by",
            columns.data_columns(layer.data),
            index=None,
            placeholder="Colour by…",
            key="colour",
            label_visibility="collapsed",
            persist_state="session",
        )
        key = f"footprints-{state.controls_key()}"
        footprints = st.toggle(
            "Footprints only",
            state.recall("footprints", False),
            key,
            "Hide the convex hulls. The filled footprints hold exactly each region's own points; "
            "a hull can cover others.",
            lambda: state.remember("footprints", st.session_state[key]),
        )
        tiles = st.toggle(
            "Online map",
            key="tiles",
            help="Fetch background tiles from Carto, which then sees what area you are looking at.",
            disabled=not maps.has_tiles(layer.data),
            persist_state="session",
        )
        dots = maps.has_dots_on_request(layer.data) and st.toggle(
            "Sharp points",
            key="dots",
            help="Draw each point by itself, with a tooltip. It is slow without a graphics card.",
            persist_state="session",
        )
    with canvas:
        maps.show_map(
            layer.data,
            key="map",
            colour=colour,
            result=result,
            footprints=footprints,
            selected=selected,
            on_select=lambda picked: ranking.select(result, picked) if result else None,
            tiles=tiles,
            dots=dots,
            height=410,
            width=510,
        )

if result is not None:
    with found:
        ranking.show_ranking(result, provisional)
        show_notices(result.notices)
        if selected is not None and not provisional:
            ranking.show_downloads(result)
        if isinstance(layer.node, SampleNode):
            st.caption(plain(" ".join(layer.report.found)))
    if not provisional:
        allow_for.show_comparison(result)
    if selected is not None:
        region.show_details(result, selected)
