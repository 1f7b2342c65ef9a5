"""The distinct places among a table's rows, in the coordinates that each job needs."""

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from .frame import Frame, View


class Locations:
    """Locations are numbered in k-d tree order, whatever the order and CRS of the rows.

    of_row
        Each row's location, or -1 for a row that is not `used`.
    xy, xyz, plane
        The locations in their CRS; where straight lines are true distances; on a conformal map.
    view
        The projection of that map, or None on a plain plane.
    """

    def __init__(self, xy: np.ndarray, frame: Frame, used: np.ndarray) -> None:
        self.frame = frame
        xy = xy[used]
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
        order = cKDTree(plane, leafsize=8, balanced_tree=False).indices
        self.size = len(order)
        self.xy, self.xyz, self.plane = xy[first[order]], xyz[order], plane[order]
        number = np.empty(self.size, np.int32)
        number[order] = np.arange(self.size)
        self.of_row = np.full(len(used), -1, np.int32)
        self.of_row[used] = number[location]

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


def _one_name_each(lonlat: np.ndarray) -> np.ndarray:
    """Degrees to a tenth of a millimetre, with one spelling for the antimeridian and for each pole."""
    longitude = np.round((np.round(lonlat[:, 0], 9) + 180) % 360 - 180, 9)
    latitude = np.round(lonlat[:, 1], 9)
    return np.column_stack([np.where(np.abs(latitude) == 90, 0, longitude), latitude])


def _without_rounding_noise(xy: np.ndarray) -> np.ndarray:
    """Plane coordinates to twelve digits of their extent, so that 0.1 + 0.2 and 0.3 are one place."""
    step = 2.0 ** (np.frexp(np.ptp(xy, axis=0).max())[1] - 40)
    return np.round(xy / step) * step
