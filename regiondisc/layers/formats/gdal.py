"""The formats that GDAL reads for us: GeoPackage, Shapefile, FlatGeobuf, File Geodatabase, MapInfo, GML, GPX.

GDAL picks its driver by a file's content, and some drivers open whatever file or URL that content names.
So it sees only checked copies, under fixed names, in a folder that holds nothing else.
"""

import re
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from ...errors import InputError
from ..limits import MAX_ROWS, check_rows
from ..parsing.shapes import shapes_from
from ..reading import Raw, Reading
from ..sources import LOG_ENDING, File, is_companion
from .database import connect_sqlite
from .partial import alert_if_partial
from .records import from_arrow
from .tabular.lines import decode

# How each format starts. GDAL's text drivers stop looking at a NUL byte, so they cannot claim a binary file
# that has one this early.
_XML = rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(\w+:)?"
_FORMATS = {
    ".shp": ("Shapefile", rb"\0\0\x27\x0a"),
    ".dbf": ("dBase table", rb"[\x03\x30\x31\x83\x8b\xf5].{0,15}\0"),
    ".gpkg": ("GeoPackage", rb"SQLite format 3\0"),
    ".fgb": ("FlatGeobuf", rb"fgb\x03fgb.{0,4}\0"),
    ".gdb": ("File Geodatabase", rb""),
    ".tab": ("MapInfo table", rb"(?i)\s*!table"),
    ".mif": ("MapInfo interchange file", rb"(?i)\s*version"),
    ".gml": ("GML", _XML + rb"[fF]eatureCollection\b"),
    ".gpx": ("GPX", _XML + rb"gpx\b"),
    ".json": ("Esri JSON", rb"\s*\{"),
}
_REFERS_ELSEWHERE = re.compile(
    rb"OGRVRT|OGRWFS|WFS_Capabilities|gdal_streamed_alg|<!DOCTYPE|^\s*(open\s+table|file\s)|\\IsSeamless",
    re.IGNORECASE | re.MULTILINE,
)
_DAMAGED = (DataLayerError, DataSourceError, IndexError, sqlite3.Error, shapely.errors.ShapelyError)
_NO_LANGUAGE = (b"\0", b"\x57")  # 0x57 means the code page of whichever computer wrote the file.
# The layout that GDAL finds is written beside the copy, so that the file is scanned only once.
_OPEN_OPTIONS = {".gml": {"DOWNLOAD_SCHEMA": "NO", "WRITE_GFS": "YES"}}


def read_gdal(suffix: str, main: File, others: list[File], reading: Reading) -> Raw:
    """Read a layer of `main`, in the format that `suffix` stands for. Its companions are among `others`."""
    with tempfile.TemporaryDirectory(prefix="regiondisc-") as folder:
        path = Path(folder, "layer" + suffix)
        _stage(path, main, others)
        try:
            return _read_layer(path, main, reading)
        except _DAMAGED as error:
            cause = (
                str(error).replace(str(path), main.name).replace(folder, "").partition("; It might help")[0]
            )
            raise InputError(
                f"{main.name!r} cannot be read ({cause}). Export it again from its source."
            ) from error
        except (UnicodeDecodeError, pa.ArrowInvalid) as error:
            raise InputError(
                f"{main.name!r} has text in another encoding. Name it, such as 'cp1252'."
            ) from error


def _stage(path: Path, main: File, others: list[File]) -> None:
    if path.suffix == ".gdb":
        path.mkdir()
        for file in others:
            if file.path.parent in (main.path, main.path.parent) and re.fullmatch(
                r"a[0-9a-f]{8}\.gdb\w+", file.path.name
            ):
                (path / file.path.name).write_bytes(file.read())
        return
    content = main.read()
    title, start = _FORMATS[path.suffix]
    if not re.match(start, content[:65536], re.DOTALL):
        raise InputError(
            f"{main.name!r} is not the {title} that its name says. Export it again from its source."
        )
    if b"\0" not in content[:20] and _REFERS_ELSEWHERE.search(content):
        raise InputError(
            f"{main.name!r} refers to other files, which are not read. Export it as a GeoPackage."
        )
    path.write_bytes(content)
    for file in others:
        if is_companion(file.path, main.path):
            suffix = path.suffix + LOG_ENDING if file.name.lower().endswith(LOG_ENDING) else file.suffix
            path.with_suffix(suffix).write_bytes(file.read())
    lacking = [
        part for part in (".shx", ".dbf") if path.suffix == ".shp" and not path.with_suffix(part).exists()
    ]
    if lacking:
        raise InputError(
            f"The Shapefile {main.name!r} lacks its {' and '.join(lacking)} part. "
            "Give the .shp, .shx, .dbf and .prj files together, or zipped."
        )


