"""Which locations are neighbours: the Delaunay graph without its long edges."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..core.parallel import cores
from .graph import Graph
from .lines import WIDEST, line_spacing
from .locations import Locations

NEIGHBOURS = 8


class Contiguity(NamedTuple):
    """`graph` has the edges of the `delaunay` graph that bridge no gap.

    reach
        How far each location's neighbourhood extends: to its 8th neighbour or, on a survey line, to the next.
    ground
        About how much area there is for each location, round each.
    """

    delaunay: Graph
    graph: Graph
    reach: np.ndarray
    ground: np.ndarray
    max_gap: float

    @classmethod
    def of(cls, locations: Locations, max_gap: float | None) -> "Contiguity":
        """With no `max_gap`, it is drawn from the spacing."""
        xyz, size, frame, whole = locations.xyz, locations.size, locations.frame, locations.delaunay
        ranks = [min(rank + 1, size) for rank in (3, NEIGHBOURS)]
        tree = cKDTree(xyz, balanced_tree=False)
        third, eighth = tree.query(xyz, ranks, workers=cores() if size > 5000 else 1)[0].T
        eighth = eighth if size > 1 else np.ones(1)
        extent = 2 * np.linalg.norm(xyz - xyz.mean(axis=0), axis=1).max()
        lengths = locations.link_lengths
        longest = np.maximum.reduceat(np.append(lengths, 0), whole.starts[:-1])
        across = line_spacing(whole, longest, eighth, extent)
        reach, ground = (
            np.maximum(eighth, across),
            eighth * np.maximum(np.pi * eighth, 2 * across) / NEIGHBOURS,
        )
        if max_gap is None:
            max_gap = float(frame.arc(_default_gap(third, longest, across, extent))) or 1.0
        allowed = np.minimum(
            2 * np.maximum(reach[whole.sources()], reach[whole.neighbours]), frame.chord(max_gap)
        )
        return cls(whole, whole.keeping(lengths <= allowed * (1 + 1e-9)), reach, ground, max_gap)


def _default_gap(third: np.ndarray, longest: np.ndarray, across: np.ndarray, extent: float) -> float:
    """The longest step inside a region.

    It lets all but the loneliest twentieth of the locations reach their `third` neighbour, and a typical one
    all its Delaunay neighbours, and it leads `across` survey lines. It is never under a twentieth of the
    extent, so that thin sampling between dense clusters is no gap.
    """
    typical = min(1.25 * np.median(longest), WIDEST * extent)
    return max(1.5 * np.quantile(third, 0.95), typical, 1.5 * across.max(), extent / 20)
