"""Serving bulky map data from Streamlit, outside the page's own messages."""

import streamlit as st
from streamlit import runtime

from ...display.deck.media import Media, data_url


def served_url(media: Media) -> str:
    """Serve the bytes until the visit's next rerun that does not ask for this URL."""
    if not runtime.exists():
        return data_url(media)
    # Streamlit has no public call for this.
    path = runtime.get_instance().media_file_mgr.add(media.content, media.mimetype, media.name, media.name)
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}{path}" if base else path
