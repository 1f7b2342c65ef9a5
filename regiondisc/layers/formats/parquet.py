"""Parquet and GeoParquet."""

import io
import json

import geopandas
import pyarrow as pa
import pyarrow.parquet
from pyproj.exceptions import CRSError

from ...errors import InputError
from ..limits import check_rows, check_unpacked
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
