"""Log odds of lying in a region, from each location's evidence and its neighbours', on any graph.

The prior is a Potts model, in which neighbours tend to be alike. Its posterior is approximated by a mean
field. The third axis and the sideways ones are weighted by how far the region runs along each, so that
neither a thin sheet nor a narrow pipe is smoothed away.

References
----------
Besag (1986). On the statistical analysis of dirty pictures. *Journal of the Royal Statistical Society B* 48.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np

from ....space.averages import mean_matrix
from ....space.graph import Graph
from ...problem import Problem
from .evidence import Evidence

COUPLING = 5.0  # the log odds that a location gets from neighbours that are all surely inside
LEVEL_SHARE = 0.35  # how far the edge moves from even odds towards the evidence's level
_SWEEPS = 8  # many more would wear the corners off a faint region
_NATS = 1.5  # faint evidence is averaged over a step of the graph for each time its contrast goes into this
_MOST_STEPS = 12
_ROUGH = 0.1  # of those steps, for a first look: leads understate the contrast, and give no shape
_FEWEST_RINGS = 3


def surroundings(graph: Graph, locations: np.ndarray, size: int) -> np.ndarray:
    """The locations and ring after ring of their neighbours, until there are `size`, in rising order."""
    near = np.zeros(graph.nodes, bool)
    ring, rings, count = locations, 0, 0
    while len(ring):
        near[ring], rings, count = True, rings + 1, count + len(ring)
        if rings > _FEWEST_RINGS and count >= size:
            break
        beside = graph.neighbours_of(ring)
        ring = np.unique(beside[~near[beside]])
    return np.flatnonzero(near)


class Field:
    """Some of a problem's locations, with the `graph` among them."""

    def __init__(self, problem: Problem, locations: np.ndarray, graph: Graph) -> None:
        self.graph, self._sums = graph, problem.sums.take(locations, axis=0)
        self._centres = problem.space.level(0).centres.take(locations, axis=0)
        self._mean = mean_matrix(graph, np.ones(len(graph.neighbours))).astype(np.float32)

    def fit_shape(self, inside: np.ndarray) -> None:
        """Weigh the two directions by how many links it takes to leave the locations `inside` along each.

        A link's weight is its inverse squared length, once the third axis is shrunk by that ratio.
        """
        own = inside[self.graph.sources()]
        steepness, leaves = self._steepness[own], ~inside[self.graph.neighbours[own]]
        along, across = ((each.sum() + 2) / (each @ leaves + 1) for each in (steepness, 1 - steepness))
        weights = 1 / (self._steepness / float(along / across) ** 2 + 1 - self._steepness)
        self._mean = mean_matrix(self.graph, weights).astype(np.float32)

    @cached_property
    def _steepness(self) -> np.ndarray:
        """For each link, 1 along the third axis and 0 across it."""
        sources = self.graph.sources()
        squares = [(axis[sources] - axis[self.graph.neighbours]) ** 2 for axis in self._centres.T]
        return (squares[-1] / np.maximum(sum(squares), 1e-300)).astype(np.float32)

    def surrounded(self, inside: np.ndarray) -> np.ndarray:
        """Where most neighbours are `inside`. A location's own value has little say in that."""
        return self._mean @ inside.astype(np.float32) > 0.5

    def clearest(self, evidence: Evidence, among: np.ndarray) -> np.ndarray:
        """The part of some locations that departs most surely from the background, in rising order.

        A lead can be far larger than its region. Locations are ranked by their neighbours' evidence.
        """
        ratios, weights = evidence.at(self._sums)
        excess, nodes = ratios - weights * evidence.background, np.flatnonzero(among)
        nodes = nodes[np.argsort(-self.averaged(self._mean @ excess, 1)[nodes], kind="stable")]
        scores = np.cumsum(excess[nodes]) / np.sqrt(np.cumsum(weights[nodes]) + 1)
        fewest = len(nodes) // 8
        return np.sort(nodes[: fewest + scores[fewest:].argmax() + 1])

    def averaged(self, values: np.ndarray, steps: int) -> np.ndarray:
        """The values after some steps of a random walk, which stays in place a quarter of the time."""
        for _ in range(steps):
            values = 0.25 * values + 0.75 * (self._mean @ values)
        return values

    def log_odds(self, evidence: Evidence, rough: bool = False, blank: Any = False) -> np.ndarray:
        """Each location's log odds of lying in a region. A `rough` estimate smooths less."""
        ratios, weights = evidence.at(self._sums, blank)
        own = (ratios - LEVEL_SHARE * weights * evidence.at_level).astype(np.float32)
        steps = min(math.ceil(_NATS * (_ROUGH if rough else 1) / evidence.contrast), _MOST_STEPS)
        odds = self.averaged(own, steps) * np.float32(2 * COUPLING / evidence.contrast)
        for _ in range(_SWEEPS):
            odds = own + COUPLING * self.averaged(self._mean @ np.tanh(odds / 2), steps // 2)
        return odds.astype(float)
