"""Combine: filter and reshape a layer, or join it to another, one previewed step at a time."""

import streamlit as st

from regiondisc.ui import combine, combine_preview, shell, step_form

with st.sidebar:
    layer = combine.choose_layer()
    kind = combine.choose_step(layer)

draft = None
with shell.explained():
    if kind is None:
        combine.show_introduction(layer)
    else:
        step_form.show_heading(kind)
        draft = step_form.draft(kind, layer, controls=st.sidebar)

if draft is None:
    combine_preview.show_layer(layer)
else:
    combine.show_apply(draft)
    combine_preview.show_draft(draft)
with st.sidebar:
    combine.show_history(layer)
