"""Which locations are neighbours: the Delaunay graph without its long edges."""

import numpy as np

from .graph import Graph

NEIGHBOURS = 8


def default_gap(third: np.ndarray, extent: float) -> float:
    """The longest step inside a region, from each location's distance to its `third` neighbour.

    It lets all but the loneliest twentieth of the locations reach their third neighbour with room to spare,
    and is never under a twentieth of the extent, so that thin sampling between dense clusters is no gap.
    """
    return max(1.5 * float(np.quantile(third, 0.95)), extent / 20)


def without_long_edges(graph: Graph, xyz: np.ndarray, reach: np.ndarray, gap: float) -> Graph:
    """Drop the edges over `gap`, and those over twice the `reach` of both their ends."""
    first, second = graph.edges()
    length = np.sqrt(sum((axis[first] - axis[second]) ** 2 for axis in xyz.T))
    short = length <= np.minimum(2 * np.maximum(reach[first], reach[second]), gap) * (1 + 1e-9)
    return Graph.of(first[short], second[short], graph.nodes)
