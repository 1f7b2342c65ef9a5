"""The equal-area projection that suits a printed map, and how points, shapes and lines get onto it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import geopandas as gpd
import numpy as np
import pyproj
import shapely

from ..space import unproject
from ..space.frame import Frame
from ..space.wgs84 import WGS84, in_wgs84, on_earth

_WIDEST_AZIMUTHAL = 65  # degrees from the centre
_WORLD_CENTRES = (0.0, 155.0, -90.0)  # The one that keeps most points off the edges is taken.


@dataclass(frozen=True)
class Projection:
    """Lambert's azimuthal about the data's middle or a pole, Equal Earth, or none for a plane."""

    kind: Literal["azimuthal", "world", "plane"]
    longitude: float = 0.0
    latitude: float = 0.0

    @classmethod
    def of(cls, points: gpd.GeoSeries) -> "Projection":
        """The projection for these points."""
        if not on_earth(points.crs):
            return cls("plane")
        points = points[points.count_coordinates() > 0]
        lonlat = shapely.get_coordinates(in_wgs84(points.iloc[:: max(1, len(points) // 20_000)]))
        ordered = np.sort(lonlat[:, 0])
        gaps = np.diff(ordered, append=ordered[0] + 360)
        middle = float((ordered[gaps.argmax()] + gaps.max() / 2) % 360 - 180)
        south, north = lonlat[:, 1].min(), lonlat[:, 1].max()
        if gaps.max() < 180 and (south > 90 - _WIDEST_AZIMUTHAL or north < _WIDEST_AZIMUTHAL - 90):
            return cls("azimuthal", 0.0, 90.0 if south > 0 else -90.0)
        latitude, frame = float(south + north) / 2, Frame(WGS84)
        nearness = frame.directions(lonlat) @ frame.directions(np.array([[middle, latitude]]))[0]
        if nearness.min() > np.cos(np.radians(_WIDEST_AZIMUTHAL)):
            return cls("azimuthal", middle, latitude)
        near_edge = [np.sum(np.cos(np.radians(lonlat[:, 0] - each)) < -0.9) for each in _WORLD_CENTRES]
        return cls("world", _WORLD_CENTRES[np.argmin(near_edge)])

    @property
    def caption(self) -> str:
        """What a reader needs to know about the projection and the scale bar."""
        centre = f"{degree_label(round(self.longitude, 2), 'EW')}"
        if self.kind == "world":
            return f"Equal Earth projection about {centre}; the scale holds along the equator."
        if self.kind == "plane":
            return "A plain plane, in the coordinates' own units."
        centre = degree_label(round(self.latitude, 2), "NS") + (
            "" if abs(self.latitude) == 90 else f", {centre}"
        )
        return f"Lambert azimuthal equal-area projection about {centre}, where the scale holds."

    @cached_property
    def _proj(self) -> pyproj.Proj:
        if self.kind == "world":
            return pyproj.Proj(proj="eqearth", lon_0=self.longitude, ellps="WGS84")
        return pyproj.Proj(proj="laea", lon_0=self.longitude, lat_0=self.latitude, ellps="WGS84")

    @property
    def ground(self) -> float:
        """The ground length of one unit of the map, east to west at its centre."""
        return 1 / self._proj.get_factors(self.longitude, 0).parallel_scale if self.kind == "world" else 1.0

    def place(self, lonlat: np.ndarray) -> np.ndarray:
        """Longitudes and latitudes on the map."""
        return np.column_stack(self._proj(lonlat[:, 0], lonlat[:, 1]))

    def degrees(self, xy: np.ndarray) -> np.ndarray:
        """The reverse of `place`; infinite off the globe."""
        return np.column_stack(self._proj(xy[:, 0], xy[:, 1], inverse=True))

    def points(self, points: gpd.GeoSeries) -> np.ndarray:
        """A position for each point, NaN where it has none."""
        xy = shapely.bounds(np.asarray(points.array))[:, :2]
        if self.kind == "plane":
            return xy
        to_degrees = pyproj.Transformer.from_crs(points.crs, WGS84, always_xy=True)
        xy = self.place(np.column_stack(to_degrees.transform(*xy.T)))
        return np.where(np.isfinite(xy), xy, np.nan)

    def polygons(self, shapes: gpd.GeoSeries) -> np.ndarray:
        """Polygons on the map, joined where they were cut at the antimeridian."""
        if self.kind == "plane":
            return np.asarray(shapes.array)
        return np.array([each if each.is_empty else self._polygon(each) for each in in_wgs84(shapes)], object)

    def line(self, lonlat: np.ndarray) -> np.ndarray:
        """A line on the map, broken by NaN at the world's edge and on the far side of the globe."""
        xy = self.place(lonlat)
        xy[~np.isfinite(xy).all(axis=1)] = np.nan
        if self.kind == "azimuthal":
            xy[np.hypot(*xy.T) > 1.2e7] = np.nan
            return xy
        turn = (lonlat[:, 0] - self.longitude + 180) % 360
        return np.insert(xy, np.flatnonzero(np.abs(np.diff(turn)) > 180) + 1, np.nan, axis=0)

    def world(self) -> shapely.Polygon:
        """The outline of a world map."""
        return shapely.transform(self._sheet.segmentize(1), self.place)

    @property
    def _sheet(self) -> shapely.Polygon:
        return shapely.box(self.longitude - 180 + 1e-7, -90, self.longitude + 180 - 1e-7, 90)

    def _polygon(self, shape: Any) -> shapely.Geometry:
        cut = shape.bounds[2] - shape.bounds[0] > 359
        if self.kind == "world":
            shape = unproject.valid(unproject.folded(shape, self.longitude - 180) & self._sheet)
        placed = unproject.valid(shapely.transform(shape.segmentize(0.25), self.place))
        return placed.buffer(placed.length * 1e-6, join_style="mitre") if cut else placed


def degree_label(value: float, sides: str) -> str:
    """A latitude (`sides` is "NS") or a longitude ("EW") as maps write it.

    >>> degree_label(-12.5, "NS"), degree_label(190, "EW"), degree_label(-180, "EW")
    ('12.5°S', '170°W', '180°')
    """
    value = round((value + 180) % 360 - 180, 8)
    return (
        f"{abs(value):.8f}".rstrip("0").rstrip(".")
        + "°"
        + ("" if value % 180 == 0 else sides[int(value < 0)])
    )
