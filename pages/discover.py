"""Discover: ask a question of the active layer and read the regions that answer it."""

import streamlit as st

from regiondisc.errors import InputError
from regiondisc.layers.origin import SampleNode
from regiondisc.ui import search, shell, state
from regiondisc.ui.discover import allow_for, map_view, question, ranking, region
from regiondisc.ui.widgets.annotations import annotated_result
from regiondisc.ui.widgets.text import plain, show_notices

asked, source = st.columns([3, 1], gap="medium", vertical_alignment="bottom")
on_map, found = st.columns([3, 2], gap="medium")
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
result = result and annotated_result(result)
selected = ranking.selected(result)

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

with on_map:  # last, so that the browser draws the tables while the outlines are worked out
    map_view.show(layer, result, selected)
