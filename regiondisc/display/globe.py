"""What screen and printed maps share: where on the globe points lie, and how shapes get onto a map."""

from collections.abc import Callable
from typing import NamedTuple

import geopandas as gpd
import numpy as np
import pyproj
import shapely

from ..space.longitudes import all_valid, cut_at_seam, shortest_arc
from ..space.wgs84 import degrees, in_wgs84

_SAMPLE = 50_000  # points; enough to choose a projection
_HAIR = 1e-7  # degrees


class Extent(NamedTuple):
    """A sample of points in degrees, with the `middle` and `span` of the shortest arc of their longitudes."""

    lonlat: np.ndarray
    middle: float
    span: float

    @classmethod
    def of(cls, xy: np.ndarray, crs: pyproj.CRS) -> "Extent":
        """The extent of coordinates in a CRS on the Earth. Those off the globe are ignored."""
        lonlat = degrees(xy[:: max(1, len(xy) // _SAMPLE)], crs)
        known = np.isfinite(lonlat).all(axis=1)
        lonlat = lonlat[known] if known.any() else np.zeros((1, 2))
        return cls(lonlat, *shortest_arc(lonlat[:, 0]))

    @property
    def pole(self) -> float:
        """The latitude of the nearer pole."""
        return float(np.copysign(90, self.lonlat[:, 1].mean()))

    @property
    def from_pole(self) -> float:
        """How many degrees the farthest point lies from that pole."""
        return float(np.abs(self.pole - self.lonlat[:, 1]).max())

    def surrounds_pole(self, within: float) -> bool:
        """Whether the points lie all round a pole, and within so many degrees of it."""
        return self.span > 180 and self.from_pole < within


def projected(
    shapes: gpd.GeoSeries, place: Callable[[np.ndarray], np.ndarray], middle: float | None, step: float
) -> np.ndarray:
    """Shapes on a map, one for each given. They are cut at the map's own edge and nowhere else.

    Parameters
    ----------
    shapes
        Polygons or lines in any CRS on the Earth.
    place
        The projection: from longitudes and latitudes to positions on the map.
    middle
        The central meridian of a world map, or None for an azimuthal map, which has no edge to cut at.
    step
        The longest edge, in degrees, that the projection bends too little to see.
    """
    geometry = in_wgs84(shapes.fillna(shapely.Polygon()))
    left, _, right, _ = shapely.bounds(geometry).T
    at_antimeridian = (right - left > 359.99) & (shapely.get_dimensions(geometry) == 2)

    def inside_edges(lonlat: np.ndarray) -> np.ndarray:
        """The two edges are one meridian, so a vertex exactly on it could land on either."""
        if middle is not None:
            lonlat[:, 0] = lonlat[:, 0].clip(middle - 180 + _HAIR, middle + 180 - _HAIR)
        return place(lonlat)

    geometry = geometry if middle is None else cut_at_seam(geometry, middle - 180)
    placed = all_valid(shapely.transform(shapely.segmentize(geometry, step), inside_edges))
    # Growing and shrinking by a hair joins the halves, or the cut would show as a line.
    halves, hair = placed[at_antimeridian], 1e-6 * shapely.length(placed[at_antimeridian])
    grown = shapely.buffer(halves, hair, join_style="mitre")
    placed[at_antimeridian] = shapely.buffer(grown, -hair, join_style="mitre")
    return placed
