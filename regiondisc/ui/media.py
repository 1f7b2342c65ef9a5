"""Sending bulky map data to the browser by URL: once, and outside the page's own messages."""

import base64
import json
import secrets
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit import runtime

_SMALL = 16_000


@dataclass(frozen=True, eq=False)
class Media:
    """Bytes for the browser. Their random name keeps the URL from being guessed or shared by chance."""

    content: bytes
    mimetype: str = "application/json"
    name: str = field(default_factory=lambda: secrets.token_hex(16))

    def data(self) -> Any:
        """JSON for a layer: itself if it is small, so that it is drawn with the page, and else its URL."""
        return json.loads(self.content) if len(self.content) < _SMALL else self.url()

    def url(self) -> str:
        """Serve the bytes until the visit's next rerun that does not ask for this URL."""
        if not runtime.exists():  # in a notebook
            return f"data:{self.mimetype};base64,{base64.b64encode(self.content).decode()}"
        # Streamlit has no public call for this.
        path = runtime.get_instance().media_file_mgr.add(self.content, self.mimetype, self.name, self.name)
        base = st.get_option("server.baseUrlPath").strip("/")
        return f"/{base}{path}" if base else path
