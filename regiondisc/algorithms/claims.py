"""The regions found so far, kept disjoint and contiguous as more are added."""

from typing import Any, NamedTuple

import numpy as np

from ..problem import Problem
from .base import renumbered
from .edges import Edges

ALIKE = 0.7  # the cosine from which two regions are interesting for the same thing


class _Claim(NamedTuple):
    locations: np.ndarray
    side: int
    core: Any
    strength: float


class Claims:
    """`open` marks the locations that later cores may still use."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.edges = problem, Edges(problem)
        self.open = np.ones(problem.space.size, bool)
        self._labels = np.full(problem.space.size, -1, np.int32)
        self._claims: list[_Claim | None] = []
        self._spread = problem.sums[:: problem.space.size // 5000 + 1, 1:].std(axis=0)

    def __len__(self) -> int:
        return len(self._claims)

    def add(self, locations: np.ndarray, side: int, core: Any, strength: float) -> None:
        """Make a region of contiguous locations."""
        self._labels[locations], self.open[locations] = len(self._claims), False
        self._claims.append(_Claim(locations, side, core, strength))

    def join(self, locations: np.ndarray, side: int, core: Any, strength: float) -> None:
        """Make a region of the best piece of these locations, or add it to the like regions that it touches.

        If it would only dilute those, it is their fringe, and is left out.
        """
        reward = self.edges.reward
        pieces = self.edges.within(locations).pieces(np.zeros(len(locations), np.int32))
        piece = locations[pieces == np.bincount(pieces).argmax()]
        self.open[piece] = False
        if len(piece) < self.problem.min_points or reward(piece, side) <= 0:
            return
        parts = [_Claim(piece, side, core, strength)]
        alike = self._alike(piece, side)
        parts += alike.values()
        united = np.concatenate([part.locations for part in parts])
        if (
            alike
            and reward(united, side) == 0
            and self.problem.sums[united, 0].sum() > self.problem.objective.max_points
        ):
            self.add(*parts[0])
        elif reward(united, side) >= max(
            (reward(part.locations, side) for part in alike.values()), default=0
        ):
            for label in alike:
                self._claims[label] = None
            self.add(united, *max(parts, key=lambda part: part.strength)[1:])

    def _alike(self, locations: np.ndarray, side: int) -> dict[int, _Claim]:
        touched = np.unique(self._labels[self.edges.links[locations].indices])
        own, alike = self._bearing(locations, side), {}
        for label in touched[touched >= 0]:
            claim = self._claims[label]
            if (
                claim is not None
                and claim.side == side
                and own @ self._bearing(claim.locations, side) > ALIKE
            ):
                alike[label] = claim
        return alike

    def _bearing(self, locations: np.ndarray, side: int) -> np.ndarray:
        bearing = self.edges.direction(locations, side)[1:] * self._spread
        return bearing / (np.linalg.norm(bearing) or 1)

    def regions(self) -> tuple[np.ndarray, list[Any]]:
        """Each location's region or -1, and each region's strongest core."""
        kept = {label: claim.core for label, claim in enumerate(self._claims) if claim is not None}
        return renumbered(self._labels, np.array(list(kept), int), len(self._claims)), list(kept.values())
