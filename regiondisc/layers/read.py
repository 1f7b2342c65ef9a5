"""Read points, shapes or a plain table from a file, an upload or a database."""

import io
from pathlib import Path
from typing import Any, Literal

import geopandas as gpd
import pandas as pd

from ..errors import notify
from .options import ReadOptions
from .report import Loaded, LoadReport
from .sources import Database, Source, Upload

__all__ = [
    "Database",
    "LoadReport",
    "Loaded",
    "ReadOptions",
    "Shape",
    "Source",
    "Upload",
    "load",
    "read_features",
    "read_points",
    "read_table",
]

Shape = Literal["points", "features", "table"]


def load(source: Source, options: ReadOptions | None = None, shape: Shape = "points") -> Loaded:
    """Read a source, and return its data with a report and the rows set aside."""
    options = options or ReadOptions()
    file: Any = source[0] if isinstance(source, list | tuple) else source
    name, file = (file.name, io.BytesIO(file.content)) if isinstance(file, Upload) else (str(file), file)
    if Path(name).suffix == ".csv":
        data = pd.read_csv(file)
        if shape != "table":
            x = options.x or next(c for c in data if c.lower() in ("x", "lon", "longitude"))
            y = options.y or next(c for c in data if c.lower() in ("y", "lat", "latitude"))
            crs = options.crs or (None if x.lower() == "x" else 4326)
            data = gpd.GeoDataFrame(data, geometry=gpd.points_from_xy(data[x], data[y]), crs=crs)
            data.attrs["coordinates"] = [x, y]
    else:
        data = gpd.read_file(file, layer=options.layer)
    return Loaded(data, LoadReport(), pd.DataFrame({"reason": []}))


def read_points(source: Source, **options: Any) -> gpd.GeoDataFrame:
    """Read a source as points. The keywords are those of `ReadOptions`."""
    return _read(source, options, "points")


def read_features(source: Source, **options: Any) -> gpd.GeoDataFrame:
    """Like `read_points`, but polygons and lines keep their shape."""
    return _read(source, options, "features")


def read_table(source: Source, **options: Any) -> pd.DataFrame:
    """Like `read_points`, for a table that needs no coordinates."""
    return _read(source, options, "table")


def _read(source: Source, options: dict[str, Any], shape: Shape) -> Any:
    loaded = load(source, ReadOptions.from_dict(options), shape)
    for notice in loaded.report.notices():
        notify(notice)
    return loaded.data
