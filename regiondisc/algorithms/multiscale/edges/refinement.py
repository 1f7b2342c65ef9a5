"""From a significant core to its region: the edge moves to where the data changes.

The constants were chosen on the tuning shapes of the accuracy benchmark, where F1 is flat around them.
"""

import math
from typing import NamedTuple

import numpy as np

from ....space.contiguity import NEIGHBOURS
from ....space.graph import Graph
from ...problem import Problem
from . import evidence
from .contours import Contour, contours
from .raster import Grid, Sketch, margin, pixels_in

KEEP = 0.97  # of the core's gain, in all its pieces
LUCKY = 0.85  # of that gain, which must be kept even if no smooth outline has more
CARRY = 0.5  # of the core's reward, in the piece that gets its p-value, unless that beats the toll itself
SAMPLE = 3000  # locations, inside and outside, that the evidence is calibrated on


class Core(NamedTuple):
    """A connected level set whose reward beat the toll. `gain` is the part of the reward that is not luck."""

    locations: np.ndarray
    side: int
    stratum: int
    reward: float
    toll: float
    gain: float
    strength: float

    def carried_by(self, reward: float) -> bool:
        """Whether a region with this reward may have the core's p-value."""
        return reward > min(self.toll, CARRY * self.reward)


class Edges:
    """Refines the cores of one problem. Sets of locations are arrays of their numbers."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.links = problem.space.graph.matrix()

    def _total(self, locations: np.ndarray) -> np.ndarray:
        return self.problem.sums.take(locations, axis=0).sum(axis=0)

    def reward(self, locations: np.ndarray, side: int) -> float:
        """The reward of a set of locations."""
        return float(self.problem.objective.rewards(self._total(locations)[None], side)[0])

    def direction(self, locations: np.ndarray, side: int) -> np.ndarray:
        """What a set of locations is interesting for."""
        return evidence.direction(self.problem.objective, side, self._total(locations))

    def within(self, locations: np.ndarray) -> Graph:
        """The contiguity graph among some locations, numbered by their positions."""
        part = self.links[locations][:, locations]
        return Graph(part.indptr.astype(np.int32, copy=False), part.indices.astype(np.int32, copy=False))

    def refine(self, core: Core, free: np.ndarray, ordinary: np.ndarray) -> np.ndarray:
        """The contiguous region of a core, among the `free` locations, as told from the `ordinary` ones.

        The user's settings stay in charge: the edge is the contour nearest to even odds that keeps the size
        limits and nearly all of the reward to be had. If there is none, it stays where it was.
        """
        background, aim, beta = _thinned(ordinary), core.gain, self.problem.objective.sizing.beta
        sketch = self.sketch(core, background[free[background]])
        worth: dict[Contour, float] = {}
        for contour in contours(sketch, free[sketch.locations]) if sketch else ():
            worth[contour] = value = self._worth(contour, core)
            # Some measures gain by diluting a region with plain background. Only β may ask for that.
            share = len(contour.whole) / len(core.locations)
            if value and contour.sheds_background and share ** (beta - 1) > KEEP:
                aim = min(aim, value)
            if value > KEEP * aim:
                break
        # What no smooth outline can earn, the core may owe to picking the lucky parts of a plateau.
        least = KEEP * np.clip(max(worth.values(), default=0), LUCKY * aim, aim)
        return next((contour.joined for contour, value in worth.items() if value > least), core.locations)

    def _worth(self, contour: Contour, core: Core) -> float:
        """A contour's reward, or 0 if its region is too small or too weak to carry the core's p-value."""
        reward = self.reward(contour.joined, core.side)
        if len(contour.joined) < self.problem.min_points or not core.carried_by(reward):
            return 0.0
        return max(reward, self.reward(contour.whole, core.side))

    def sketch(self, core: Core, background: np.ndarray) -> Sketch | None:
        """The evidence round a core, or None if it is like the `background`."""
        space, sums, sample = self.problem.space, self.problem.sums, _thinned(core.locations)
        odds = evidence.odds(self.direction(core.locations, core.side), sums[sample], sums[background])
        if odds is None:
            return None
        pixels = pixels_in(len(core.locations), odds.contrast)
        near = np.flatnonzero(self._surroundings(core.locations, margin(pixels)))
        in_core = np.isin(near, core.locations, kind="table")
        area = len(core.locations) * np.pi * np.median(space.reach[sample]) ** 2 / NEIGHBOURS
        grid = Grid.round(space.locations.around(in_core, near), in_core, area, pixels)
        shown = near[grid.shown]
        return Sketch(
            shown, self.within(shown), grid, odds, odds.of(sums.take(shown, 0)), in_core[grid.shown]
        )

    def _surroundings(self, core: np.ndarray, reach: float) -> np.ndarray:
        """A mask of the locations within about `reach` times a core's width of it."""
        space, cells, top = self.problem.space, core, max(2, round(np.log2(len(core) / 4)))
        for depth in range(1, top + 1):
            cells = space.level(depth).parent[cells]
        links = space.level(top).graph.matrix()
        near = np.zeros(links.shape[0], bool)
        near[cells] = True
        for _ in range(math.ceil(2 * reach)):  # a cell is half as wide as the core
            near |= links @ near
        for depth in range(top, 0, -1):
            near = near.take(space.level(depth).parent)
        return near


def _thinned(locations: np.ndarray) -> np.ndarray:
    return locations[:: len(locations) // SAMPLE + 1]
