"""The rows that a join by key leaves without a partner, to look at and to download."""

import streamlit as st

from ...export.spreadsheets import table_csv
from ...layers.layer import Layer
from ..widgets.downloads import download_button
from ..widgets.text import counted

_MOST_ROWS = 500
_SIDES = {"layer": "This layer", "table": "The joined table"}


def show_unmatched(layer: Layer) -> None:
    """List both sides' unmatched rows, near matches first, if the layer's last step was such a join."""
    rows = layer.unmatched
    if rows is None or rows.empty:
        return
    ours, theirs = (counted(int((rows["side"] == side).sum()), "row") for side in _SIDES)
    with st.expander(f"Keys that match nothing: {ours} of this layer, {theirs} of the table", expanded=True):
        shown = rows.sort_values("near match", key=lambda near: near.isna(), kind="stable").head(_MOST_ROWS)
        shown = shown.assign(side=shown["side"].map(_SIDES))
        st.container(key="unmatched").dataframe(shown, hide_index=True, placeholder="")
        st.caption("Near matches are not joined. Correct the key in your file, and load it again.")
        download_button("Download the list", lambda: table_csv(rows), "unmatched keys.csv", "text/csv")
