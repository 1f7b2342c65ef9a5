"""Which locations are neighbours: the Delaunay graph without its long edges."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..core.parallel import cores
from .delaunay import delaunay
from .graph import Graph
from .locations import Locations

NEIGHBOURS = 8


class Contiguity(NamedTuple):
    """`graph` has the edges of the `delaunay` graph that bridge no gap.

    `reach` is the distance from each location to its 8th neighbour.
    """

    delaunay: Graph
    graph: Graph
    reach: np.ndarray
    max_gap: float

    @classmethod
    def of(cls, locations: Locations, max_gap: float | None) -> "Contiguity":
        """With no `max_gap`, it is drawn from the spacing."""
        xyz, size, frame = locations.xyz, locations.size, locations.frame
        ranks = [min(rank + 1, size) for rank in (3, NEIGHBOURS)]
        tree = cKDTree(xyz, balanced_tree=False)
        third, reach = tree.query(xyz, ranks, workers=cores() if size > 5000 else 1)[0].T
        reach, whole = reach.copy() if size > 1 else np.ones(1), delaunay(locations.plane)
        if max_gap is None:
            extent = 2 * np.linalg.norm(xyz - xyz.mean(axis=0), axis=1).max()
            max_gap = float(frame.arc(default_gap(third, extent))) or 1.0
        return cls(whole, without_long_edges(whole, xyz, reach, frame.chord(max_gap)), reach, max_gap)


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
