"""Compare: several algorithms, or two earlier runs, side by side on one layer."""

import streamlit as st

from regiondisc.ui import shell, state
from regiondisc.ui.compare import choice, views
from regiondisc.ui.tune import shared

present, source = st.columns([3, 2], gap="medium", vertical_alignment="bottom")
with source:
    state.choose_layer()
comparison = None
with st.container(), shell.explained():
    with st.sidebar, st.container(gap="xsmall"):
        settings = choice.choose()
    comparison = views.follow(settings)
with present:
    if choice.of_runs():
        st.subheader("Two earlier runs, side by side", anchor=False)
    else:
        shared.show_present()

if comparison is not None:
    with st.container():
        views.show_figures(comparison)
    with st.container(horizontal=True):
        footprints = st.toggle(
            "Footprints only",
            key="compare-footprints",
            help="Hide the convex hulls, which can cover points of other regions.",
            persist_state="session",
        )
        cells = views.has_cells(settings) and st.toggle(
            "SCMRG's cells",
            True,
            key="compare-cells",
            help="The grid cells that SCMRG kept at each level, before it merged them into regions.",
            persist_state="session",
        )
    views.show_maps(comparison, footprints, cells)
    views.show_agreement(comparison)
    views.show_differences(comparison)
