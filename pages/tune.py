"""Tune: find good slider settings, and see how stable the regions are."""

import streamlit as st

from regiondisc.ui import state
from regiondisc.ui.tune import history, shared, stability, sweep, teach

TABS = {
    "Sweep": sweep.show_sweep,
    "Stability": stability.show_stability,
    "Teach by example": teach.show_teaching,
    "History": history.show_history,
}

present, source = st.columns([3, 2], gap="medium", vertical_alignment="bottom")
with source:
    state.choose_layer()
with present:
    shared.show_present()
for tab, show in zip(st.tabs(list(TABS), key="tuning", on_change="rerun"), TABS.values(), strict=True):
    if tab.open:
        with tab:
            show()
