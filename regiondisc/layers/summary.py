"""A look at a table's columns: what each holds, and how its values are spread."""

from typing import Any

import numpy as np
import pandas as pd

from .. import columns
from ..core.charts import Chart

_BINS = 24
_MOST_BARS = 20


def describe_columns(table: pd.DataFrame) -> pd.DataFrame:
    """One row a column: its kind, unit, missing and censored counts, range, and histogram."""
    fields = [
        "column",
        "holds",
        "unit",
        "missing",
        "below limit",
        "above limit",
        "min",
        "median",
        "max",
        "spread",
    ]
    return pd.DataFrame([_describe(table, name) for name in columns.data_columns(table)], columns=fields)


def distribution(table: pd.DataFrame, name: str) -> Chart:
    """A histogram of numbers, on a log scale if they are skewed. For other columns, the commonest values."""
    values = columns.column(table, name).dropna()
    unit = columns.unit(table, name)
    title = f"{name} ({unit})" if unit else name
    if columns.kind(values) != "number" or not len(values):
        counts = _counts(values)
        bars = pd.DataFrame({"x": counts.index.astype(str), "y": counts.to_numpy(), "series": ""})
        return Chart("bars", bars, title, "Rows")
    numbers = columns.numbers(table, name)
    known = ~np.isnan(numbers)
    scaled, is_log = _scaled(numbers[known])
    edges = np.histogram_bin_edges(scaled, _BINS)
    at_limit = (columns.censored(table, name) | columns.censored(table, name, ">"))[known]
    parts = [
        pd.DataFrame(
            {
                "x": (edges[1:] + edges[:-1]) / 2,
                "y": np.histogram(scaled[rows], edges)[0] / len(scaled),
                "series": series,
            }
        )
        for series, rows in (("Measured", ~at_limit), ("Censored, at its limit", at_limit))
        if rows.any()
    ]
    return Chart("histogram", pd.concat(parts), f"log10 of {title}" if is_log else title, "Share of rows")


def _describe(table: pd.DataFrame, name: str) -> dict[str, Any]:
    values = table[name]
    kind = columns.kind(values)
    row = {
        "column": name,
        "holds": {"boolean": "yes/no", "category": "text"}.get(kind, kind),
        "unit": columns.unit(table, name),
        "missing": int(values.isna().sum()),
        "below limit": int(columns.censored(table, name).sum()),
        "above limit": int(columns.censored(table, name, ">").sum()),
    }
    if kind != "number":
        counts = _counts(values.iloc[:: len(values) // 20_000 + 1].dropna()).tolist()
        return row | {"spread": counts if max(counts, default=0) > 2 else []}
    numbers = columns.numbers(table, name)
    numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        return row | {"spread": []}
    heights = np.histogram(_scaled(numbers[:: len(numbers) // 20_000 + 1])[0], _BINS)[0]
    return row | {
        "min": numbers.min(),
        "median": np.median(numbers),
        "max": numbers.max(),
        "spread": heights.tolist(),
    }


def _counts(values: pd.Series) -> pd.Series:
    if columns.kind(values) == "date" and len(values):
        days = (values.max() - values.min()).days
        periods = values.dt.tz_localize(None).dt.to_period("Y" if days > 730 else "M" if days > 40 else "D")
        return periods.value_counts().sort_index()
    return values.value_counts().head(_MOST_BARS)


def _scaled(numbers: np.ndarray) -> tuple[np.ndarray, bool]:
    is_log = bool(numbers.min() > 0 and numbers.max() > 20 * np.median(numbers))
    return (np.log10(numbers) if is_log else numbers), is_log
