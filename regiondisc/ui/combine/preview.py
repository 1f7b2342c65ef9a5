"""The Combine page's map and table: a layer as it is, or as a step would leave it."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from ... import columns
from ...layers.layer import Layer
from ..widgets.maps import show_map
from ..widgets.text import counted, plain

MOST_ROWS = 500
HEIGHT = 400


def show_layer(layer: Layer) -> None:
    """The layer as it is, with the columns that its last step added first."""
    _show(layer, layer.data, {})


def show_draft(draft: Layer) -> None:
    """What a step would make. The map shows the rows that a filter keeps, or else the last new column."""
    assert draft.previous is not None
    before, shown = draft.previous.data, columns.data_columns(draft.data)
    new = next((name for name in reversed(_added(draft)) if name in shown), None)
    if draft.matched is None:
        _show(draft, draft.data, {"colour": new})
    elif new is not None:
        unit = columns.unit(draft.data, new)
        _show(
            draft,
            before,
            {"colour": draft.data[new], "title": f"{new} ({unit})" if unit else str(new)},
            "No match",
        )
    else:
        kept = pd.Series(pd.Categorical.from_codes((~draft.matched).astype(np.int8), ["kept", "left out"]))
        _show(draft, before, {"colour": kept, "title": "Rows"}, "Left out")


def _show(layer: Layer, mapped: pd.DataFrame, colouring: dict[str, Any], others: str = "") -> None:
    if layer.holds == "table":
        beside = st.container()
    else:
        left, beside = st.columns(2)
        with left:
            show_map(mapped, key="combine-map", height=HEIGHT + 40, width=500, **colouring)
    rest = np.flatnonzero(~layer.matched) if others and layer.matched is not None else np.arange(0)
    labels = [f"{'Result' if colouring else plain(layer.name)}: {counted(len(layer.data), 'row')}"]
    labels += [f"{others}: {counted(len(rest), 'row')}"] if len(rest) else []
    tabs = beside.tabs(labels)
    with tabs[0]:
        _show_rows(layer.data, np.arange(len(layer.data)), _added(layer), "combine-rows")
    if len(rest):
        with tabs[1]:
            _show_rows(mapped, rest, [], "combine-others")


def _show_rows(table: pd.DataFrame, rows: np.ndarray, first: list[str], key: str) -> None:
    names = [name for name, dtype in table.dtypes.items() if dtype.name != "geometry"]
    shown = pd.DataFrame(table.iloc[rows[:MOST_ROWS]][list(dict.fromkeys([*first, *names]))])
    st.container(key=key).dataframe(shown, height=HEIGHT - 15, hide_index=True, placeholder="")
    if len(rows) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS} rows.")


def _added(layer: Layer) -> list[str]:
    if layer.previous is None:
        return []
    dtypes = layer.data.dtypes.items()
    return [name for name, dtype in dtypes if name not in layer.previous.data and dtype.name != "geometry"]
