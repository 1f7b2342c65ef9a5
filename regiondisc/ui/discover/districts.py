"""The district table."""

import functools

import streamlit as st

from ...core.memo import memo
from ...display.places.districts import district_note, district_table
from ...export.files import FORMATS, to_bytes
from ...result import Result
from .. import state
from ..widgets import annotations
from ..widgets.downloads import download_button
from ..widgets.tables import show_table
from ..widgets.text import plain


def show_districts(result: Result) -> None:
    """For each district: its points, their share in each region, and the share of the class."""
    with st.container(horizontal=True, width=680):
        annotations.edit_districts(state.active_layer())
    if result.annotations.districts is None:
        st.caption("Choose the districts, for a table of each one's points, regions and share of the class.")
        return
    table, note = memo(result, "districts", lambda: (district_table(result), district_note(result)))
    # The regions' many columns come last, so that the class's stay in sight.
    order = sorted(table.columns.drop("class", errors="ignore"), key=lambda name: "region" in name)
    show_table(table[order], rows=15, key="district-table", alt="The districts")
    st.caption(plain(note))
    content = functools.partial(to_bytes, result, "csv", part="districts")
    download_button("Districts (CSV)", content, "districts.csv", FORMATS["csv"].mime, size="small")
