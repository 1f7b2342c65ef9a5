"""Which locations are neighbours: the Delaunay graph without its long edges."""

import numpy as np
from scipy.spatial import Delaunay

from .graph import Graph

NEIGHBOURS = 8
_FAR_CORNERS = 4 * np.array([[0, 2], [-1.74, -1.01], [1.73, -0.99]])


def delaunay(plane: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ends of the Delaunay edges, and the locations too close to others to be triangulated.

    Three far corners are triangulated too, so that any input is a proper plane, even a line or one point.
    """
    size = np.ptp(plane, axis=0).max() or 1.0
    unit = (plane - (plane.min(axis=0) + plane.max(axis=0)) / 2) / size
    triangulation = Delaunay(np.vstack([unit, _FAR_CORNERS]))
    triangles = triangulation.simplices
    first, second = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    real = (first < len(plane)) & (second < len(plane))
    return first[real], second[real], triangulation.coplanar[:, 0]


def default_gap(distances: np.ndarray, extent: float) -> float:
    """The longest step inside a region, from each location's rising `distances` to its neighbours.

    It lets all but the loneliest twentieth of the locations reach their third neighbour with room to spare,
    and is never under a twentieth of the extent, so that thin sampling between dense clusters is no gap.
    """
    third = distances[:, min(3, distances.shape[1] - 1)]
    return max(1.5 * float(np.quantile(third, 0.95)), extent / 20)


def without_long_edges(graph: Graph, xyz: np.ndarray, reach: np.ndarray, gap: float) -> Graph:
    """Drop the edges over `gap`, and those over twice the `reach` of both their ends."""
    first, second = graph.edges()
    length = np.sqrt(sum((axis[first] - axis[second]) ** 2 for axis in xyz.T))
    short = length <= np.minimum(2 * np.maximum(reach[first], reach[second]), gap) * (1 + 1e-9)
    return Graph.of(first[short], second[short], graph.nodes)
