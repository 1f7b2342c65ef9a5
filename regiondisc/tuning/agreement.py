"""How far two sets of regions agree."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError


def agreement(first: Any, second: Any) -> float:
    """How alike two sets of regions are, from 0 (no point in common) to 1 (the same regions).

    Each argument has one label a point, with -1 outside every region. A region scores the Jaccard index
    (points in both / points in either) of its best match on the other side, and the scores of both sides
    are averaged, weighted by size. Points that neither side puts in a region do not count, and two empty
    results agree.

    >>> agreement([0, 0, 1, 1, -1], [5, 5, 3, 3, -1]), agreement([0, 0, 0, 0, -1], [0, 0, 1, 1, -1])
    (1.0, 0.5)
    """
    first, second = _paired(first, second)
    both = (first >= 0) & (second >= 0)
    if not both.any():
        return overlap(first, second)
    sizes = [np.bincount(labels[labels >= 0]) for labels in (first, second)]
    pairs, shared = np.unique(first[both] * len(sizes[1]) + second[both], return_counts=True)
    ends = np.divmod(pairs, len(sizes[1]))
    jaccard = shared / (sizes[0][ends[0]] + sizes[1][ends[1]] - shared)
    matched = 0.0
    for size, end in zip(sizes, ends, strict=True):
        best = np.zeros(len(size))
        np.maximum.at(best, end, jaccard)
        matched += float(best @ size)
    return float(matched / (sizes[0].sum() + sizes[1].sum()))


def overlap(first: Any, second: Any) -> float:
    """Of the points that either side puts in a region, the share that both do, however they divide them.

    >>> overlap([0, 0, 0, 0, -1], [0, 0, 1, 1, -1]), overlap([0, 0, -1], [-1, 0, 0])
    (1.0, 0.3333333333333333)
    """
    first, second = (labels >= 0 for labels in _paired(first, second))
    either = np.count_nonzero(first | second)
    return float(np.count_nonzero(first & second) / either) if either else 1.0


def _paired(first: Any, second: Any) -> tuple[np.ndarray, np.ndarray]:
    """Both label arrays, numbered from 0."""
    first, second = np.asarray(first), np.asarray(second)
    if first.ndim != 1 or first.shape != second.shape:
        raise InputError(
            f"There are {first.size:,} labels on one side and {second.size:,} on the other. "
            "Give one label a point, for the same points."
        )
    first, second = (np.where(each == -1, -1, pd.factorize(each)[0]) for each in (first, second))
    return first, second