def _read_layer(path: Path, main: File, reading: Reading) -> Raw:
    if path.suffix == ".gpkg":
        _check_geopackage(path)
    address = f"ESRIJSON:{path}" if path.suffix == ".json" else str(path)
    layer, title = _choose_layer(address, main, reading)
    meta, table = pyogrio.raw.read_arrow(
        address,
        layer=layer,
        encoding=_dbase_encoding(path, reading),
        max_features=MAX_ROWS + 1,
        return_fids=path.suffix in (".gpkg", ".gdb"),
        **_OPEN_OPTIONS.get(path.suffix, {}),
    )
    table.validate(full=True)
    reading.found(f"Layer {title!r} of a {_FORMATS[path.suffix][0]}.")
    if path.suffix in (".gpkg", ".gdb") and _only_counts_rows(meta["fid_column"], table):
        table = table.drop_columns(meta["fid_column"])
    if path.suffix == ".gml":
        root = re.search(r"FeatureCollection\b[^>]*", main.read()[:65536].decode(errors="replace"))
        alert_if_partial(dict(re.findall(r'(\w+)="([^"]*)"', root[0] if root else "")), len(table), reading)
    column = meta["geometry_name"] or "wkb_geometry"
    if meta["geometry_type"] is None:
        return Raw(from_arrow(table))
    shapes = shapes_from(table[column].to_numpy(), "WKB")
    return Raw(from_arrow(table.drop_columns(column)), shapes, meta["crs"])


def _only_counts_rows(key: str, table: pa.Table) -> bool:
    """Whether a primary key is the row number that GDAL adds to every table, and not the author's own."""
    is_gdals = key.lower() in ("fid", "ogc_fid") and key in table.column_names
    return is_gdals and np.array_equal(table[key].to_numpy(), np.arange(1, len(table) + 1))


def _dbase_encoding(path: Path, reading: Reading) -> str | None:
    """The encoding of a dBase table that has neither a .cpg file nor a language byte to name it."""
    if path.suffix not in (".shp", ".dbf"):
        return None
    content = path.with_suffix(".dbf").read_bytes()
    named = path.with_suffix(".cpg").exists() or content[29:30] not in _NO_LANGUAGE
    if reading.options.encoding is None and not named:
        decode(content[int.from_bytes(content[8:10], "little") :], reading)
    encoding = reading.options.encoding or reading.report.guessed.get("encoding")
    return encoding and encoding.replace("_", "-").upper()


def _choose_layer(address: str, main: File, reading: Reading) -> tuple[str | None, str]:
    if address.endswith((".gpkg", ".gdb", ".gpx")):
        kinds = {name: kind for name, kind in pyogrio.list_layers(address) if name != "layer_styles"}
        spatial = [name for name, kind in kinds.items() if kind]
        default = "waypoints" if address.endswith(".gpx") else spatial[0] if len(spatial) == 1 else None
        layer = title = reading.choose_layer(list(kinds), "layer", default)
    elif address.endswith(".gml") and len(names := _gml_layers(address)) > 1:
        layer = title = reading.choose_layer(names, "layer")
    else:
        layer, title = None, reading.choose_layer([main.path.stem], "layer")
    if not address.endswith(".gml"):
        check_rows(pyogrio.read_info(address, layer=layer)["features"])
    return layer, title


def _gml_layers(address: str) -> list[str]:
    """The feature types. `pyogrio.list_layers` takes no options, and so would download the file's schema."""
    names: list[str] = []
    with suppress(DataLayerError):
        while True:
            names.append(pyogrio.read_info(address, layer=len(names), **_OPEN_OPTIONS[".gml"])["layer_name"])
    return names


def _check_geopackage(path: Path) -> None:
    """GDAL adds table types and functions that open other files. Plain SQLite fails on any that uses them."""
    with closing(connect_sqlite(path)) as connection:
        for (name,) in connection.execute(
            "SELECT name FROM sqlite_master WHERE lower(type) IN ('table', 'view')"
        ):
            quoted = name.replace('"', '""')
            try:
                connection.execute(f'EXPLAIN SELECT * FROM "{quoted}"').fetchall()
            except sqlite3.Error as error:
                raise InputError(
                    f"The GeoPackage's {name!r} is a virtual table or view that could read other files. "
                    "Export the layer to a new GeoPackage."
                ) from error
