"""Geometries from WKB, WKT, SpatiaLite's blobs and GeoJSON. GDAL reads what shapely cannot, such as arcs."""

import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import numpy as np
import shapely
from shapely.geometry import shape

Encoding = Literal["WKB", "WKT", "SpatiaLite"]


def shapes_from(cells: Sequence[Any] | np.ndarray, encoding: Encoding) -> np.ndarray:
    """One geometry for each cell, or None where it is unreadable. Arcs become short straight pieces."""
    if encoding != "SpatiaLite":
        try:
            read = shapely.from_wkb if encoding == "WKB" else shapely.from_wkt
            return read(np.asarray(cells, object), on_invalid="ignore")
        except NotImplementedError:
            pass
    return shapely.from_wkb(_by_gdal(cells, encoding), on_invalid="ignore")


def _by_gdal(cells: Sequence[Any] | np.ndarray, encoding: Encoding) -> np.ndarray:
    """Plain WKB, by way of a SQLite table in GDAL's layout, which can hold all three encodings."""
    import pyogrio

    with tempfile.TemporaryDirectory(prefix="regiondisc-") as folder:
        path = Path(folder, "shapes.sqlite")
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(
                f"""CREATE TABLE shapes (id INTEGER PRIMARY KEY, shape BLOB);
                CREATE TABLE geometry_columns AS
                SELECT 'shapes' AS f_table_name, 'shape' AS f_geometry_column,
                  0 AS geometry_type, 2 AS coord_dimension, NULL AS srid, '{encoding}' AS geometry_format"""
            )
            database.executemany("INSERT INTO shapes (shape) VALUES (?)", ((cell,) for cell in cells))
        return pyogrio.raw.read(path, layer="shapes")[2]


def geojson_shapes(geometries: list[Any]) -> np.ndarray:
    """GeoJSON geometries as shapely's, with None for those that are missing or faulty."""
    try:
        if all(geometry["type"] == "Point" for geometry in geometries):
            return shapely.points(
                np.array([geometry["coordinates"] for geometry in geometries], float)[:, :3]
            )
    except (LookupError, TypeError, ValueError):
        pass  # Some are missing, or have another number of dimensions.
    return np.array([_shape(geometry) for geometry in geometries], object)


def _shape(geometry: Any) -> shapely.Geometry | None:
    try:
        return shape(_without_measures(geometry))
    except (AttributeError, LookupError, TypeError, ValueError, shapely.errors.ShapelyError):
        return None


def _without_measures(part: Any) -> Any:
    """A geometry, or a part of one, with at most three numbers a position. A fourth is a measure."""
    if isinstance(part, dict):
        return {key: _without_measures(value) for key, value in part.items()}
    if isinstance(part, list) and part and isinstance(part[0], list | dict):
        return [_without_measures(each) for each in part]
    if isinstance(part, list):
        return part[:2] if part[2:3] == [None] else part[:3]
    return part
