"""The flat surface that a layer is drawn on, and how points and shapes get there."""

import functools
from dataclasses import dataclass
from typing import Any, Literal

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely

from ...space.wgs84 import on_earth
from ..basemap import basemap_lines

MERCATOR_LIMIT = 85.05
PLANE_SPAN = 100.0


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
        if not on_earth(crs):
            low, high = xy.min(axis=0), xy.max(axis=0)
            x, y = (low + high) / 2
            return cls("plane", (float(x), float(y)), float((high - low).max()) / PLANE_SPAN or 1.0)
        longitude, latitude = _degrees(xy[:: max(1, len(xy) // 50_000)], crs).T
        middle, span = _middle_longitude(longitude)
        too_far = np.mean(np.abs(latitude) > MERCATOR_LIMIT) > 0.005
        pole = float(np.copysign(90, latitude.mean()))
        reach = np.abs(pole - latitude).max()
        if (too_far and reach < 90) or (span > 180 and reach < 40):
            return cls("polar", (middle if span < 180 else 0.0, pole))
        return cls("world" if too_far else "mercator", (middle, 0.0))

    def place(self, xy: np.ndarray, crs: pyproj.CRS | None) -> np.ndarray:
        """Coordinates in `crs` as positions on the canvas."""
        if self.kind == "plane":
            return (xy - self.origin) / self.unit
        longitude, latitude = _degrees(xy, crs).T
        turn = (longitude - self.origin[0] + 180) % 360 - 180
        if self.kind == "polar":
            radius, angle = np.abs(self.origin[1] - latitude), np.radians(turn)
            return np.column_stack([radius * np.sin(angle), -radius * np.cos(angle) * self.origin[1] / 90])
        limit = MERCATOR_LIMIT if self.kind == "mercator" else 90
        return np.column_stack([self.origin[0] + turn, latitude.clip(-limit, limit)])

    def shapes(self, shapes: gpd.GeoSeries) -> np.ndarray:
        """Polygons or lines on the canvas, one for each given. None is torn at the antimeridian."""
        geometry = np.asarray(shapes.fillna(shapely.Polygon()))
        if self.kind != "plane":
            step = (
                1.0 if shapes.crs.is_geographic else 50_000 / shapes.crs.axis_info[0].unit_conversion_factor
            )
            geometry = shapely.segmentize(geometry, step)
        placed = shapely.transform(geometry, lambda xy: self.place(xy, shapes.crs))
        if self.kind in ("mercator", "world"):
            west, _, east, _ = shapely.bounds(placed).T
            placed[east - west > 180] = [self._unwrapped(each) for each in placed[east - west > 180]]
        if self.kind != "plane" and shapes.crs.is_geographic:
            west, _, east, _ = shapely.bounds(geometry).T
            cut = (east - west > 359.99) & (shapely.get_dimensions(geometry) == 2)
            whole = shapely.make_valid(placed[cut], method="structure")
            placed[cut] = shapely.buffer(whole, 1e-9, join_style="bevel")  # or the cut shows as a line
        return placed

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

    def _unwrapped(self, shape: shapely.Geometry) -> shapely.Geometry:
        def unwrap(ring: shapely.Geometry) -> np.ndarray:
            longitude, latitude = shapely.get_coordinates(ring).T
            longitude = np.unwrap(longitude, period=360)
            longitude -= 360 * np.round((longitude.mean() - self.origin[0]) / 360)
            return np.column_stack([longitude, latitude])

        parts = shapely.get_parts(shape)
        rings = shapely.get_rings(parts) if shapely.get_dimensions(shape) == 2 else parts
        return shapely.transform(shape, lambda _: np.concatenate([unwrap(ring) for ring in rings]))


def _simplified(lines: gpd.GeoSeries, window: shapely.Polygon, tolerance: float, cut: Any) -> gpd.GeoSeries:
    """Software WebGL pays for each segment, so none is kept that would not be seen."""
    lines = lines[shapely.length(np.asarray(lines)) > 15 * tolerance].simplify(
        tolerance, preserve_topology=False
    )
    lines = gpd.GeoSeries(cut(np.asarray(lines), window), lines.index)
    return lines[shapely.length(np.asarray(lines)) > 0]


def _degrees(xy: np.ndarray, crs: pyproj.CRS | None) -> np.ndarray:
    return np.column_stack(_to_wgs84(crs).transform(xy[:, 0], xy[:, 1]))


@functools.lru_cache(maxsize=32)
def _to_wgs84(crs: pyproj.CRS) -> pyproj.Transformer:
    """Unlike `Frame.degrees`, this shifts the datum too, to that of the basemap."""
    return pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True)


def _middle_longitude(longitude: np.ndarray) -> tuple[float, float]:
    """The middle and the width of the shortest arc that holds all longitudes."""
    ordered = np.sort(longitude % 360)
    gaps = np.diff(ordered, append=ordered[0] + 360)
    widest = gaps.argmax()
    return float((ordered[widest] + gaps[widest] / 2) % 360 - 180), float(360 - gaps[widest])
