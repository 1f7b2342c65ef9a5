"""The library's tables, with headings in plain words and numbers of a readable length."""

from typing import Any

import pandas as pd
import streamlit as st

from ...display.headings import heading, is_share, number_format

ROW_HEIGHT = 28


def show_table(table: pd.DataFrame, rows: int = 10, **options: Any) -> Any:
    """Draw a result's table, at most `rows` high. `options` go to `st.dataframe`."""
    config = {name: _column(str(name), values) for name, values in table.items()}
    # Streamlit's own percent format cuts digits off instead of rounding.
    shares = {name: 100 * values for name, values in table.items() if is_share(str(name), values)}
    return st.dataframe(
        table.assign(**shares),
        hide_index=True,
        height=32 + ROW_HEIGHT * max(1, min(len(table), rows)),
        row_height=ROW_HEIGHT,
        placeholder="–",
        column_config=config | options.pop("column_config", {}),
        **options,
    )


def _column(name: str, values: pd.Series) -> Any:
    title, about = heading(name)
    if values.dtype.kind == "f":
        shape = "%.1f%%" if is_share(name, values) else number_format(name, values)
        return st.column_config.NumberColumn(title, help=about, format=shape)
    # The grid measures only some rows, and so may cut off text that is rare in its column.
    longest = values.head(100).astype("str").str.len().max() if values.dtype == "str" else 0
    return st.column_config.Column(
        title, help=about, width=min(int(24 + 6 * longest), 260) if longest > len(title) else None
    )
