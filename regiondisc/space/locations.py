"""The distinct places among a table's rows, in the coordinates that each job needs."""

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from .delaunay import delaunay
from .frame import Frame, View
from .graph import Graph

_UNDISTORTED = 0.75  # on the conformal map, about 40° from its centre


class Locations:
    """Locations are numbered in k-d tree order, whatever the rows' order and CRS, and wherever north is.

    of_row
        Each row's location, or -1 for a row that is not `used`.
    row_xy
        Each row's own coordinates. They differ from its location's if several rows form a site.
    xy, xyz, plane
        The locations in their CRS; where straight lines are true distances; on a conformal map.
    view
        The projection of that map, or None on a plain plane.
    """

    def __init__(
        self, xy: np.ndarray, frame: Frame, used: np.ndarray, site_xy: np.ndarray | None = None
    ) -> None:
        """Each row lies at its `site_xy`, if those are given."""
        self.frame, self.row_xy = frame, xy
        xy = (xy if site_xy is None else site_xy)[used]
        canonical = (
            _one_name_each(self.frame.degrees(xy)) if self.frame.on_ellipsoid else _without_rounding_noise(xy)
        )
        _, first, location = np.unique(
            np.ascontiguousarray(canonical).view(complex).ravel(), return_index=True, return_inverse=True
        )
        xyz = plane = canonical[first]
        self.view: View | None = None
        if self.frame.on_ellipsoid:
            directions = self.frame.directions(xyz)
            self.view = View.of(directions)
            xyz, plane = self.frame.surface(xyz), self.view.conformal(directions)
        self._axes = _principal_axes(plane)
        turned = plane @ self._axes
        along = np.argsort(turned[:, 0], kind="stable")
        order = along[cKDTree(turned[along], leafsize=8, balanced_tree=False).indices]
        self.size = len(order)
        self.xy, self.xyz, self.plane = xy[first[order]], xyz[order], plane[order]
        number = np.empty(self.size, np.int32)
        number[order] = np.arange(self.size)
        self.of_row = np.full(len(used), -1, np.int32)
        self.of_row[used] = number[location]

    @cached_property
    def delaunay(self) -> Graph:
        """The Delaunay graph; on an ellipsoid, that of the globe."""
        return delaunay(self.plane)

    @cached_property
    def link_lengths(self) -> np.ndarray:
        """The straight length of each entry of ``delaunay.neighbours``."""
        degrees, ends = np.diff(self.delaunay.starts), self.delaunay.neighbours
        return np.sqrt(sum((np.repeat(axis, degrees) - axis.take(ends)) ** 2 for axis in self.xyz.T.copy()))

    @cached_property
    def equal_area(self) -> np.ndarray:
        """The locations on an equal-area map (Lambert azimuthal, in metres), for laying grids on."""
        if self.view is None:
            return self.plane
        return self.frame.radius * self.view.equal_area(self.view.from_conformal(self.plane))

    def around(self, middle: np.ndarray, locations: np.ndarray) -> np.ndarray:
        """Some locations on an equal-area map that is true in shape at those of them which `middle` marks.

        Where it will do, this is the map of all locations, along their principal axes.
        """
        if self.view is None or np.abs(self.plane[locations[middle]]).max() < _UNDISTORTED:
            return self.equal_area[locations] @ self._axes
        directions = self.view.from_conformal(self.plane[locations])
        return self.frame.radius * View.of(directions[middle]).equal_area(directions)


def _principal_axes(xy: np.ndarray) -> np.ndarray:
    """Axes, as columns, that turn with the points: along and across them, towards their longer tails."""
    centred = xy - xy.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    if variances[1] - variances[0] <= 1e-9 * variances[1]:  # a square grid has no direction of its own
        return np.eye(2)
    cubes = (centred @ axes) ** 3
    return axes * np.where(cubes.sum(axis=0) < -1e-9 * np.abs(cubes).sum(axis=0), -1, 1)


def _one_name_each(lonlat: np.ndarray) -> np.ndarray:
    """Degrees to a tenth of a millimetre, with one spelling for the antimeridian and for each pole."""
    longitude = np.round((np.round(lonlat[:, 0], 9) + 180) % 360 - 180, 9)
    latitude = np.round(lonlat[:, 1], 9)
    return np.column_stack([np.where(np.abs(latitude) == 90, 0, longitude), latitude])


def _without_rounding_noise(xy: np.ndarray) -> np.ndarray:
    """Plane coordinates to twelve digits of their extent, so that 0.1 + 0.2 and 0.3 are one place."""
    step = 2.0 ** (np.frexp(np.ptp(xy, axis=0).max())[1] - 40)
    return np.round(xy / step) * step
