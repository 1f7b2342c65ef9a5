"""The search's candidates and their rewards, in the data and in chance data."""

import copy
from collections.abc import Sequence

import numpy as np

from ...core.parallel import Progress
from ...space.draws import Draws
from ..problem import Problem
from . import level_sets
from .level_sets import Trees
from .stack import Stack

WINDOW = 8  # about how many cells a cell and its neighbours make
_ROOM = 2**21  # numbers in the pooled sums of the draws that are searched in one pass


class Candidates:
    """A problem's candidates at several scales: compact windows, and level sets of any shape."""

    def __init__(self, problem: Problem, depths: range) -> None:
        self.problem = problem
        self.scales = WINDOW * 2 ** np.array(depths)
        self.stack = Stack.of(problem.space, depths)
        self.least = np.maximum(self.scales / 2, problem.min_points)
        if problem.space.counted:  # one cell with hardly a neighbour can hold a whole cluster
            self.least[0] = problem.min_points
        self._observed: np.ndarray | None = None

    def of(self, problem: Problem) -> "Candidates":
        """The candidates of another problem on the same locations. They share the cells."""
        other = copy.copy(self)
        other.problem, other._observed = problem, None
        return other

    @property
    def _sides(self) -> range:
        return range(len(self.problem.objective.sides))

    def maxima(self, draws: Draws, progress: Progress) -> np.ndarray:
        """The largest reward by draw, side, kind of candidate and scale."""
        numbers = len(self.stack.sizes) * draws.rows.shape[1]
        at_once, maxima = min(draws.size, 2 ** int(np.log2(max(1, _ROOM // numbers)))), []
        room = np.empty(
            at_once * numbers, draws.rows.dtype
        )  # new memory for each pass would be slow to touch
        for first in range(0, draws.size, at_once):
            progress(0)
            own = self.stack.pooled_draws(draws.part(first, min(first + at_once, draws.size)), room)
            maxima.append(level_sets.best(self.stack, own, self.problem.objective, self.least))
        return np.concatenate(maxima)

    def observed(self) -> np.ndarray:
        """The `maxima` of the problem's own sums, which are computed once."""
        if self._observed is None:
            self._observed = self.maxima(Draws.single(self.problem.sums), Progress())[0]
        return self._observed

    def on_side(self, rewards: np.ndarray, side: int) -> np.ndarray:
        """Rewards by kind and scale in the shape of the `maxima`, with none on the other sides."""
        return rewards[..., None, :, :] * (np.array(self._sides) == side)[:, None, None]

    def trees(self, stack: Stack, sums: np.ndarray, sides: Sequence[int] = ()) -> dict[int, Trees]:
        """By side, the candidates of a part of the map. None gets over the whole map's best in its stratum.

        Cutting a map along edges that were drawn from its data could otherwise flatter a candidate.
        """
        pooled, grown = stack.pooled(sums), {}
        for side in sides or self._sides:
            grown[side] = trees = level_sets.grow(stack, *pooled, self.problem.objective, side, self.least)
            most = np.repeat(self.observed()[side], np.diff(stack.firsts), axis=1)
            np.minimum(trees.rewards, most, out=trees.rewards)
        return grown
