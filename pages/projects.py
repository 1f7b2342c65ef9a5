"""Projects: name, download, reopen and delete saved work."""

import streamlit as st

from regiondisc.ui.projects import views

present, saved = st.columns(2, gap="large")
with present:
    views.show_present()
    views.show_opener()
with saved:
    views.show_saved()
