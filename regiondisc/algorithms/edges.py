"""From a significant core to its region: the edge moves to where the data changes.

The constants were chosen on the tuning shapes of the accuracy benchmark, where F1 is flat around them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..problem import Problem
from ..space.graph import Graph
from . import evidence, surface

KEEP = 0.97  # of the core's gain, in all its pieces
LUCKY = 0.85  # of that gain, which must be kept even if no smooth outline has more
CARRY = 0.5  # of the core's reward, in the piece that gets its p-value, unless that beats the toll itself
PLAIN = 0.1  # of the contrast: what differs less from the background is background
SAMPLE = 3000  # locations, inside and outside, that the evidence is calibrated on
ROUNDS = 4
SETTLED = 0.85  # the overlap with the round before at which to stop
RINGS = 2  # how far one round may grow, in cells a quarter of the region's size
LEVELS = 5
CUTS = (0, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5, 0.9, -0.9)
FRAGMENT = 7.0  # nats of evidence that make a detached piece worth a bridge
SADDLE = 0.4  # how far under zero the surface may dip on a bridge


class Core(NamedTuple):
    """A connected level set whose reward beat the toll. `gain` is the part of the reward that is not luck."""

    locations: np.ndarray
    side: int
    stratum: int
    reward: float
    toll: float
    gain: float
    strength: float


@dataclass(frozen=True, eq=False)
class _Contour:
    """A region as one piece, and together with the other pieces into which its core has fallen."""

    joined: np.ndarray
    whole: np.ndarray
    sheds_background: bool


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

        The user's settings stay in charge: the edge is the contour nearest to zero that keeps the size limits
        and nearly all of the reward to be had. If there is none, it stays where it was.
        """
        start = region = core.locations
        aim, background, beta = core.gain, _thinned(ordinary), self.problem.objective.beta
        for _ in range(ROUNDS):
            inside = np.zeros(len(free), bool)
            inside[start] = True
            worth: dict[_Contour, float] = {}
            for contour in self._contours(
                start, inside, core.side, free, background[(free & ~inside)[background]]
            ):
                worth[contour] = self._worth(contour, core)
                # Some measures gain by diluting a region with plain background. Only β may ask for that.
                if (
                    worth[contour]
                    and contour.sheds_background
                    and (len(contour.whole) / len(start)) ** (beta - 1) > KEEP
                ):
                    aim = min(aim, worth[contour])
                if worth[contour] > KEEP * aim:
                    break
            # What no smooth outline can earn, the core may owe to picking the lucky parts of a plateau.
            least = KEEP * np.clip(max(worth.values(), default=0), LUCKY * aim, aim)
            chosen = next((contour for contour, value in worth.items() if value > least), None)
            if chosen is None:
                break
            common, region = inside[chosen.whole].sum(), chosen.joined
            if common > SETTLED * (len(chosen.whole) + len(start) - common):
                break
            start = chosen.whole
        return region

    def _worth(self, contour: _Contour, core: Core) -> float:
        """A contour's reward, or 0 if its region is too small or too weak to carry the core's p-value."""
        reward = self.reward(contour.joined, core.side)
        if len(contour.joined) < self.problem.min_points or reward <= min(core.toll, CARRY * core.reward):
            return 0.0
        return max(reward, self.reward(contour.whole, core.side))

    def _contours(
        self, core: np.ndarray, in_core: np.ndarray, side: int, free: np.ndarray, background: np.ndarray
    ) -> Iterator[_Contour]:
        """The region at each cut of the fitted surface."""
        space, sums = self.problem.space, self.problem.sums
        top = max(2, round(np.log2(len(core) / 4)))
        near = self._surroundings(core, top)
        domain = np.flatnonzero(near[0] & free)
        samples = sums[_thinned(core)], sums[background], sums.take(domain, axis=0)
        odds = evidence.log_odds(self.direction(core, side), *samples, len(core))
        if odds is None:
            return
        (log_odds, usual, contrast), start = odds, in_core[domain]
        rim = int(np.count_nonzero((self.links[domain] @ in_core) & ~start))
        depths = _depths(top, 2 * len(core) / max(rim, 1), contrast)
        centres = [space.level(depth).centres[near[depth]] for depth in depths]
        heights, graph = surface.fit(space.xyz[domain], centres, log_odds, start), self.within(domain)
        for cut in CUTS:
            if pieces := _pieces(graph, heights - cut, log_odds, start):
                shed = log_odds[start & ~pieces[1]]
                plain = cut == 0 and len(shed) > 0 and shed.mean() < usual + PLAIN * contrast
                yield _Contour(domain[pieces[0]], domain[pieces[1]], plain)

    def _surroundings(self, core: np.ndarray, top: int) -> list[np.ndarray]:
        """For each level up to `top`, a mask of the cells within a few top cells of the core."""
        space, cells = self.problem.space, core
        for depth in range(1, top + 1):
            cells = space.level(depth).parent[cells]
        links = space.level(top).graph.matrix()
        near = [np.zeros(links.shape[0], bool)]
        near[0][cells] = True
        for _ in range(RINGS):
            near[0] |= links @ near[0]
        for depth in range(top, 0, -1):
            near.insert(0, near[0][space.level(depth).parent])
        return near


def _depths(top: int, width: float, contrast: float) -> range:
    """The levels to draw on: from twice the region's `width` down to where a cell still has evidence."""
    coarsest = min(top, round(np.log2(4 * width**2)))
    finest = max(0, coarsest + 1 - LEVELS, int(np.log2(3.5 / max(contrast, 1e-3) ** 1.3)))
    return range(min(finest, top), min(top, max(coarsest, finest + 2)) + 1)


def _pieces(
    graph: Graph, heights: np.ndarray, log_odds: np.ndarray, in_core: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """Masks of the core's best piece above zero, with what is bridged to it; and of all its pieces."""
    piece = graph.pieces(np.where(heights > 0, 0, -1))
    touched = np.unique(piece[in_core & (piece >= 0)])
    if not len(touched):
        return None
    support = np.bincount(piece + 1, log_odds)[1:]
    main, strong = touched[support[touched].argmax()], np.flatnonzero(support > FRAGMENT)
    joined = _bridged(graph, heights, piece, main, strong) if (strong != main).any() else piece == main
    return joined, joined | np.isin(piece, touched)


def _bridged(
    graph: Graph, heights: np.ndarray, piece: np.ndarray, main: int, strong: np.ndarray
) -> np.ndarray:
    """The main piece, joined to each strong piece from which only a shallow saddle parts it."""
    joined = piece == main
    cost = np.where(heights > 0, 1e-6, np.where(heights > -SADDLE, 0.1 - heights, np.inf))
    roads = sparse.csr_array((cost[graph.neighbours], graph.neighbours, graph.starts), (graph.nodes,) * 2)
    distances, previous = csgraph.dijkstra(roads, indices=joined.argmax(), return_predecessors=True)
    for each in strong:
        node, path = (piece == each).argmax(), []
        while np.isfinite(distances[node]) and not joined[node]:
            path.append(node)
            node = previous[node]
        joined[path] = True
        joined |= np.isin(piece, piece[path]) & (piece >= 0)
    return joined


def _thinned(locations: np.ndarray) -> np.ndarray:
    return locations[:: len(locations) // SAMPLE + 1]
