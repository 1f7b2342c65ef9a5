"""How a region differs from the rest in the columns that the measure did not look at."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from .. import columns

_SAMPLE = 10_000
_FEWEST = 5
_COLUMNS = ["column", "difference", "direction", "inside", "outside", "value", "low", "high"]


def contrasts(
    points: pd.DataFrame, inside: np.ndarray, outside: np.ndarray, skip: Collection[str]
) -> pd.DataFrame:
    """A row a column, the most different first. `inside` and `outside` are row positions.

    `difference` runs from 0 to 1. For numbers it is Cliff's delta, the chance that a value inside exceeds
    one outside less the reverse; `inside` and `outside` are medians, and `low` to `high` spans nine tenths
    of the values inside. For categories it is the largest gain in share of one `value`, and they are shares.
    Over 10,000 rows on a side are thinned evenly.
    """
    inside, outside = (rows[:: -(-len(rows) // _SAMPLE) or 1] for rows in (inside, outside))
    rows = np.concatenate([inside, outside])
    table, is_inside = points.iloc[np.sort(rows)], np.argsort(rows) < len(inside)
    found = []
    for name in columns.usable_columns(table, "number", "boolean", "category"):
        known = table[name].notna().to_numpy()
        if name not in skip and min(np.sum(known & is_inside), np.sum(known & ~is_inside)) >= _FEWEST:
            numeric = columns.kind(table[name]) == "number"
            values = pd.Series(columns.levelled(table, name).values) if numeric else _hashable(table[name])
            compare = _numbers if numeric else _categories
            found.append({"column": name, **compare(values[is_inside].dropna(), values[~is_inside].dropna())})
    return pd.DataFrame(found, columns=_COLUMNS).sort_values("difference", ascending=False, ignore_index=True)


def _hashable(values: pd.Series) -> pd.Series:
    """Lists and the like, as GeoJSON can hold them, are compared as text."""
    return (
        values.map(lambda value: value if pd.api.types.is_scalar(value) else str(value))
        if values.dtype == object
        else values
    )


def _numbers(inside: pd.Series, outside: pd.Series) -> dict[str, Any]:
    others = np.sort(outside)
    below, not_above = np.searchsorted(others, inside, "left"), np.searchsorted(others, inside, "right")
    delta = float((below + not_above).mean() / len(others) - 1) if len(inside) and len(others) else 0.0
    return {
        "difference": abs(delta),
        "direction": "higher" if delta > 0 else "lower",
        "inside": inside.median(),
        "outside": outside.median(),
        "low": inside.quantile(0.05),
        "high": inside.quantile(0.95),
    }


def _categories(inside: pd.Series, outside: pd.Series) -> dict[str, Any]:
    shares = inside.value_counts(normalize=True)
    others = outside.value_counts(normalize=True).reindex(shares.index, fill_value=0)
    gains = (shares - others).to_numpy()
    best = gains.argmax()
    return {
        "difference": float(gains[best]),
        "direction": "more often",
        "inside": shares.iloc[best],
        "outside": others.iloc[best],
        "value": shares.index[best],
    }
