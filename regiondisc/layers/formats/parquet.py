"""Parquet and GeoParquet."""

import io
import json

import geopandas
import pyarrow as pa
import pyarrow.parquet
from pyproj.exceptions import CRSError

from ...errors import InputError
from ..limits import check_rows, check_unpacked
from ..options import names_a_file
from ..parsing.shapes import shapes_from
from ..reading import Raw, Reading
from .records import from_arrow


def read_parquet(name: str, content: bytes, reading: Reading) -> Raw:
    """Read a Parquet file, with its shapes and coordinate system if it is GeoParquet."""
    try:
        return _read(name, content, reading)
    except InputError:
        raise
    except (pa.ArrowException, CRSError, KeyError, OSError, ValueError) as error:
        raise InputError(f"{name!r} is damaged or cut short. Write or download it again.") from error


def _read(name: str, content: bytes, reading: Reading) -> Raw:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
    groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
    check_rows(file.metadata.num_rows)
    check_unpacked(name, sum(group.total_byte_size for group in groups))
    table = file.read()
    table.validate(full=True)
    metadata = table.schema.metadata or {}
    table = table.select([each for each in table.column_names if not each.startswith("__index_level_")])
    units = json.loads(metadata.get(b"PANDAS_ATTRS", b"{}")).get("units", {})
    if b"geo" not in metadata and (native := _native_geometry(file)):
        reading.found("Parquet, with a geometry column.")
        column, crs = native
        blobs = table[column].to_numpy()
        return Raw(from_arrow(table.drop_columns(column)), shapes_from(blobs, "WKB"), crs, units)
    if b"geo" not in metadata:
        reading.found("Parquet.")
        return Raw(from_arrow(table), units=units)
    reading.found("GeoParquet.")
    geo = json.loads(metadata[b"geo"])
    shapes = geopandas.read_parquet(io.BytesIO(content), columns=[geo["primary_column"]]).geometry
    boxes = [each["covering"]["bbox"]["xmin"][0] for each in geo["columns"].values() if "covering" in each]
    return Raw(
        from_arrow(table.drop_columns([*geo["columns"], *boxes])), shapes.to_numpy(), shapes.crs, units
    )


def _native_geometry(file: pyarrow.parquet.ParquetFile) -> tuple[str, str | None] | None:
    """The first column of Parquet's own GEOMETRY or GEOGRAPHY type, and its coordinate system."""
    for column in map(file.schema.column, range(len(file.schema))):
        kind = json.loads(column.logical_type.to_json())
        if kind.get("Type") in ("Geometry", "Geography"):
            crs = kind.get("crs") or "EPSG:4326"  # The format's default is longitude and latitude.
            crs = crs if isinstance(crs, str) else json.dumps(crs)
            if crs.startswith("projjson:"):
                crs = (file.metadata.metadata or {}).get(crs.removeprefix("projjson:").encode(), b"").decode()
            return column.name, None if names_a_file(crs) else crs.replace("srid:", "EPSG:")
    return None
