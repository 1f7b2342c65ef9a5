"""Text boxes and upload boxes that neither lose what they are given nor hold on to it."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ...layers.sources import Upload


def text_box(
    label: str, value: str, key: str, on_change: Callable[[str], object] | None = None, **options: Any
) -> str:
    """A text box that needs no Enter. It returns its text, stripped, and gives that to `on_change`.

    It starts at `value`, and starts afresh when `value` changes to something that was not typed in it.
    `options` go to `st.text_input`.
    """
    known, restarts = st.session_state.get(f"{key} known", ((value,), 0))
    if value not in (*known, st.session_state.get(_key(key, restarts), "").strip()):
        restarts += 1
    own_key = _key(key, restarts)

    def changed() -> None:
        if on_change:
            on_change(st.session_state[own_key].strip())

    text = st.text_input(label, value, key=own_key, on_change=changed, live=True, **options).strip()
    st.session_state[f"{key} known"] = (value, text), restarts
    return text


def taken(files: Iterable[UploadedFile]) -> list[Upload]:
    """The files of an upload box, which Streamlit then forgets. Give the box a new key, to empty it."""
    files, context = list(files), get_script_run_ctx()
    if context and runtime.exists():
        # Streamlit would keep them in memory until the tab is closed, and has no public call for this.
        manager: Any = runtime.get_instance().uploaded_file_mgr
        for file in files:
            manager.remove_file(context.session_id, file.file_id)
    return [Upload(file.name, file.getvalue()) for file in files]


def _key(key: str, restarts: int) -> str:
    return f"{key}-{restarts}" if restarts else key
