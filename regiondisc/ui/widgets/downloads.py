"""A download button whose file is made in the rerun that follows the click.

So the file has every value on the page, also one typed without Enter, and its notices reach the page.
"""

import json
import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from ...errors import InputError, collect_notices
from .. import routes
from .text import plain

_ASKED, _READY = "downloads asked for", "downloads ready"


def download_button(
    label: str,
    make: Callable[[], bytes | str],
    file_name: str,
    mime: str,
    key: str | None = None,
    **options: Any,
) -> None:
    """Draw the button. `make` gives the file's content, and `options` go to `st.button`."""
    key = f"download-{key or label}"
    # A click counts for one rerun only, and a later click elsewhere may cut that rerun short.
    asked = st.session_state.setdefault(_ASKED, set())
    st.button(label, key, on_click=asked.add, args=(key,), **{"icon": ":material/download:", **options})
    if key not in asked:
        return
    ready = st.session_state.setdefault(_READY, [])
    try:
        with st.spinner("Making the file"), collect_notices() as notices:
            ready.append((time.monotonic(), routes.offer(make(), file_name, mime)))
            asked.discard(key)
    except Exception as error:
        asked.discard(key)
        if not isinstance(error, InputError):
            raise
        notices = [str(error)]
    for notice in notices:
        st.toast(plain(notice), icon=":material/info:", duration="infinite")
    start_downloads()


def start_downloads() -> None:
    """Have the browser fetch the files that are ready. It fetches each once, however often it is told."""
    ready = st.session_state.get(_READY, [])
    ready[:] = [each for each in ready if time.monotonic() - each[0] < routes.KEPT_SECONDS]
    if ready:
        paths = json.dumps([path for _, path in ready])
        script = f"<script>{paths}.forEach(window.regiondisc.download)</script>"
        st.html(f'<span class="unseen"></span>{script}', unsafe_allow_javascript=True)
