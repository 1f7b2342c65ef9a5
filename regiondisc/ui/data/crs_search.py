"""A search for a coordinate system, for those who know the country but not the code."""

from collections.abc import Callable

import streamlit as st

from ...layers.crs_list import Match, search_crs
from ..widgets.text import plain

_MOST = 5


def crs_search(key: str, sample: list[list[float]], choose: Callable[[str], None]) -> None:
    """Draw a search box, and a button for each system found, which says where it puts the points."""
    text = st.text_input(
        "Or search for it",
        key=key,
        placeholder="A country or a name, such as Kenya or UTM 32",
        icon=":material/search:",
        live=True,
    )
    if len(text.strip()) < 2:
        return
    matches = _matches(text.strip(), sample)
    if not matches:
        st.caption("No system has all these words. Try the country's name in English.")
    with st.container(gap="xxsmall"):
        for code, name, lands in matches:
            label = f"**{plain(name)}** ({plain(code)})" + f": {plain(lands)}" * bool(lands)
            st.button(
                label,
                f"{key}-{code}",
                on_click=choose,
                args=(code,),
                icon=":material/check:",
                width="stretch",
            )


@st.cache_data(max_entries=50, show_spinner="Trying the systems…")
def _matches(text: str, sample: list[list[float]]) -> list[Match]:
    return search_crs(text, sample, _MOST)
