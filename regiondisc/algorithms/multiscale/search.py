"""The default search: level sets of local interestingness at several scales, tested against chance."""

import copy
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...core.parallel import Progress
from ...core.parameters import parameter
from ...inference.significance import NullDistribution
from ...space.graph import members
from ..base import Algorithm, Found, Search, renumbered
from ..problem import Problem
from . import level_sets
from .assembly import Claims
from .edges.refinement import Core
from .weaker_side import drop_echoes

WINDOW = 8  # about how many cells a cell and its neighbours make
# The first level, by the most locations it serves. Refining the edges restores the detail.
FIRST_LEVELS = {2500: 0, 250_000: 2, np.inf: 3}
PASSES = 5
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
        "About how many neighbouring locations are averaged. Unless set, each region finds its own.",
        default=None,
        automatic=True,
        choices=tuple(WINDOW * 2**depth for depth in range(10)),
        advanced=True,
    )
    refine: bool = parameter(
        "flag",
        "Refine edges",
        "Move each region's edge to where the data changes. If off, regions are the tested cores.",
        default=True,
        advanced=True,
    )

    def plan(self, problem: Problem) -> Search:
        size = problem.space.size
        if self.scale is not None:
            first = last = int(np.log2(self.scale // WINDOW))
        else:
            first = next(level for most, level in FIRST_LEVELS.items() if size <= most)
            first = first if problem.objective.sizing.max_points >= 2 * WINDOW * 2**first else 0
            last = max(first, int(np.log2(min(size / 32, problem.objective.sizing.max_points / 4) + 1e-9)))
        return MultiscaleSearch(problem, range(first, last + 1), self.refine)


class MultiscaleSearch(Search):
    """A stratum is one side at one scale."""

    def __init__(self, problem: Problem, depths: range, refine: bool) -> None:
        super().__init__(problem)
        self.refine = refine
        self.scales = WINDOW * 2 ** np.array(depths)
        self.stack = level_sets.Stack.of(problem.space, depths)
        self.least = np.maximum(self.scales / 2, problem.min_points)

    def _trees(self, sums: np.ndarray) -> Iterator[level_sets.Trees]:
        own, window = self.stack.pooled(sums)
        for side in range(len(self.problem.objective.sides)):
            yield level_sets.grow(self.stack, own, window, self.problem.objective, side, self.least)

    def maxima(self, sums: np.ndarray, progress: Progress) -> np.ndarray:
        progress(0)
        return np.array([trees.best for trees in self._trees(sums)])

    def find(self, null: NullDistribution | None, alpha: float, progress: Progress) -> Found:
        claims = Claims(self.problem)
        if null is None:
            self._sample(claims)
        else:
            self._peel(claims, null, alpha, progress.part(0, 0.9))
            drop_echoes(claims, self._unrefined, null.draws, alpha, progress.part(0.9, 1))
        labels, cores = claims.regions()
        strata = np.array([core.stratum for core in cores], int)
        scales = self.scales[strata % len(self.scales)]
        tested = np.full_like(labels, -1)
        for label, core in enumerate(cores):
            tested[core.locations] = label
        return Found(labels, tested, np.array([core.reward for core in cores]), strata, {"scale": scales})

    def _unrefined(self, problem: Problem) -> Search:
        """A search for the bare cores of another problem on the same locations. It shares the cells."""
        search = copy.copy(self)
        search.problem, search.refine = problem, False
        return search

    def _sample(self, claims: Claims) -> None:
        nothing = np.zeros(len(self.problem.objective.sides) * len(self.scales))
        untested = NullDistribution(nothing, nothing + 1, np.empty(0))
        for core in self.cores(untested, nothing, claims.open)[0][:SAMPLES]:
            claims.add(core.locations, core)

    def _peel(self, claims: Claims, null: NullDistribution, alpha: float, progress: Progress) -> None:
        """Claim the region of each core, best first. Then search what is left, against the same tolls."""
        tolls = null.critical_values(alpha)
        for turn in range(PASSES):
            cores, covered = self.cores(null, tolls, claims.open)
            if not cores:
                return
            ordinary = np.flatnonzero(claims.open & ~covered)
            for place, core in enumerate(cores):
                progress(1 - 0.5**turn * (1 - 0.5 * place / len(cores)))
                if claims.open[core.locations].all():
                    region = (
                        claims.edges.refine(core, claims.open, ordinary) if self.refine else core.locations
                    )
                    claims.join(region, core)

    def cores(
        self, null: NullDistribution, tolls: np.ndarray, unclaimed: np.ndarray
    ) -> tuple[list[Core], np.ndarray]:
        """The disjoint nodes over their tolls that gain most, best first, and a mask of what they cover.

        A node pays twice the usual maximum of chance. That is near the toll, but hardly moves with the seed.
        """
        stack, scales, cores = self.stack, len(self.scales), []
        level = np.repeat(np.arange(scales), np.diff(stack.firsts))
        for side, trees in enumerate(self._trees(self.problem.sums * unclaimed[:, None])):
            rewards, strata = trees.rewards, side * scales + level
            luck, strength = null.median[strata], null.strength(rewards, strata)
            gains = np.where(rewards > tolls[strata], np.maximum(rewards - 2 * luck, rewards / 1e6), 0)
            chosen, cell = level_sets.choose(trees, gains), stack.base
            nodes = np.flatnonzero(chosen == np.arange(len(chosen)))
            for each in range(level[nodes].max(initial=-1) + 1):
                cell, here = stack.parent[cell] if each else cell, nodes[level[nodes] == each]
                labels = np.where(unclaimed, renumbered(chosen, here, len(chosen))[cell], -1)
                for node, locations in zip(here, members(labels, len(here)), strict=True):
                    if len(locations) >= self.least[each]:  # the tree counts claimed locations too
                        figures = rewards[node], tolls[strata[node]], gains[node], strength[node]
                        cores.append(Core(locations, side, strata[node], *figures))
        return _disjoint(sorted(cores, key=lambda core: -core.gain), len(unclaimed))


def _disjoint(cores: list[Core], size: int) -> tuple[list[Core], np.ndarray]:
    """The best cores that do not overlap, and a mask of the locations they cover.

    A core gives way to several of one other stratum that lie mostly within it and together gain more.
    """
    while True:
        owner, rivals = np.full(size, -1, np.int32), defaultdict[tuple[int, int], float](float)
        for place, core in enumerate(cores):
            owners = np.bincount(owner[core.locations] + 1)[1:]
            if not owners.any():
                owner[core.locations] = place
            elif 2 * owners.max() > len(core.locations):
                rivals[int(owners.argmax()), core.stratum] += core.gain
        beaten = {place for (place, _), gain in rivals.items() if gain > cores[place].gain}
        if not beaten:
            return [cores[place] for place in np.flatnonzero(np.bincount(owner + 1)[1:])], owner >= 0
        cores = [core for place, core in enumerate(cores) if place not in beaten]
