"""The reward of a set of points, computed from their summed statistics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba import types

from .compiled import Score, Vector, compiled_score, compiled_scores, inlined

POINTS = 0  # the place in a row of sums that counts the points
_STRETCH = 2048  # points


class Sizing(NamedTuple):
    """How size enters a reward: as ``sums[weight] ** beta``, where ``sums[counted]`` is within the limits."""

    beta: float
    max_points: float = np.inf
    weight: int = POINTS
    counted: int = POINTS
    min_points: float = 0.0


@dataclass(frozen=True, eq=False)
class Objective:
    """reward = score(sums, params) * size ** beta.

    `sides` has one row of params for each thing that is searched and tested apart, such as hot and cold.
    ``sums[exposure]`` is what the other sums are relative to: the points, or else a population or an area.
    `members` are the places of counts that can form a pattern, each of which must then stand out by itself.
    """

    function: Callable[..., float]
    params: np.ndarray
    sides: np.ndarray
    sizing: Sizing
    exposure: int = POINTS
    members: tuple[int, ...] = ()

    def arguments(self, side: int | None = None) -> tuple[Any, np.ndarray, Sizing]:
        """What a kernel takes, as the types `OBJECTIVE`, to pass on to `reward`. For one thread only."""
        return compiled_score(self.function), self._params(side), self.sizing

    def rewards(self, sums: np.ndarray, side: int | None = None) -> np.ndarray:
        """The reward of each row of sums."""
        sums = np.ascontiguousarray(sums)
        scores = self.interestingness(sums, side)
        _size_each(scores, self.sizing, sums)
        return scores

    def interestingness(
        self, sums: np.ndarray, side: int | None = None, out: np.ndarray | None = None
    ) -> np.ndarray:
        """The score of each row of sums, whatever its size."""
        scores = np.empty(len(sums)) if out is None else out
        compiled_scores(self.function)(np.ascontiguousarray(sums), self._params(side), scores)
        return scores

    def _params(self, side: int | None) -> np.ndarray:
        return (self.params if side is None else self.sides[side]).copy()

    def side_of(self, sums: np.ndarray) -> np.ndarray:
        """The side that rewards each row of sums most."""
        return np.argmax([self.rewards(sums, side) for side in range(len(self.sides))], axis=0)


OBJECTIVE = (
    Score,
    Vector,
    types.NamedTuple((types.float64, types.float64, types.int64, types.int64, types.float64), Sizing),
)


@inlined
def sized(interestingness: float, sizing: Sizing, sums: np.ndarray) -> float:
    """The reward of one row of sums with this interestingness: 0 if it is beyond the limits or dull."""
    if interestingness > 0 and sizing.min_points <= sums[sizing.counted] <= sizing.max_points:
        return interestingness * sums[sizing.weight] ** sizing.beta
    return 0.0


@inlined
def reward(score: Any, params: np.ndarray, sizing: Sizing, sums: np.ndarray) -> float:
    """The reward of one row of sums: 0 also if it is empty."""
    return sized(score(sums, params), sizing, sums) if sums[POINTS] > 0 else 0.0


@inlined
def _size_each(scores: np.ndarray, sizing: Sizing, sums: np.ndarray) -> None:
    for row in range(len(sums)):
        scores[row] = sized(scores[row], sizing, sums[row])


def summed(sums: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """The rows of `sums` added up by label. Rows labelled -1 are left out."""
    totals = np.zeros((count, sums.shape[1]))
    add_rows(np.ascontiguousarray(sums), labels.astype(np.int32, copy=False), totals)
    return totals


def summed_statistics(statistics: Sequence[np.ndarray], labels: np.ndarray, count: int) -> np.ndarray:
    """For each label, its number of points and the sums of their known `statistics`."""
    totals, labels = np.zeros((count, 1 + len(statistics))), labels.astype(np.int32, copy=False)
    for first in range(0, len(labels), _STRETCH):  # to turn whole columns into rows would be slow
        rows = slice(first, first + _STRETCH)
        values = np.array([np.ones(len(labels[rows])), *(each[rows] for each in statistics)], float)
        add_rows(np.ascontiguousarray(np.where(np.isnan(values), 0, values).T), labels[rows], totals)
    return totals


@inlined
def add_rows(sums: np.ndarray, labels: np.ndarray, totals: np.ndarray) -> None:
    """Add each row of `sums` to the row of `totals` that its label names, unless that is -1."""
    for row in range(len(labels)):
        label = labels[row]
        if label >= 0:
            for statistic in range(sums.shape[1]):
                totals[label, statistic] += sums[row, statistic]
