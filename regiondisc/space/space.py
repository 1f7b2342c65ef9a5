"""The distinct locations of a set of points, and how they hang together."""

import threading
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from ..parallel import cores
from . import contiguity
from .delaunay import delaunay
from .frame import Frame, View
from .pyramid import Level, coarser


class Space:
    """The geometry that algorithms search. It knows nothing of attributes.

    Locations are numbered in k-d tree order, whatever the order and CRS of the rows.

    location
        Each row's location, or -1 for a row that is not `used`.
    xy, xyz, plane
        The locations in their CRS; where straight lines are true distances; on a conformal map.
    reach
        The distance from each location to its 8th neighbour.
    delaunay, graph
        The whole Delaunay graph, and the contiguity graph: its edges that bridge no gap.
    """

    def __init__(self, xy: np.ndarray, frame: Frame, used: np.ndarray, max_gap: float | None = None) -> None:
        self.frame = frame
        self._place(xy, used)
        self._connect(max_gap)
        self._levels = [Level(np.arange(self.size, dtype=np.int32), np.ones(self.size), self.xyz, self.graph)]
        self._lock = threading.Lock()

    def _place(self, xy: np.ndarray, used: np.ndarray) -> None:
        xy = xy[used]
        canonical = (
            _one_name_each(self.frame.degrees(xy)) if self.frame.round else _without_rounding_noise(xy)
        )
        _, first, location = np.unique(
            np.ascontiguousarray(canonical).view(complex).ravel(), return_index=True, return_inverse=True
        )
        xyz = plane = canonical[first]
        self.view: View | None = None
        if self.frame.round:
            directions = self.frame.directions(xyz)
            self.view = View.of(directions)
            xyz, plane = self.frame.surface(xyz), self.view.conformal(directions)
        order = cKDTree(plane, leafsize=8, balanced_tree=False).indices
        self.size = len(order)
        self.xy, self.xyz, self.plane = xy[first[order]], xyz[order], plane[order]
        number = np.empty(self.size, np.int32)
        number[order] = np.arange(self.size)
        self.location = np.full(len(used), -1, np.int32)
        self.location[used] = number[location]

    def _connect(self, max_gap: float | None) -> None:
        ranks = [min(rank + 1, self.size) for rank in (3, contiguity.NEIGHBOURS)]
        tree = cKDTree(self.xyz, balanced_tree=False)
        third, reach = tree.query(self.xyz, ranks, workers=cores() if self.size > 5000 else 1)[0].T
        self.delaunay = delaunay(self.plane)
        self.reach = reach.copy() if self.size > 1 else np.ones(1)
        if max_gap is None:
            extent = 2 * np.linalg.norm(self.xyz - self.xyz.mean(axis=0), axis=1).max()
            max_gap = float(self.frame.arc(contiguity.default_gap(third, extent))) or 1.0
        self.max_gap = max_gap
        self.graph = contiguity.without_long_edges(
            self.delaunay, self.xyz, self.reach, self.frame.chord(max_gap)
        )

    @cached_property
    def equal_area(self) -> np.ndarray:
        """The locations on an equal-area map (Lambert azimuthal, in metres), for laying grids on."""
        if self.view is None:
            return self.plane
        return self.frame.radius * self.view.equal_area(self.view.from_conformal(self.plane))

    def around(self, middle: np.ndarray, locations: np.ndarray) -> np.ndarray:
        """Some locations on an equal-area map that is truest at those of them which `middle` marks."""
        if self.view is None:
            return self.plane[locations]
        directions = self.view.from_conformal(self.plane[locations])
        return self.frame.radius * View.of(directions[middle]).equal_area(directions)

    def level(self, depth: int) -> Level:
        """Contiguous, compact cells of about 2 ** depth locations."""
        with self._lock:
            while len(self._levels) <= depth:
                self._levels.append(coarser(self._levels[-1]))
        return self._levels[depth]

    def cells(self, depth: int) -> np.ndarray:
        """Each location's cell in ``level(depth)``."""
        cell = np.arange(self.level(depth).graph.nodes, dtype=np.int32)
        for each in range(depth, 0, -1):
            cell = cell[self.level(each).parent]
        return cell

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())


def _one_name_each(lonlat: np.ndarray) -> np.ndarray:
    """Degrees to a tenth of a millimetre, with one spelling for the antimeridian and for each pole."""
    longitude = np.round((np.round(lonlat[:, 0], 9) + 180) % 360 - 180, 9)
    latitude = np.round(lonlat[:, 1], 9)
    return np.column_stack([np.where(np.abs(latitude) == 90, 0, longitude), latitude])


def _without_rounding_noise(xy: np.ndarray) -> np.ndarray:
    """Plane coordinates to twelve digits of their extent, so that 0.1 + 0.2 and 0.3 are one place."""
    step = 2.0 ** (np.frexp(np.ptp(xy, axis=0).max())[1] - 40)
    return np.round(xy / step) * step
