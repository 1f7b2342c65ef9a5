"""GeoJSON to RFC 7946."""

import io

import geopandas as gpd
import numpy as np
import shapely

from ..ranking import Ranking
from ..space.wgs84 import in_wgs84
from .gis import gis_fields, write_layer
from .marks import marked
from .options import ExportOptions
from .tables import part_table

# GDAL's own RFC7946 option is not used: it rounds coordinates to a centimetre, and `in_wgs84` has already
# cut and wound the shapes. With no CRS and no name, GDAL writes only what the RFC defines.
_OPTIONS = {"WRITE_NAME": "NO", "AUTODETECT_JSON_STRINGS": "NO"}


def geojson(result: Ranking, options: ExportOptions) -> bytes:
    """The footprints, the hulls or the points."""
    return feature_collection(part_table(result, options.part or "footprints"))


def feature_collection(table: gpd.GeoDataFrame) -> bytes:
    """A table of simple types in WGS 84. Missing and infinite values are null."""
    shapes = in_wgs84(table.geometry).copy()
    shapes[~np.isfinite(shapely.bounds(shapes)).all(axis=1)] = None
    fields, file = gis_fields(table).replace([np.inf, -np.inf], np.nan), io.BytesIO()
    write_layer(file, "features", fields, shapes, driver="GeoJSON", layer_options=_OPTIONS)
    return marked(file.getvalue(), "geojson")
