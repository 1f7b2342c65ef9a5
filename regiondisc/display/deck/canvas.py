"""The flat surface that a layer is drawn on, and how points and shapes get there."""

from dataclasses import dataclass
from typing import Any, Literal

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely

from ...space.longitudes import wrapped
from ...space.wgs84 import degrees, on_earth
from ..basemap import basemap_lines
from ..globe import Extent, projected

MERCATOR_LIMIT = 85.05
PLANE_SPAN = 100.0
_POLAR_REACH = 40  # degrees from a pole, within which points that surround it are seen from above it


@dataclass(frozen=True)
class Canvas:
    """Web Mercator where it can show the data; else a view from a pole, the whole world, or a plain plane.

    Longitudes are unwrapped about `origin[0]`, so that data across the antimeridian stay together.
    For the polar kind `origin[1]` is the pole's latitude. A plane is moved to `origin` and scaled by `unit`.
    """

    kind: Literal["mercator", "polar", "world", "plane"]
    origin: tuple[float, float]
    unit: float = 1.0

    @classmethod
    def around(cls, xy: np.ndarray, crs: pyproj.CRS | None) -> "Canvas":
        """The canvas that suits these coordinates."""
        if len(xy) == 0:
            return cls("plane", (0.0, 0.0))
        if crs is None or not on_earth(crs):
            low, high = xy.min(axis=0), xy.max(axis=0)
            x, y = (low + high) / 2
            return cls("plane", (float(x), float(y)), float((high - low).max()) / PLANE_SPAN or 1.0)
        extent = Extent.of(xy, crs)
        too_far = np.mean(np.abs(extent.lonlat[:, 1]) > MERCATOR_LIMIT) > 0.005
        if (too_far and extent.from_pole < 90) or extent.surrounds_pole(_POLAR_REACH):
            return cls("polar", (extent.middle if extent.span < 180 else 0.0, extent.pole))
        return cls("world" if too_far else "mercator", (extent.middle, 0.0))

    def place(self, xy: np.ndarray, crs: pyproj.CRS | None) -> np.ndarray:
        """Coordinates in `crs` as positions on the canvas."""
        if crs is None or self.kind == "plane":
            return (xy - self.origin) / self.unit
        return self._from_degrees(degrees(xy, crs))

    def shapes(self, shapes: gpd.GeoSeries) -> np.ndarray:
        """Polygons or lines on the canvas, one for each given. None is torn at the antimeridian."""
        if self.kind == "plane":
            geometry = np.asarray(shapes.fillna(shapely.Polygon()))
            return shapely.transform(geometry, lambda xy: self.place(xy, None))
        return projected(shapes, self._from_degrees, None if self.kind == "polar" else self.origin[0], 1.0)

    def flat(self, positions: np.ndarray) -> np.ndarray:
        """Positions as the screen spaces them: Mercator stretches latitudes."""
        if self.kind != "mercator":
            return positions
        return np.column_stack([positions[:, 0], np.degrees(np.arcsinh(np.tan(np.radians(positions[:, 1]))))])

    def from_flat(self, flat: np.ndarray) -> np.ndarray:
        """The reverse of `flat`."""
        if self.kind != "mercator":
            return flat
        return np.column_stack([flat[:, 0], np.degrees(np.arctan(np.sinh(np.radians(flat[:, 1]))))])

    def basemap(self, box: np.ndarray) -> gpd.GeoSeries:
        """Coasts, borders and lakes by kind: in full near the box (two corners), and roughly elsewhere."""
        lines = basemap_lines()
        if self.kind == "polar":
            south = min(0.0, self.origin[1])
            lines = lines.clip_by_rect(-180, south, 180, south + 90).set_crs(lines.crs)
        placed = self.shapes(lines)
        span = float((box[1] - box[0]).max())
        window = shapely.box(*(box[0] - span), *(box[1] + span))
        near = _simplified(gpd.GeoSeries(placed, lines.index), window, span / 1000, shapely.intersection)
        far = _simplified(gpd.GeoSeries(placed, lines.index).loc[["coast"]], window, 1.2, shapely.difference)
        return pd.concat([near, far])

    def _from_degrees(self, lonlat: np.ndarray) -> np.ndarray:
        turn, latitude = wrapped(lonlat[:, 0] - self.origin[0]), lonlat[:, 1]
        if self.kind == "polar":
            radius, angle = np.abs(self.origin[1] - latitude), np.radians(turn)
            return np.column_stack([radius * np.sin(angle), -radius * np.cos(angle) * self.origin[1] / 90])
        limit = MERCATOR_LIMIT if self.kind == "mercator" else 90
        return np.column_stack([self.origin[0] + turn, latitude.clip(-limit, limit)])


def _simplified(lines: gpd.GeoSeries, window: shapely.Polygon, tolerance: float, cut: Any) -> gpd.GeoSeries:
    """The lines that `cut` leaves of the window, less details too small to see, which are slow to draw."""
    lines = lines[shapely.length(np.asarray(lines)) > 15 * tolerance].simplify(
        tolerance, preserve_topology=False
    )
    lines = gpd.GeoSeries(cut(np.asarray(lines), window), lines.index)
    return lines[shapely.length(np.asarray(lines)) > 0]
