"""Shapes in WGS 84 longitude and latitude, as GeoJSON and KML demand."""

import functools

import geopandas as gpd
import numpy as np
import pyproj
import shapely

from ..errors import InputError
from .frame import Frame
from .longitudes import all_valid, cut_at_seam, untorn

WGS84 = pyproj.CRS("EPSG:4326")
_LONGEST_STEP = 5000.0  # metres; an edge this long strays under a metre when it changes projection


def on_earth(crs: pyproj.CRS | None) -> bool:
    """Whether coordinates in the CRS have a place on the Earth."""
    frame = Frame(crs)
    return frame.on_ellipsoid and abs(frame.radius / 6.371e6 - 1) < 0.01


def require_earth(crs: pyproj.CRS | None, format_name: str) -> None:
    """Refuse a format that knows only longitude and latitude, for data that has none."""
    if not on_earth(crs):
        has = "has no CRS" if crs is None else f"is in {crs.name!r}, which is not on the Earth"
        raise InputError(
            f"{format_name} holds only longitudes and latitudes, but this data {has}. Name its CRS when you "
            "load it, or choose GeoPackage, Shapefile, CSV or Excel, which keep the coordinates as they are."
        )


def degrees(xy: np.ndarray, crs: pyproj.CRS) -> np.ndarray:
    """Longitudes within ±180° and latitudes. Unlike `Frame.degrees`, this shifts the datum too."""
    lonlat = np.column_stack(_to_wgs84(crs).transform(xy[:, 0], xy[:, 1]))
    beyond = np.isfinite(lonlat[:, 0]) & (np.abs(lonlat[:, 0]) > 180)
    lonlat[beyond, 0] -= 360 * np.round(lonlat[beyond, 0] / 360)
    return lonlat


def in_wgs84(shapes: gpd.GeoSeries) -> np.ndarray:
    """Shapes within ±180°: cut at the antimeridian, whole at the poles, and wound anticlockwise."""
    geometry, crs = np.asarray(shapes.array), shapes.crs
    same, to_degrees = crs.equals(WGS84, ignore_axis_order=True), functools.partial(degrees, crs=crs)
    if not (shapely.get_dimensions(geometry) > 0).any():
        within = same and not (np.abs(shapely.get_coordinates(geometry)[:, 0]) > 180).any()
        return geometry if within else shapely.transform(geometry, to_degrees)
    if same:
        return shapely.orient_polygons(cut_at_seam(geometry, -180))

    def poles_in(ring: shapely.LinearRing) -> tuple[bool, bool]:
        """If the ring goes round a pole at all, it is the nearer one."""
        latitudes = to_degrees(shapely.get_coordinates(ring))[:, 1]
        north = latitudes.max() > -latitudes.min()
        return north, not north

    geometry = shapely.segmentize(geometry, _steps(geometry, crs))
    placed = shapely.transform(geometry, to_degrees)
    left, _, right, _ = shapely.bounds(placed).T
    placed[np.isinf(left) | np.isinf(right)] = shapely.Polygon()  # off the globe
    for each in np.flatnonzero(np.isfinite(left + right) & (right > left + 180)):
        placed[each] = untorn(geometry[each], to_degrees, poles_in, -180)
    return shapely.orient_polygons(all_valid(placed))


@functools.lru_cache(maxsize=32)
def _to_wgs84(crs: pyproj.CRS) -> pyproj.Transformer:
    return pyproj.Transformer.from_crs(crs, WGS84, always_xy=True)


def _steps(shapes: np.ndarray, crs: pyproj.CRS) -> np.ndarray | float:
    """How finely to divide edges so that they keep their course. Meridians crowd near a pole."""
    if crs.is_geographic:
        return 1.0
    longest = _LONGEST_STEP / crs.axis_info[0].unit_conversion_factor
    poles = np.column_stack(_to_wgs84(crs).transform([0, 0], [90, -90], direction="INVERSE"))
    poles = shapely.points(np.nan_to_num(poles, nan=1e12, posinf=1e12, neginf=1e12))
    edges = np.where(shapely.get_dimensions(shapes) == 2, shapely.boundary(shapes), shapes)
    from_pole = shapely.distance(edges[:, None], poles).min(axis=1)
    steps = np.maximum(np.fmin(from_pole / 200, longest), shapely.length(shapes) / 20_000)
    return np.where(steps > 0, steps, longest)
