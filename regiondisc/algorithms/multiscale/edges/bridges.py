"""Making one contiguous region of a place that has fallen into pieces, as a thin band does."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ....space.graph import Graph


def contiguous(graph: Graph, heights: np.ndarray) -> np.ndarray:
    """A mask of the largest piece above zero, and the other pieces with their cheapest paths to it.

    A node on a path costs its depth below zero.
    """
    piece = graph.pieces(np.where(heights > 0, 0, -1))
    if piece.max() < 1:
        return piece >= 0
    joined = piece == np.bincount(piece[piece >= 0]).argmax()
    cost = np.maximum(-heights, 1e-9)
    links = sparse.csr_array((cost[graph.neighbours], graph.neighbours, graph.starts), (graph.nodes,) * 2)
    start = int(joined.argmax())
    distances, previous = csgraph.dijkstra(links, indices=start, return_predecessors=True)
    nodes = np.flatnonzero((heights > 0) & np.isfinite(distances) & ~joined)
    while len(nodes):
        joined[nodes] = True
        nodes = np.unique(previous[nodes])
        nodes = nodes[~joined[nodes]]
    return joined
