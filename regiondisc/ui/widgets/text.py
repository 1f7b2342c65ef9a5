"""Keeping users' text as text.

Streamlit reads Markdown, and fetches its images, in labels, help, headings, captions, alerts, metrics,
radio and pill options, and `st.table`. Pass every column name, cell value, file name and library message
through `plain` before it goes there. `st.text`, the options of select boxes and multiselects, and the
cells and headers of `st.dataframe` are plain already. So is all that `maps` and `charts` draw.
"""

import re
from collections.abc import Iterable

import streamlit as st

from ...layers.report import counted as counted

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Emoji codes, icons, links and arrows are found after escapes are undone. A word joiner breaks them up.
_STILL_SPECIAL = re.compile(r":(?=[\w+/-]\S*[:/])|www(?=\.)|(?<=\w)@(?=\w)|(?<!\S)[-<>~](?=[-=>])", re.I)


def plain(text: object) -> str:
    r"""Markdown that shows `text` literally, on one line.

    >>> print(plain("*Cu* (ppm)"))
    \*Cu\* \(ppm\)
    """
    line = " ".join(str(text).split())
    return _PUNCTUATION.sub(r"\\\1", _STILL_SPECIAL.sub("\\g<0>\u2060", line))


def show_notices(notices: Iterable[str]) -> None:
    """List what was assumed or set aside, quietly."""
    for notice in dict.fromkeys(notices):
        st.caption(f":material/info: {plain(notice)}")
