"""From the places of a drawing to contiguous outlines."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ....space.graph import Graph
from ...problem import Problem
from .refinement import Drawing

KEEP = 0.85  # of the best reward that a higher cut of an outline would give
FRINGE = 0.25  # of its border: a place that shares more with earlier regions is only their fringe


def outline(problem: Problem, drawing: Drawing, nodes: np.ndarray, stronger: np.ndarray) -> np.ndarray:
    """The locations of one place's region, within the limits of size and reward; none for a mere fringe.

    `stronger` marks the ground of the earlier regions that it could be a fringe of.
    """
    heights = drawing.heights[nodes]
    falling = np.argsort(-heights, kind="stable")[: np.count_nonzero(heights > 0)]
    rewards = problem.objective.rewards(np.cumsum(problem.sums[drawing.locations[nodes[falling]]], axis=0))
    enough = np.flatnonzero(rewards > KEEP * rewards.max(initial=0))
    if not len(enough):
        return nodes[:0]
    if enough[-1] + 1 < len(falling):
        heights = heights - heights[falling[enough[-1] + 1]]
    nodes = nodes[contiguous(drawing.graph.among(nodes), heights)]
    return nodes[:0] if _is_fringe(drawing, nodes, stronger) else drawing.locations[nodes]


def widened(
    problem: Problem, drawing: Drawing, lead: np.ndarray, free: np.ndarray, stronger: np.ndarray
) -> Iterator[np.ndarray]:
    """The `free` ground of the places in a lead as one `outline`, with ever more of the lead's own."""
    in_lead, inside = np.isin(drawing.locations, lead, kind="table"), drawing.heights > 0
    touched = drawing.places[in_lead & inside & (drawing.places >= 0)]
    nodes = np.flatnonzero((in_lead | np.isin(drawing.places, touched)) & free[drawing.locations])
    below = np.append(-np.sort(-drawing.heights[in_lead & ~inside]), drawing.heights.min() - 1)
    for added in np.unique((len(below) - 1) // np.array([16, 8, 4, 2, 1])):
        heights = np.where(in_lead, drawing.heights - below[added], drawing.heights)
        yield outline(problem, drawing._replace(heights=heights), nodes, stronger)


def _is_fringe(drawing: Drawing, nodes: np.ndarray, stronger: np.ndarray) -> bool:
    """Whether earlier regions cut an outline short along much of its border.

    Two neighbours often both claim the row of locations between them, so the loss must go deeper than that.
    """
    lost = stronger[drawing.locations] & (drawing.heights > 0)
    if not len(nodes) or not lost.any():
        return False
    beside = drawing.graph.beside(nodes)
    shared, piece = beside[lost[beside]], drawing.graph.pieces(np.where(lost, 0, -1))
    behind = np.count_nonzero(np.isin(piece, piece[shared]))
    return bool(len(shared) > FRINGE * len(beside) and behind > (1 + FRINGE) * len(np.unique(shared)))


def contiguous(graph: Graph, heights: np.ndarray) -> np.ndarray:
    """A mask of the largest piece above zero, and the other pieces with their cheapest paths to it.

    A node on a path costs its depth below zero.
    """
    piece = graph.pieces(np.where(heights > 0, 0, -1))
    if piece.max(initial=0) < 1:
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
