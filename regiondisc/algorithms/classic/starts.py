"""The small, compact groups of locations that the classic algorithms start from, and their default size."""

from typing import Any, NamedTuple

import numpy as np

from ...core.objective import POINTS, summed
from ...core.parameters import parameter
from ..problem import Problem

MOST_SINGLES = 1000  # locations, up to which an algorithm defined on single points starts from them


class Start(NamedTuple):
    """Starting clusters: each location's cluster, their centres in x, y and z, and the pairs that touch."""

    cluster: np.ndarray
    centres: np.ndarray
    first: np.ndarray
    second: np.ndarray

    @classmethod
    def compact(cls, problem: Problem, size: int) -> "Start":
        """Contiguous clusters of about `size` locations, a power of two."""
        depth = size.bit_length() - 1
        level = problem.space.level(depth)
        return cls(problem.space.cells(depth), in_three_axes(level.centres), *level.graph.edges())

    def pooled(self, sums: np.ndarray) -> np.ndarray:
        """The locations' sums, added up by cluster."""
        return summed(sums, self.cluster, len(self.centres))


def start_size(default: str) -> Any:
    """The declaration of the size of the starting clusters. `default` says what it is unless set."""
    return parameter(
        "choice",
        "Starting clusters",
        f"About how many neighbouring locations start as one cluster. Unless set, {default}.",
        default=None,
        automatic=True,
        choices=tuple(2**depth for depth in range(11)),
        advanced=True,
    )


def telling_size(problem: Problem) -> float:
    """How many locations a cluster needs for its reward to say more than chance.

    Larger data can afford larger clusters. Two of them must still fit in the largest region allowed.
    """
    locations = problem.space.size
    wanted = max(np.sqrt(locations) / 4, 2 * problem.least, 4)
    return max(1.0, min(wanted, locations / 4, room(problem) / 2))


def room(problem: Problem) -> float:
    """About how many locations fit in the largest region allowed."""
    return float(problem.objective.sizing.max_points / problem.sums[:, POINTS].mean())


def power_of_two(size: float) -> int:
    """The power of two that is nearest in ratio."""
    return 2 ** max(0, round(float(np.log2(size))))


def in_three_axes(centres: np.ndarray) -> np.ndarray:
    """Coordinates with z = 0 added on a plain plane."""
    return np.column_stack([centres, np.zeros((len(centres), 3 - centres.shape[1]))])


def contiguous(problem: Problem, sums: np.ndarray, labels: np.ndarray, cluster: np.ndarray) -> np.ndarray:
    """Each location's contiguous piece of a rewarded region, or -1.

    `sums` and `labels` have one entry a starting cluster, and `cluster` one a location (or -1). Grid and
    Voronoi cells take no notice of gaps, so a region made of them may have to be cut.
    """
    rewarded = problem.objective.rewards(summed(sums, labels, len(labels))) > 0
    return problem.space.graph.pieces(
        np.append(np.where(rewarded[labels], labels, -1), np.int32(-1))[cluster]
    )
