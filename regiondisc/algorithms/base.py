"""The interface that algorithms implement. They see statistics and rewards, never a measure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ..core.objective import POINTS, summed
from ..core.parallel import Progress
from ..core.parameters import Configurable
from ..inference.significance import NullDistribution
from ..space.draws import Draws
from .problem import Problem

_SMALL = 10  # a cluster is small if it has under this many times the fewest points that can be scored


@dataclass(frozen=True, eq=False)
class Found:
    """Disjoint, contiguous regions with positive rewards.

    labels
        Each location's region, numbered from 0, or -1.
    cores
        The same for the locations that were tested.
    tested
        For each region, the rewards that its p-value rests on, in the shape of a data set's `Search.maxima`.
    columns
        Further values for each region, for the ranked table.
    details
        Anything else worth showing, such as the parameters that were drawn from the data.
    """

    labels: np.ndarray
    cores: np.ndarray
    tested: np.ndarray
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


class Search:
    """An algorithm set up for one problem, to be run on its sums and on shuffled ones.

    Several threads run it at once, and it is pickled for other machines.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def maxima(self, draws: Draws, progress: Progress) -> np.ndarray:
        """The largest reward that the search finds, by draw, side, kind of candidate and scale."""
        raise NotImplementedError

    def observed(self, progress: Progress) -> np.ndarray:
        """The `maxima` of the real data."""
        return self.maxima(Draws.single(self.problem.sums), progress)[0]

    def find(self, null: NullDistribution | None, alpha: float, progress: Progress) -> Found:
        """The regions of the real data. `null` is None if there were no shuffles."""
        raise NotImplementedError


class PartitionSearch(Search):
    """A search that maximises fitness without regard to chance, and returns every rewarded cluster."""

    _found: Found | None = None

    def partition(self, sums: np.ndarray, progress: Progress) -> tuple[np.ndarray, dict[str, Any]]:
        """Each location's contiguous cluster (any number from 0, or -1 for none), and `Found.details`."""
        raise NotImplementedError

    def maxima(self, draws: Draws, progress: Progress) -> np.ndarray:
        found = (self._rewarded(draws.sums(draw), progress) for draw in range(draws.size))
        return np.array([each.tested.max(axis=0, initial=0) for each in found])

    def observed(self, progress: Progress) -> np.ndarray:
        return self._real(progress).tested.max(axis=0, initial=0)

    def find(self, null: NullDistribution | None, alpha: float, progress: Progress) -> Found:
        """Leaves out small, insignificant clusters whose score differs under the plain formula."""
        found, problem = self._real(progress), self.problem
        totals = summed(problem.sums, found.labels, len(found.tested))
        kept = problem.plain_objective.rewards(totals) == found.tested.max(axis=(1, 2, 3))
        kept |= totals[:, POINTS] >= _SMALL * problem.least
        if null is not None:
            kept |= null.p_values(found.tested) <= alpha
        labels = renumbered(found.labels, np.flatnonzero(kept), len(kept))
        return Found(labels, labels, found.tested[kept], {}, found.details)

    def _real(self, progress: Progress) -> Found:
        if self._found is None:
            self._found = self._rewarded(self.problem.sums, progress)
        return self._found

    def _rewarded(self, sums: np.ndarray, progress: Progress) -> Found:
        progress(0)
        labels, details = self.partition(sums, progress)
        count, objective = int(labels.max()) + 1, self.problem.objective
        totals = summed(sums, labels, count)
        rewards = objective.rewards(totals)
        kept = (rewards > 0) & (np.bincount(labels + 1, minlength=count + 1)[1:] >= self.problem.min_points)
        labels = renumbered(labels, np.flatnonzero(kept), count)
        tested = np.eye(len(objective.sides))[objective.side_of(totals[kept])] * rewards[kept, None]
        return Found(labels, labels, tested[:, :, None, None], {}, details)


class Algorithm(Configurable):
    """A way to search for regions, with its declared parameters."""

    key: ClassVar[str] = ""
    title: ClassVar[str] = ""
    about: ClassVar[str] = ""  # one plain sentence
    needs_shuffles: ClassVar[bool] = False  # it returns only regions that beat chance
    refuses: ClassVar[Mapping[str, str]] = {}  # the kinds of space in which it has no meaning, and why

    def description(self, tested: bool, flat: bool = True) -> str:
        """For the methods text: how candidates arise, and how regions follow from them if `tested`.

        A search with a time or a depth is not `flat`.
        """
        return ""

    def plan(self, problem: Problem) -> Search:
        """Do what depends on the locations alone, once for the data and all its shuffles."""
        raise NotImplementedError


def renumbered(labels: np.ndarray, kept: np.ndarray, count: int) -> np.ndarray:
    """Labels under `count`, with ``kept[i]`` changed to i and all others to -1."""
    number = np.full(count + 1, -1, np.int32)
    number[kept] = np.arange(len(kept))
    return number[labels]
