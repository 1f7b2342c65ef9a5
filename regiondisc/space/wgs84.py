"""Shapes in WGS 84 longitude and latitude, as GeoJSON and KML demand."""

import geopandas as gpd
import numpy as np
import pyproj
import shapely

from ..errors import InputError
from . import unproject
from .frame import Frame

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


def in_wgs84(shapes: gpd.GeoSeries) -> np.ndarray:
    """Points or polygons within ±180°: cut at the antimeridian, whole at the poles, wound anticlockwise."""
    geometry, crs = np.asarray(shapes.array), shapes.crs
    same = crs.equals(WGS84, ignore_axis_order=True)
    transformer = pyproj.Transformer.from_crs(crs, WGS84, always_xy=True)

    def degrees(xy: np.ndarray) -> np.ndarray:
        lonlat = xy if same else np.column_stack(transformer.transform(*xy.T))
        lonlat[:, 0] -= 360 * np.round(lonlat[:, 0] / 360)
        return lonlat

    if not (shapely.get_dimensions(geometry) == 2).any():
        within = same and not (np.abs(shapely.get_coordinates(geometry)[:, 0]) > 180).any()
        return geometry if within else shapely.transform(geometry, degrees)
    if same:
        placed = [unproject.folded(each, -180) if _beyond(each) else each for each in geometry]
        return shapely.orient_polygons(np.array(placed, object))

    def inside(ring: shapely.LinearRing) -> shapely.Geometry:
        lonlat = degrees(shapely.get_coordinates(ring))
        north = lonlat[np.abs(lonlat[:, 1]).argmax(), 1] > 0
        return unproject.enclosed(lonlat, north, not north, -180)

    def mended(shape: shapely.Geometry, direct: shapely.Geometry) -> shapely.Geometry:
        if not direct.bounds[2] - direct.bounds[0] > 180:
            return unproject.valid(direct)
        return shapely.union_all(
            [
                inside(part.exterior) - shapely.union_all([shapely.Polygon(), *map(inside, part.interiors)])
                for part in shapely.get_parts(shape)
            ]
        )

    geometry = shapely.segmentize(geometry, _steps(geometry, crs, transformer))
    placed = [mended(*pair) for pair in zip(geometry, shapely.transform(geometry, degrees), strict=True)]
    return shapely.orient_polygons(np.array(placed, object))


def _beyond(shape: shapely.Geometry) -> bool:
    return shape.bounds[0] < -180 or shape.bounds[2] > 180


def _steps(shapes: np.ndarray, crs: pyproj.CRS, transformer: pyproj.Transformer) -> np.ndarray | float:
    """How finely to divide edges so that they keep their course. Meridians crowd near a pole."""
    if crs.is_geographic:
        return 1.0
    longest = _LONGEST_STEP / crs.axis_info[0].unit_conversion_factor
    poles = np.column_stack(transformer.transform([0, 0], [90, -90], direction="INVERSE"))
    poles = shapely.points(np.nan_to_num(poles, nan=1e12, posinf=1e12, neginf=1e12))
    from_pole = shapely.distance(shapely.boundary(shapes)[:, None], poles).min(axis=1)
    steps = np.maximum(np.minimum(from_pole / 200, longest), shapely.length(shapes) / 20_000)
    return np.where(steps > 0, steps, longest)
