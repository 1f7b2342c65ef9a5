"""Tune: find good slider settings, and see how stable the regions are."""

import streamlit as st

from regiondisc.ui import state, tune, tune_history, tune_stability, tune_sweep, tune_teach

TABS = {
    "Sweep": tune_sweep.show_sweep,
    "Stability": tune_stability.show_stability,
    "Teach by example": tune_teach.show_teaching,
    "History": tune_history.show_history,
}

present, source = st.columns([3, 2], gap="medium", vertical_alignment="bottom")
with source:
    state.choose_layer()
with present:
    tune.show_present()
for tab, show in zip(st.tabs(list(TABS), key="tuning", on_change="rerun"), TABS.values(), strict=True):
    if tab.open:
        with tab:
            show()
