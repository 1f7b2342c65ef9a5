"""From a significant core to its region: the edge moves to where the data changes."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..problem import Problem
from ..space.graph import Graph
from . import evidence, surface

SAMPLE = 3000
ROUNDS = 4
SETTLED = 0.8
CELLS_ACROSS = 4.0
LEVELS = 5
CELL_EVIDENCE = 4.0
RINGS = 2
FRAGMENT = 7.0  # nats
SADDLE = 0.4
CUT = 0.0


class Edges:
    """Refines the cores of one problem."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.links = problem.space.graph.matrix()

    def reward(self, locations: np.ndarray, side: int) -> float:
        """The reward of a set of locations."""
        return float(
            self.problem.objective.rewards(self.problem.sums[locations].sum(axis=0, keepdims=True), side)[0]
        )

    def direction(self, locations: np.ndarray, side: int) -> np.ndarray:
        """What a set of locations is interesting for."""
        return evidence.direction(self.problem.objective, side, self.problem.sums[locations].sum(axis=0))

    def within(self, locations: np.ndarray) -> Graph:
        """The contiguity graph among some locations, numbered by their positions."""
        part = self.links[locations][:, locations]
        return Graph(part.indptr.astype(np.int32), part.indices.astype(np.int32))

    def refine(
        self, core: np.ndarray, side: int, least: float, free: np.ndarray, ordinary: np.ndarray
    ) -> np.ndarray:
        """The contiguous region of a core, among the `free` locations, as told from the `ordinary` ones.

        The user's settings stay in charge: an edge is not moved to where the reward is under `least`, or
        a size limit is broken.
        """
        region, background = core, _thinned(ordinary)
        for _ in range(ROUNDS):
            redrawn = self._redraw(core, side, free, background[free[background]])
            if redrawn is None:
                break
            joined, whole = redrawn
            reward = self.reward(joined, side)
            if (
                len(joined) < self.problem.min_points
                or reward <= 0
                or max(reward, self.reward(whole, side)) < least
            ):
                break
            common = np.isin(whole, core).sum()
            region, settled, core = joined, common > SETTLED * (len(whole) + len(core) - common), whole
            if settled:
                break
        return region

    def _redraw(
        self, core: np.ndarray, side: int, free: np.ndarray, background: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """The region as one piece, and with the other pieces into which the core has fallen."""
        space, sums = self.problem.space, self.problem.sums
        top = max(2, round(np.log2(len(core) / CELLS_ACROSS)))
        near = self._surroundings(core, top)
        domain = np.flatnonzero(near[0] & free)
        inner, outer = sums[_thinned(core)], sums[background[~np.isin(background, core)]]
        odds = evidence.log_odds(self.direction(core, side), inner, outer, sums[domain], len(core))
        if odds is None:
            return None
        log_odds, contrast = odds
        finest = max(0, top + 1 - LEVELS, int(np.log2(max(1, CELL_EVIDENCE / max(contrast, 1e-3) ** 1.3))))
        centres = [space.level(depth).centres[near[depth]] for depth in range(min(finest, top), top + 1)]
        in_core = np.isin(domain, core)
        heights = surface.fit(space.xyz[domain], centres, log_odds, in_core) - CUT
        graph = self.within(domain)
        piece = graph.pieces(np.where(heights > 0, 0, -1))
        touched = np.unique(piece[in_core & (piece >= 0)])
        if not len(touched):
            return None
        support = np.bincount(piece + 1, log_odds)[1:]
        joined = _bridged(
            graph, heights, piece, touched[support[touched].argmax()], np.flatnonzero(support > FRAGMENT)
        )
        return domain[joined], domain[joined | np.isin(piece, touched)]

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


def _bridged(
    graph: Graph, heights: np.ndarray, piece: np.ndarray, main: int, strong: np.ndarray
) -> np.ndarray:
    """The main piece, joined to each strong piece from which only a shallow saddle parts it."""
    joined = piece == main
    if not (strong != main).any():
        return joined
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
