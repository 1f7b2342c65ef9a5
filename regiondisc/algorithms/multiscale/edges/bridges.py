"""Making one contiguous region of a place that has fallen into pieces, as a thin band does."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ....space.graph import Graph

STEP = 0.3  # what a location on a bridge costs, besides the log odds against it
PRICE = 3.0  # what a piece pays for a bridge, for each location that it surely holds
LONGEST = 15.0  # the most that it pays


def contiguous(graph: Graph, heights: np.ndarray) -> np.ndarray:
    """A mask of the best piece above zero, bridged to each other piece that pays for the way there."""
    piece = graph.pieces(np.where(heights > 0, 0, -1))
    worth = np.bincount(piece + 1, np.tanh(heights))[1:]
    if len(worth) < 2:
        return piece >= 0
    joined, entries = piece == worth.argmax(), np.empty(len(worth) + 1, int)
    entries[piece] = np.arange(len(piece))
    cost = np.where(joined, np.inf, np.where(heights > 0, 1e-9, STEP - heights))
    paths = sparse.csr_array((cost[graph.neighbours], graph.neighbours, graph.starts), (graph.nodes,) * 2)
    rim = np.flatnonzero(joined & (graph.matrix() @ ~joined))
    distances, previous, _ = csgraph.dijkstra(paths, True, rim, True, limit=3 * LONGEST, min_only=True)
    for each in np.argsort(-worth, kind="stable"):
        node, path, left = entries[each], [], min(PRICE * worth[each], LONGEST)
        while np.isfinite(distances[node]) and not joined[node] and left > 0:
            path.append(node)
            left, node = left - cost[node], previous[node]
        if path and left > 0:
            joined[path] = True
            joined |= np.isin(piece, piece[path]) & (piece >= 0)
    return joined
