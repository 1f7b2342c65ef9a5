"""What an algorithm is given: locations with additive statistics, and the reward of any sum of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import types

from .compiled import Matrix, Score, Vector, compiled_score, inlined, typed
from .space.space import Space


@dataclass(frozen=True, eq=False)
class Objective:
    """reward = score(sums, params) * points ** beta, where ``sums[0]`` counts the points.

    `sides` has one row of params for each thing that is tested apart, such as hot and cold.
    """

    function: Callable[..., float]
    params: np.ndarray
    sides: np.ndarray
    beta: float
    max_points: float = np.inf

    def arguments(self, side: int | None = None) -> tuple[Any, np.ndarray, float, float]:
        """What a kernel takes, as the types `OBJECTIVE`, to pass on to `reward`. For one thread only."""
        params = self.params if side is None else self.sides[side]
        return compiled_score(self.function), params.copy(), self.beta, self.max_points

    def rewards(self, sums: np.ndarray, side: int | None = None) -> np.ndarray:
        """The reward of each row of sums."""
        rewards = np.empty(len(sums))
        _rewards(*self.arguments(side), np.ascontiguousarray(sums), rewards)
        return rewards

    def side_of(self, sums: np.ndarray) -> np.ndarray:
        """The side that rewards each row of sums most."""
        return np.argmax([self.rewards(sums, side) for side in range(len(self.sides))], axis=0)


@dataclass(frozen=True, eq=False)
class Problem:
    """One search. `sums` has a row a location.

    `least` is the fewest points that the measure can score. Regions of under `min_points` locations
    are neither returned nor counted in shuffles. A `sampling` problem has no shuffles.
    """

    space: Space
    sums: np.ndarray
    objective: Objective
    least: int
    min_points: int
    sampling: bool
    seed: int


OBJECTIVE = (Score, Vector, types.float64, types.float64)


@inlined
def reward(score: Any, params: np.ndarray, beta: float, max_points: float, sums: np.ndarray) -> float:
    """The reward of one row of sums: 0 if it is empty, too large or not interesting."""
    if not 0 < sums[0] <= max_points:
        return 0.0
    interestingness = score(sums, params)
    return interestingness * sums[0] ** beta if interestingness > 0 else 0.0


@typed(types.void(*OBJECTIVE, Matrix, Vector), _nrt=False)
def _rewards(
    score: Any, params: np.ndarray, beta: float, most: float, sums: np.ndarray, rewards: np.ndarray
) -> None:
    for row in range(len(sums)):
        rewards[row] = reward(score, params, beta, most, sums[row])


def summed(sums: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """The rows of `sums` added up by label. Rows labelled -1 are left out."""
    totals = np.zeros((count, sums.shape[1]))
    add_rows(np.ascontiguousarray(sums), labels.astype(np.int32, copy=False), totals)
    return totals


def summed_statistics(statistics: Sequence[np.ndarray], labels: np.ndarray, count: int) -> np.ndarray:
    """For each label, its number of points and the sums of their known `statistics`."""
    slots = labels.astype(np.intp) + 1
    totals = np.empty((count, 1 + len(statistics)))
    totals[:, 0] = np.bincount(slots, minlength=count + 1)[1:]
    for place, values in enumerate(statistics, 1):
        totals[:, place] = np.bincount(slots, np.where(np.isnan(values), 0, values), count + 1)[1:]
    return totals


@inlined
def add_rows(sums: np.ndarray, labels: np.ndarray, totals: np.ndarray) -> None:
    """Add each row of `sums` to the row of `totals` that its label names, unless that is -1."""
    for row in range(len(labels)):
        label = labels[row]
        if label >= 0:
            for statistic in range(sums.shape[1]):
                totals[label, statistic] += sums[row, statistic]
