"""How far two sets of regions agree."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError


def agreement(first: Any, second: Any) -> float:
    """How alike two sets of regions are, from 0 (no point in common) to 1 (the same regions).

    A region scores the Jaccard index (points in both / points in either) of its best match on the other side,
    and the scores of both sides are averaged, weighted by size. Points that neither side puts in a region do
    not count, and two empty results agree.

    Parameters
    ----------
    first, second
        One label a point, for the same points, with -1 outside every region.

    Examples
    --------
    >>> agreement([0, 0, 1, 1, -1], [5, 5, 3, 3, -1]), agreement([0, 0, 0, 0, -1], [0, 0, 1, 1, -1])
    (1.0, 0.5)
    """
    first, second = _paired(first, second)
    sizes = np.concatenate([np.bincount(labels + 1)[1:] for labels in (first, second)])
    if not sizes.any():
        return 1.0
    return float(np.average(np.concatenate(best_matches(first, second)), weights=sizes))


def same_regions(first: Any, second: Any) -> bool:
    """Whether the regions pair off one to one, each pair with a Jaccard index over 0.5.

    >>> same_regions([0, 0, 0, 1], [4, 4, -1, 2]), same_regions([0, 0, 0, 1], [0, 0, 0, -1])
    (True, False)
    """
    return bool((np.concatenate(best_matches(*_paired(first, second))) > 0.5).all())


def best_matches(first: np.ndarray, second: np.ndarray) -> list[np.ndarray]:
    """For each side's regions, numbered from 0, their largest Jaccard index with a region of the other."""
    both = (first >= 0) & (second >= 0)
    sizes = [np.bincount(labels + 1)[1:] for labels in (first, second)]
    pairs, shared = np.unique(first[both] * len(sizes[1]) + second[both], return_counts=True)
    ends = np.divmod(pairs, max(1, len(sizes[1])))
    jaccard = shared / (sizes[0][ends[0]] + sizes[1][ends[1]] - shared)
    best = [np.zeros(len(size)) for size in sizes]
    for scores, end in zip(best, ends, strict=True):
        np.maximum.at(scores, end, jaccard)
    return best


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
    return _numbered(first), _numbered(second)


def _numbered(labels: np.ndarray) -> np.ndarray:
    numbers, inside = np.full(len(labels), -1), labels != -1
    numbers[inside] = pd.factorize(labels[inside])[0]
    return numbers
