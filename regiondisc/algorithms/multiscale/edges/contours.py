"""From the network's odds for single locations to contiguous regions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ....space.graph import Graph
from . import network
from .raster import Sketch

EVEN = -0.2  # the cut that gives the best F1
CUTS = (0, 0.5, -0.5, 1.2, -1.2, 2.2, -2.2, 4, -4)
PLAIN = 0.1  # of the contrast: what differs less from the background is background
COHESION = 0.2  # the log odds that a sure neighbour adds
SWEEPS = 3
PRICE = 3.0  # what a detached piece pays for a bridge, for each location that it surely holds
BRIDGE = 15.0  # the most that it pays
ALONE = 20.0  # nats of evidence with which a piece can be found as a region of its own
SHORT = 5.0  # the most that such a piece pays
STEP = 0.3  # what a location on the bridge costs, besides the log odds against it


@dataclass(frozen=True, eq=False)
class Contour:
    """A region as one piece, and together with the other pieces into which its core has fallen."""

    joined: np.ndarray
    whole: np.ndarray
    sheds_background: bool


def contours(sketch: Sketch, free: np.ndarray) -> Iterator[Contour]:
    """The region at each cut of the odds, among those of the sketch's locations that are `free`."""
    heights, odds, links = network.log_odds(sketch), sketch.odds, sketch.graph.matrix()
    for cut in CUTS:
        if pieces := _pieces(sketch, _cohering(links, heights - (EVEN + cut)), free):
            shed = sketch.evidence[sketch.in_core & ~pieces[1]]
            plain = cut == 0 and len(shed) > 0 and shed.mean() < odds.usual + PLAIN * odds.contrast
            yield Contour(sketch.locations[pieces[0]], sketch.locations[pieces[1]], plain)


def _cohering(links: sparse.csr_array, heights: np.ndarray) -> np.ndarray:
    """Let doubtful locations follow their neighbours, or a region would pick and skip single points."""
    drawn = heights
    for _ in range(SWEEPS):
        drawn = heights + COHESION * (links @ np.tanh(drawn))
    return drawn


def _pieces(sketch: Sketch, heights: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Masks of the core's best piece above zero, with what is bridged to it; and of all its pieces."""
    graph, in_core = sketch.graph, sketch.in_core
    piece = graph.pieces(np.where(heights > 0, 0, -1))
    touched = np.unique(piece[in_core & (piece >= 0)])
    if not len(touched):
        return None
    worth = np.bincount(piece + 1, np.tanh(heights))[1:]
    main = touched[worth[touched].argmax()]
    alone = np.bincount(piece + 1, sketch.evidence)[1:] > ALONE
    budgets = np.minimum(PRICE * worth, np.where(alone, SHORT, BRIDGE))
    joined = _bridged(graph, heights, piece, main, budgets) if len(worth) > 1 else piece == main
    whole = (joined | np.isin(piece, touched)) & free
    if (joined & ~free).any():  # it reaches an earlier region, which it may then be merged with
        piece = graph.pieces((joined & free) - 1)
        joined = piece == np.bincount(piece + 1, in_core)[1:].argmax()
    return joined, whole


def _bridged(
    graph: Graph, heights: np.ndarray, piece: np.ndarray, main: int, budgets: np.ndarray
) -> np.ndarray:
    """The main piece, joined to each piece whose budget pays for the doubtful locations in between."""
    joined, entries = piece == main, np.empty(len(budgets) + 1, int)
    entries[piece] = np.arange(len(piece))
    cost = np.where(joined, np.inf, np.where(heights > 0, 1e-9, STEP - heights))
    roads = sparse.csr_array((cost[graph.neighbours], graph.neighbours, graph.starts), (graph.nodes,) * 2)
    rim = np.flatnonzero(joined & (graph.matrix() @ ~joined))
    distances, previous, _ = csgraph.dijkstra(roads, True, rim, True, limit=3 * BRIDGE, min_only=True)
    for each in np.argsort(-budgets, kind="stable"):
        node, path, left = entries[each], [], budgets[each]
        while np.isfinite(distances[node]) and not joined[node] and left > 0:
            path.append(node)
            left, node = left - cost[node], previous[node]
        if path and left > 0:
            joined[path] = True
            joined |= np.isin(piece, piece[path]) & (piece >= 0)
    return joined
