"""Columns that say what another says: other units, a logarithm, a code, a coarser class or a cut."""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from .. import columns
from ..layers.steps.log_ratios import log_ratio_name

_SAME_ORDER = 0.995  # Spearman's ρ; elements that go together in nature, such as La and Ce, stay under it
_NESTED = 0.98  # Goodman and Kruskal's tau
_COVERED = 0.9  # the share of the left-out column's values that must stand beside one of the other
_FEW_CATEGORIES = 8
_MOST_ROWS = 5000


def restatements(points: pd.DataFrame, names: Sequence[str], needed: Sequence[str] = ()) -> dict[str, str]:
    """The `names` to leave out, each with the other, or the `needed` column, that it restates."""
    names = [*names, *(name for name in needed if columns.kind(points[name]) != "date")]
    rows = np.random.default_rng(0).permutation(len(points))[:_MOST_ROWS]
    table = pd.DataFrame(points[list(names)]).iloc[rows].reset_index(drop=True)
    names = sorted(names, key=lambda name: -table[name].count())
    numbers = [name for name in names if columns.kind(table[name]) == "number"]
    labels = [name for name in names if name not in numbers]
    table[numbers] = table[numbers].astype(float)
    pairs = [(name, log_ratio_name(name)) for name in numbers if log_ratio_name(name) in numbers]
    alike = np.triu(table[numbers].rank().corr().abs().to_numpy() >= _SAME_ORDER, 1)
    pairs += [(numbers[second], numbers[first]) for first, second in np.argwhere(alike)]
    for number, label in itertools.product(numbers, labels):
        pairs += _cut_or_code(table, number, label)
    for first, second in itertools.combinations(labels, 2):
        pairs += _nested(table, first, second)
    found: dict[str, str] = {}
    for pair in pairs:
        name, kept = pair[::-1] if pair[0] in needed else pair
        if name in needed or kept in found:
            continue
        if table[kept][table[name].notna()].notna().mean() >= _COVERED:
            found.setdefault(name, kept)
    return found


def _cut_or_code(table: pd.DataFrame, number: str, label: str) -> list[tuple[str, str]]:
    """If the categories take separate ranges of the number, they are cut from it, or it is their code."""
    ranges = table[number].groupby(table[label]).agg(["min", "max"]).dropna().sort_values(["min", "max"])
    low, high = ranges.to_numpy().T
    if len(low) < 2 or (high[:-1] > low[1:]).any():
        return []
    if (low == high).all():
        return [(number, label)] if len(set(low)) == len(low) else []
    # Two ranges may share an end, by rounding, but not an end that many rows have, such as 0.
    on_shared_end = table[number].isin(low[1:][high[:-1] == low[1:]]).mean()
    return [(label, number)] if on_shared_end < 1 - _COVERED else []


def _nested(table: pd.DataFrame, first: str, second: str) -> list[tuple[str, str]]:
    """If one column's categories subdivide the other's, the finer is kept unless it has many."""
    coarse, fine = sorted((second, first), key=lambda name: table[name].nunique())
    counts = table.groupby([fine, coarse]).size().unstack(fill_value=0).to_numpy()
    if counts.shape[1] < 2:
        return []
    by_chance = ((counts.sum(axis=0) / counts.sum()) ** 2).sum()
    knowing_fine = (counts**2 / counts.sum(axis=1, keepdims=True)).sum() / counts.sum()
    if knowing_fine < by_chance + _NESTED * (1 - by_chance):
        return []
    return [(coarse, fine) if len(counts) <= _FEW_CATEGORIES else (fine, coarse)]
