"""The regions found so far, kept disjoint and contiguous as more are added."""

import itertools

import numpy as np

from ..base import renumbered
from ..problem import Problem
from .edges.refinement import Core, Edges

ALIKE = 0.7  # the cosine from which two regions are interesting for the same thing


class Claims:
    """`open` marks the locations that later cores may still use."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.edges = problem, Edges(problem)
        self.open = np.ones(problem.space.size, bool)
        self._labels = np.full(problem.space.size, -1, np.int32)
        self._regions: dict[int, tuple[np.ndarray, Core]] = {}
        self._count = 0
        self._spread = problem.sums[:: problem.space.size // 5000 + 1, 1:].std(axis=0)

    def add(self, locations: np.ndarray, core: Core) -> None:
        """Make a region of contiguous locations."""
        self._labels[locations], self.open[locations] = self._count, False
        self._regions[self._count] = locations, core
        self._count += 1

    def join(self, locations: np.ndarray, core: Core) -> None:
        """Make a region of the largest piece of these locations, or add it to the like regions it touches.

        If it would only dilute those, it is their fringe, and is left out.
        """
        pieces = self.edges.within(locations).pieces(np.zeros(len(locations), np.int32))
        piece = locations[pieces == np.bincount(pieces).argmax()]
        self.open[piece] = False
        if len(piece) < self.problem.min_points or not core.carried_by(self.edges.reward(piece, core.side)):
            return
        alike = self._alike(piece, core.side)
        parts = [self._regions[label][0] for label in alike]
        united = np.concatenate([piece, *parts])
        if self.problem.sums[united, 0].sum() > self.problem.objective.sizing.max_points:
            self.add(piece, core)
        elif all(
            self.edges.reward(united, core.side) >= self.edges.reward(part, core.side) for part in parts
        ):
            cores = [core, *(self._regions.pop(label)[1] for label in alike)]
            self.add(united, max(cores, key=lambda each: each.strength))

    def _alike(self, locations: np.ndarray, side: int) -> list[int]:
        touched = np.unique(self._labels[self.edges.links[locations].indices]).tolist()
        others = {label: self._regions[label] for label in touched if label >= 0}
        return [
            label
            for label, (other, core) in others.items()
            if core.side == side and self._bearing(locations, side) @ self._bearing(other, side) > ALIKE
        ]

    def _bearing(self, locations: np.ndarray, side: int) -> np.ndarray:
        bearing = self.edges.direction(locations, side)[1:] * self._spread
        return bearing / (np.linalg.norm(bearing) or 1)

    def drop(self, marked: np.ndarray) -> None:
        """Give up the `marked` ones among the `regions`."""
        for label in list(itertools.compress(self._regions, marked)):
            del self._regions[label]

    def regions(self) -> tuple[np.ndarray, list[Core]]:
        """Each location's region or -1, and each region's strongest core."""
        labels = renumbered(self._labels, np.array(list(self._regions), int), self._count)
        return labels, [core for _, core in self._regions.values()]
