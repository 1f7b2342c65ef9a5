"""GeoPackage and zipped Shapefile, in the data's own CRS."""

import io
import tempfile
import warnings
import zipfile
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyogrio
import shapely

from .. import columns
from ..errors import notify
from ..ranking import Ranking
from .about import about_table
from .options import ExportOptions
from .spreadsheets import table_csv
from .tables import attributes, distinct, explanations, point_table, region_table

_NAME_BYTES, _TEXT_BYTES = 10, 254
_GDAL_ROW_NUMBER = "OGC_FID"  # GDAL takes a column of this name for the row number, and drops its values

warnings.filterwarnings("ignore", "'crs' was not provided", module=__name__)  # none on a plane or in GeoJSON


def geopackage(result: Ranking, options: ExportOptions) -> bytes:
    """The layers footprints, regions (convex hulls) and points, then the tables."""
    return packaged(_layers(result) | explanations(result) | {"about": about_table(result, options)})


def packaged(tables: dict[str, pd.DataFrame]) -> bytes:
    """A GeoPackage of tables of simple types, with or without shapes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "regions.gpkg")
        for name, table in tables.items():
            fields = gis_fields(table)
            *_, key, shape = distinct([*fields.columns, "fid", "geom"])
            own = {"FID": key, "GEOMETRY_NAME": shape}
            # Many installed programs warn about the later versions.
            _write(path, name, table, fields, layer_options=own, dataset_options={"VERSION": "1.2"})
        return path.read_bytes()


def shapefiles(result: Ranking, options: ExportOptions) -> bytes:
    """A zip of the Shapefiles footprints, regions and points, with ``fields.csv`` for the full names."""
    file, names = io.BytesIO(), []
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in _layers(result).items():
            fields = attributes(table).drop(columns=[] if name == "points" else "sentence")
            plain = ["".join(c if c.isalnum() else "_" for c in each) for each in fields]
            short = distinct([_GDAL_ROW_NUMBER, *plain], _NAME_BYTES)[1:]
            names.append(pd.DataFrame({"layer": name, "field": short, "column": fields.columns}))
            fields = pd.DataFrame(
                dict(zip(short, (_for_dbf(each) for _, each in fields.items()), strict=True))
            )
            _write(Path(folder, f"{name}.shp"), name, table, fields, layer_options={"ENCODING": "UTF-8"})
            for part in sorted(Path(folder).glob(f"{name}.*")):
                archive.write(part, part.name, compresslevel=1)
        archive.writestr("fields.csv", table_csv(pd.concat(names)))
        archive.writestr("about.csv", table_csv(about_table(result, options)))
    return file.getvalue()


def _layers(result: Ranking) -> dict[str, gpd.GeoDataFrame]:
    regions = region_table(result)
    footprints = regions.set_geometry(result.footprints.array)
    return {"footprints": footprints, "regions": regions, "points": point_table(result)}


def gis_fields(table: pd.DataFrame) -> pd.DataFrame:
    """The table without its shapes, under names that GDAL keeps apart."""
    fields = attributes(table)
    names = distinct([_GDAL_ROW_NUMBER, *fields.columns])[1:]
    for old, new in zip(fields.columns, names, strict=True):
        if old != new:
            notify(f"Column {old!r} is exported as {new!r}, since its name is taken, in upper or lower case.")
    return fields.set_axis(names, axis=1)


def write_layer(
    file: Path | io.BytesIO, layer: str, fields: pd.DataFrame, shapes: np.ndarray | None, **options: Any
) -> None:
    """Write the fields, with the shapes if there are any. The options are those of `pyogrio.write_arrow`."""
    content = pa.Table.from_pandas(fields, preserve_index=False).replace_schema_metadata()
    if shapes is not None:
        name = distinct([*fields.columns, "geometry"])[-1]
        content = content.append_column(name, pa.array(shapely.to_wkb(shapes), pa.binary()))
        options = {"geometry_name": name, "geometry_type": "Unknown"} | options
    pyogrio.write_arrow(content, file, layer, **options)


def _write(path: Path, layer: str, table: pd.DataFrame, fields: pd.DataFrame, **options: Any) -> None:
    """Write a layer in the table's CRS, with one type of shape throughout."""
    shapes = None
    if isinstance(table, gpd.GeoDataFrame):
        shapes = np.array(table.geometry.array, copy=True)
        shapes[shapely.is_empty(shapes)] = None
        if layer == "points":
            kind = "Point Z" if shapely.has_z(shapes).any() else "Point"
        else:
            kind, (parts, owner) = "MultiPolygon", shapely.get_parts(shapes, return_index=True)
            if len(parts):
                shapely.multipolygons(parts, indices=owner, out=shapes)
        options |= {"geometry_type": kind, "crs": table.crs and table.crs.to_wkt()}
    write_layer(path, layer, fields, shapes, **options)


def _for_dbf(values: pd.Series) -> pd.Series:
    """A column as dBase can hold it: times, and numbers that its fixed point would spoil, go as text."""
    kind = columns.kind(values)
    if kind == "number":
        values = values.replace([np.inf, -np.inf], np.nan)
        size = values.astype(float).abs()
        if not (size.between(0, 1e-9, "neither") | (size >= 1e15)).any():
            return values
    elif kind == "boolean":
        return values.astype("Int16")
    texts = values.astype("str")
    long = texts.str.len() > _TEXT_BYTES / 4
    cut = texts[long].map(lambda text: text.encode()[:_TEXT_BYTES].decode(errors="ignore"))
    if count := int((cut != texts[long]).sum()):
        notify(f"A Shapefile cuts {count:,} texts of {values.name!r} at {_TEXT_BYTES} bytes. Try GeoPackage.")
    return texts.mask(long, cut)
