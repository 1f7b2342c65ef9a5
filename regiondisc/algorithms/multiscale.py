"""The default search: level sets of local interestingness at several scales, against a toll set by chance."""

import numpy as np

from ..parallel import Progress
from ..parameters import parameter
from ..problem import Problem
from ..significance import Chance
from . import level_sets
from .base import Algorithm, Found, Search

WINDOW = 8
SMALL = 2500
SAMPLES = 10


class Multiscale(Algorithm):
    """Finds regions of any shape and size, and returns only those that beat chance."""

    key = "multiscale"
    title = "Multiscale"
    about = "Finds regions of any shape and size, and shows only those that beat chance."
    needs_shuffles = True

    scale: int | None = parameter(
        "choice",
        "Scale",
        "About how many neighbouring locations are averaged. Unless set, each region takes the scale that suits it.",
        default=None,
        choices=tuple(WINDOW * 2**depth for depth in range(10)),
        advanced=True,
    )

    def plan(self, problem: Problem) -> Search:
        size = problem.space.size
        if self.scale is not None:
            depth = int(np.log2(self.scale // WINDOW))
            return _Search(problem, range(depth, depth + 1))
        first = 0 if size <= SMALL or problem.objective.max_points < 64 else 2
        return _Search(problem, range(first, max(first, int(np.log2(max(1, size / 32)))) + 1))


class _Search(Search):
    def __init__(self, problem: Problem, depths: range) -> None:
        super().__init__(problem)
        self.scales = WINDOW * 2 ** np.array(depths)
        self.stack = level_sets.Stack.of(problem.space, depths)
        self.least = np.maximum(self.scales / 2, problem.min_points)

    def _trees(self, sums: np.ndarray) -> list[level_sets.Trees]:
        own, window = self.stack.pooled(sums)
        objective = self.problem.objective
        return [
            level_sets.grow(self.stack, own, window, objective, side, self.least)
            for side in range(len(objective.sides))
        ]

    def maxima(self, sums: np.ndarray, progress: Progress) -> np.ndarray:
        progress(0)
        return np.array([trees.best for trees in self._trees(sums)])

    def find(self, chance: Chance | None, alpha: float, progress: Progress) -> Found:
        problem, stack, levels = self.problem, self.stack, len(self.scales)
        tolls = np.zeros((1, levels)) if chance is None else chance.tolls(alpha).reshape(-1, levels)
        level = np.repeat(np.arange(levels), np.diff(stack.firsts))
        candidates = []
        for side, trees in enumerate(self._trees(problem.sums)):
            toll = tolls[side % len(tolls)]
            chosen = level_sets.choose(trees, toll[level])
            cell = stack.base
            for each in range(levels):
                node = chosen[cell]
                for n in np.unique(node[node >= 0]):
                    candidates.append(
                        (
                            trees.rewards[n] - toll[each],
                            trees.rewards[n],
                            side * levels + each,
                            np.flatnonzero(node == n),
                        )
                    )
                if each + 1 < levels:
                    cell = stack.parent[cell]
        labels, kept = np.full(problem.space.size, -1, np.int32), []
        for _, tested, stratum, members in sorted(candidates, key=lambda each: -each[0]):
            if (labels[members] < 0).all() and (chance is not None or len(kept) < SAMPLES):
                labels[members] = len(kept)
                kept.append((tested, stratum))
        strata = np.array([each[1] for each in kept], int)
        return Found(
            labels, np.array([each[0] for each in kept]), strata, {"scale": self.scales[strata % levels]}
        )
