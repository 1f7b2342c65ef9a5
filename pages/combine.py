"""Combine: filter and reshape a layer, or join it to another, one previewed step at a time."""

import streamlit as st

from regiondisc.ui import shell
from regiondisc.ui.combine import actions, preview, step_form, unmatched

with st.sidebar:
    layer = actions.choose_layer()
    kind = actions.choose_step(layer)

draft = None
with shell.explained():
    if kind is None:
        actions.show_introduction(layer)
    else:
        step_form.show_heading(kind)
        draft = step_form.draft(kind, layer, controls=st.sidebar)

if draft is None:
    preview.show_layer(layer)
else:
    actions.show_apply(draft)
    preview.show_draft(draft)
unmatched.show_unmatched(draft or layer)
with st.sidebar:
    actions.show_history(layer)
