"""The default search: level sets of local interestingness at several scales, against a toll set by chance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..parallel import Progress
from ..parameters import parameter
from ..problem import Problem
from ..significance import Chance
from ..space.outlines import members
from . import level_sets
from .base import Algorithm, Found, Search, renumbered
from .claims import Claims

WINDOW = 8
SMALL = 2500
SAMPLES = 10
PASSES = 5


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

    refine: bool = parameter(
        "flag",
        "Refine edges",
        "Move each region's edge to where the data changes. Without it, regions are the cores that were tested.",
        default=True,
        advanced=True,
    )

    def plan(self, problem: Problem) -> Search:
        size = problem.space.size
        if self.scale is not None:
            depth = int(np.log2(self.scale // WINDOW))
            return _Search(problem, range(depth, depth + 1), self.refine)
        first = 0 if size <= SMALL or problem.objective.max_points < 64 else 2
        return _Search(problem, range(first, max(first, int(np.log2(max(1, size / 32)))) + 1), self.refine)


class _Core(NamedTuple):
    """A node of the trees that beats its toll by `gain`."""

    gain: float
    reward: float
    stratum: int
    locations: np.ndarray


class _Search(Search):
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

    def find(self, chance: Chance | None, alpha: float, progress: Progress) -> Found:
        claims = Claims(self.problem)
        if chance is None:
            self._sample(claims)
        else:
            self._peel(claims, chance, alpha, progress)
        labels, cores = claims.regions()
        strata = np.array([core.stratum for core in cores], int)
        scales = self.scales[strata % len(self.scales)]
        return Found(labels, np.array([core.reward for core in cores]), strata, {"scale": scales})

    def _sample(self, claims: Claims) -> None:
        tolls = np.zeros(len(self.problem.objective.sides) * len(self.scales))
        for core in self._cores(tolls, claims.open):
            if len(claims) < SAMPLES and claims.open[core.locations].all():
                claims.add(core.locations, core.stratum // len(self.scales), core, core.gain)

    def _peel(self, claims: Claims, chance: Chance, alpha: float, progress: Progress) -> None:
        """Claim the region of each core, best first. Then search what is left, against the same tolls."""
        tolls = chance.tolls(alpha)
        for turn in range(PASSES):
            cores = self._cores(tolls, claims.open)
            if not cores:
                return
            ordinary = claims.open & ~_covered(cores, len(claims.open))
            for place, core in enumerate(cores):
                progress(1 - 0.5**turn * (1 - 0.5 * place / len(cores)))
                if claims.open[core.locations].all():
                    side = core.stratum // len(self.scales)
                    luck = chance.usual[core.stratum]
                    region = (
                        claims.edges.refine(core.locations, side, luck, claims.open, ordinary & claims.open)
                        if self.refine
                        else None
                    )
                    strength = float(chance.strength(core.reward, core.stratum))
                    claims.join(core.locations if region is None else region, side, core, strength)

    def _cores(self, tolls: np.ndarray, unclaimed: np.ndarray) -> list[_Core]:
        """For each stratum, the disjoint nodes with the most reward above its toll. The best come first."""
        stack, scales, cores = self.stack, len(self.scales), []
        level = np.repeat(np.arange(scales), np.diff(stack.firsts))
        for side, trees in enumerate(self._trees(self.problem.sums * unclaimed[:, None])):
            chosen, cell = level_sets.choose(trees, tolls[side * scales + level]), stack.base
            nodes = np.flatnonzero(chosen == np.arange(len(chosen)))
            for each in range(level[nodes].max(initial=-1) + 1):
                cell = stack.parent[cell] if each else cell
                here, stratum = nodes[level[nodes] == each], side * scales + each
                labels = np.where(unclaimed, renumbered(chosen, here, len(chosen))[cell], -1)
                for reward, locations in zip(trees.rewards[here], members(labels, len(here)), strict=True):
                    cores.append(_Core(reward - tolls[stratum], reward, stratum, locations))
        return sorted(cores, key=lambda core: -core.gain)


def _covered(cores: list[_Core], size: int) -> np.ndarray:
    covered = np.zeros(size, bool)
    for core in cores:
        if not covered[core.locations].any():
            covered[core.locations] = True
    return covered
