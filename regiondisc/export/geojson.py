"""GeoJSON to RFC 7946."""

import io
import json

import geopandas as gpd
import numpy as np
import pyarrow as pa
import shapely

from ..ranking import Ranking
from ..space.wgs84 import in_wgs84
from .options import ExportOptions
from .tables import attributes, part_table

_ROWS_AT_ONCE = 20_000
_ENCODE = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=lambda date: date.isoformat()
).encode


def geojson(result: Ranking, options: ExportOptions) -> bytes:
    """The regions, the footprints or the points."""
    return feature_collection(part_table(result, options.part or "regions"))


def feature_collection(table: gpd.GeoDataFrame) -> bytes:
    """A table of simple types in WGS 84. Missing and infinite values are null."""
    shapes = in_wgs84(table.geometry)
    outlines = shapely.to_geojson(shapes)
    outlines[~np.isfinite(shapely.bounds(shapes)).all(axis=1)] = "null"
    properties = attributes(table).replace([np.inf, -np.inf], np.nan)
    file = io.BytesIO()
    file.write(b'{"type":"FeatureCollection","features":[')
    for start in range(0, len(table), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        records = pa.Table.from_pandas(properties.iloc[rows], preserve_index=False).to_pylist()
        features = (
            f'\n{{"type":"Feature","properties":{_ENCODE(record)},"geometry":{outline}}}'
            for record, outline in zip(records, outlines[rows], strict=True)
        )
        file.write((("," if start else "") + ",".join(features)).encode())
    file.write(b"\n]}\n")
    return file.getvalue()
