"""Bring layers with different coordinate systems into one, minding the antimeridian."""

from typing import Any

import numpy as np
import pandas as pd
import pyproj
import shapely
from scipy.spatial import cKDTree

from ...errors import InputError
from ...space.areas.antimeridian import WIDEST_EDGE, unwrapped
from ...space.areas.deferred import deferred_xy
from ...space.areas.shapes import centres
from ...space.areas.support import are_polygons
from ...space.frame import Frame

CROSSING_NOTICE = "Edges that span over 270° of longitude were taken to cross the 180th meridian."


def frame_of(layer: pd.DataFrame) -> Frame:
    """The ellipsoid or plane of a layer's coordinate system."""
    return Frame(layer.crs)


def coordinates(points: pd.DataFrame) -> np.ndarray:
    """Each point's x and y, both NaN for a row without a location. Polygons give their centres."""
    if (xy := deferred_xy(points)) is not None:
        return xy.copy()
    shapes = np.asarray(points.geometry.array)
    if are_polygons(shapes):
        return centres(shapes, frame_of(points))
    xy, rows = shapely.get_coordinates(shapes, return_index=True)
    placed, finite = np.full((len(points), 2), np.nan), np.isfinite(xy).all(axis=1)
    placed[rows[finite]] = xy[finite]
    return placed


def moved(xy: np.ndarray, source: Any, target: Any) -> np.ndarray:
    """Coordinates in another CRS: NaN for places that it cannot show."""
    if source == target:
        return xy
    if not (Frame(source).on_ellipsoid and Frame(target).on_ellipsoid):
        raise InputError(
            "One layer has a coordinate system and the other is a plain plane, so they cannot be laid over "
            "each other. Name the missing coordinate system where that layer is read."
        )
    try:
        transformer = pyproj.Transformer.from_crs(source, target, always_xy=True)
    except pyproj.exceptions.ProjError:
        raise InputError(
            f"There is no way from {source.name!r} to {target.name!r}. Check both coordinate systems."
        ) from None
    xy = np.column_stack(transformer.transform(xy[:, 0], xy[:, 1]))
    return np.where(np.isfinite(xy), xy, np.nan)


def simple_parts(features: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The features' single points, lines and polygons, the row of each, and what was assumed about them.

    Longitudes are unwrapped (179, 181) where a part jumps across the antimeridian (179, -179).
    """
    parts, rows = np.asarray(features.geometry.array), np.arange(len(features))
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts, whole = shapely.get_parts(parts, return_index=True)
        rows = rows[whole]
    drawn = shapely.get_num_coordinates(parts) > 0
    parts, rows = parts[drawn], rows[drawn]
    if not drawn.any():
        raise InputError("No row of the other layer has a shape. Choose a layer with locations.")
    crossing = 0
    if features.crs is not None and features.crs.is_geographic:
        west, _, east, _ = shapely.bounds(parts).T
        for part in np.flatnonzero(east - west > WIDEST_EDGE):
            whole = unwrapped(parts[part])
            crossing += not whole.equals_exact(parts[part], 0)
            parts[part] = whole
    return parts, rows, [CROSSING_NOTICE] if crossing else []


def containing(xy: np.ndarray, crs: Any, parts: np.ndarray, parts_crs: Any) -> tuple[np.ndarray, np.ndarray]:
    """The pairs (point, part) in which the part is a polygon that holds the point, its edge included."""
    polygons = np.flatnonzero(shapely.get_type_id(parts) == shapely.GeometryType.POLYGON)
    if len(polygons) == 0:
        return polygons, polygons
    xy = moved(xy, crs, parts_crs)
    shapes = parts[polygons]
    if parts_crs is not None and parts_crs.is_geographic:
        xy = np.column_stack([wrapped(xy[:, 0], -180), xy[:, 1]])
        shapes, polygons = _with_shifted_copies(shapes, polygons)
    located = np.flatnonzero(~np.isnan(xy).any(axis=1))
    located, order = located[near_together(xy[located])], near_together(shapely.bounds(shapes)[:, :2])
    shape, point = shapely.STRtree(shapely.points(xy[located])).query(shapes[order], predicate="intersects")
    return located[point], polygons[order[shape]]


def near_together(places: np.ndarray) -> np.ndarray:
    """An order in which neighbours follow each other, and so find a tree's nodes in the processor's cache."""
    return cKDTree(np.nan_to_num(places), leafsize=256, balanced_tree=False, compact_nodes=False).indices


def wrapped(longitudes: np.ndarray, west: float) -> np.ndarray:
    """The same longitudes in the 360° that start at `west`. Those already there are untouched."""
    return longitudes - 360 * np.floor((longitudes - west) / 360)


def _with_shifted_copies(shapes: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Add a copy, 360° away, of each shape that reaches the antimeridian."""
    west, _, east, _ = shapely.bounds(shapes).T
    forward = shapely.transform(shapes[west < -180], lambda xy: xy + (360, 0))
    back = shapely.transform(shapes[east >= 180], lambda xy: xy - (360, 0))
    return np.hstack([shapes, forward, back]), np.hstack(
        [numbers, numbers[west < -180], numbers[east >= 180]]
    )
