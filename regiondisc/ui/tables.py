"""The library's tables, with headings in plain words and numbers of a readable length."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

ROW_HEIGHT = 28

_HEADINGS = {
    "n_points": ("Points", "How many rows the region holds."),
    "n_locations": ("Sites", "How many distinct locations those rows have."),
    "interestingness": ("Strength", "Interestingness, i(r): the formula beside the sliders."),
    "reward": ("Reward", "Strength times the number of points to the power β. Regions are ranked by it."),
    "p_value": ("p", "The share of shuffles in which the search found a region at least as strong."),
    "area_km2": ("Area, km²", "The area of the footprint."),
    "n_pattern": ("Hold all", "How many points hold every class of the pattern."),
    "expected_pattern": ("Expected", "How many would, were the classes independent within the region."),
    "n_class": ("In class", "How many of the points hold the class."),
    "rule": ("Holds where", None),
    "count": ("Count", "How many of the region's points hold the class."),
    "known": ("Of", "How many of the region's points have a known value."),
    "share": ("Share", "Within the region."),
    "prior": ("Prior", "The share in the whole layer."),
    "lambda": ("λ", "Share divided by prior: how many times as common as overall."),
    "z": ("z", "The class's score."),
    "kappa": ("κ", "The pattern's score. The best one is the region's strength."),
}


def show_table(table: pd.DataFrame, rows: int = 10, **options: Any) -> Any:
    """Draw a result's table, at most `rows` high. `options` go to `st.dataframe`."""
    config = {name: _column(str(name), values) for name, values in table.items()}
    # Streamlit's own percent format cuts digits off instead of rounding.
    shares = {name: 100 * values for name, values in table.items() if _is_share(str(name), values)}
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
    words = name.replace("_", " ")
    heading, about = _HEADINGS.get(
        name, (words.capitalize() if words.isascii() and words.islower() else words, None)
    )
    if values.dtype.kind != "f":
        return st.column_config.Column(heading, help=about)
    if _is_share(name, values):
        return st.column_config.NumberColumn(heading, help=about, format="%.1f%%")
    return st.column_config.NumberColumn(heading, help=about, format=_format(name, values.to_numpy(float)))


def _is_share(name: str, values: pd.Series) -> bool:
    return name.startswith(("share", "prior")) and values.dtype.kind == "f"


def _format(name: str, values: np.ndarray) -> str:
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if name == "p_value" or not len(sizes) or sizes.min() < 0.001 and sizes.max() < 1000:
        return "%.3g"
    return f"%,.{int(np.clip(2 - np.floor(np.log10(np.quantile(sizes, 0.25))), 0, 4))}f"
