"""Data: load files, samples and databases, and check how they were read."""

import streamlit as st

from regiondisc.ui import data_drafts, data_sources, data_views
from regiondisc.ui.data_corrections import corrections
from regiondisc.ui.text import plain

with st.sidebar:
    data_sources.add_data()
with st.container():
    data_drafts.read_what_is_due()
    for waiting in data_drafts.unread():
        data_views.show_unread(waiting)
with st.sidebar:
    data_sources.layer_list()

if data_drafts.unread():
    st.stop()

layer = data_drafts.shown_layer()
if layer is None:
    st.info("No data is loaded. Add a file or a sample on the left.", icon=":material/upload_file:")
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    st.header(plain(layer.name), anchor=False)
    if layer.holds == "points":
        if st.button("Find regions", type="primary", icon=":material/travel_explore:"):
            st.switch_page("pages/discover.py")
    else:
        st.caption("Join it to a layer of points on the Combine page.", width="content")

draft = data_drafts.draft_of(layer)
preview, reading = st.columns([5, 3])
with preview:
    if layer.holds in ("points", "features"):
        data_views.show_preview(layer)

with preview if draft else reading:
    data_views.show_report(layer.report)
with reading:
    if draft:
        if draft.error:
            st.warning(f"{plain(draft.error)} The layer stays as it was last read.", icon=":material/info:")
        corrections(draft)

if layer.holds != "raster":
    data_views.show_tables(layer)
