"""Pick the file to read among several, and the reader that fits its content."""

import dataclasses
import json
import re
from collections import Counter

from ...errors import InputError, listing
from ..reading import Raw, Reading
from ..sources import COMPANIONS, File, in_memory
from .archive import gunzip, open_zip, zip_members

_BY_GDAL = (".shp", ".gpkg", ".fgb", ".gdb", ".mif", ".gml", ".gpx", ".dbf")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_OTHER_DATA = (
    ".csv",
    ".tsv",
    ".rdb",
    ".tab",
    ".geojson",
    ".geojsonl",
    ".kml",
    ".kmz",
    ".parquet",
    ".geoparquet",
    ".sqlite",
    ".db",
    ".gz",
)
_MAYBE_DATA = (".txt", ".dat", ".xyz", ".asc", ".json", ".zip")
_REFERRING = (
    ".vrt",
    ".gdalg",
    ".gdalg.json",
    ".gti",
    ".qgs",
    ".qgz",
    ".qlr",
    ".lyr",
    ".lyrx",
    ".mxd",
    ".aprx",
)
_FORMATS = "CSV or other text, Excel, GeoPackage, Shapefile, GeoJSON, KML, Parquet or SQLite"
_MOST_NESTING = 2


def read_files(files: list[File], reading: Reading, depth: int = 0) -> Raw:
    """Read one data set from files that came together. Several are told apart as layers, by name."""
    if depth > _MOST_NESTING:
        raise InputError("The archive holds archives within archives. Unpack it, and give the data file.")
    mains = _data_sets(files)
    if len(mains) == 1:
        return _read_file(next(iter(mains.values())), files, reading, depth)
    wanted = reading.options.layer
    inside = [name for name in mains if isinstance(wanted, str) and wanted.startswith(f"{name}/")]
    inner = str(wanted)[len(inside[0]) + 1 :] if inside else None
    name = inside[0] if inside else reading.choose_layer(list(mains), "layer")
    reading.report.layers = []
    try:
        nested = dataclasses.replace(reading, options=reading.options.replace(layer=inner))
        return _read_file(mains[name], files, nested, depth)
    finally:
        parts = reading.report.layers if len(reading.report.layers) > 1 else []
        reading.report.layers = [*mains, *(f"{name}/{part}" for part in parts)]
        reading.report.guessed.pop("layer", None)


def _data_sets(files: list[File]) -> dict[str, File]:
    """The main files by layer name, leaving out companions and read-me files."""
    folders = {str(file.path.parent) for file in files if file.suffix == ".gdbtable"}
    owners = {(file.path.with_suffix(""), part) for file in files for part in COMPANIONS.get(file.suffix, ())}
    files = [file for file in files if (file.path.with_suffix(""), file.suffix) not in owners]
    mains = [
        in_memory(folder if folder.lower().endswith(".gdb") else f"{folder}/data.gdb", b"")
        for folder in sorted(folders)
    ]
    mains += [file for file in files if file.suffix in _BY_GDAL + _WORKBOOKS + _OTHER_DATA]
    if any(file.suffix in (".shx", ".prj", ".cpg") for file in files) and all(
        file.suffix == ".dbf" for file in mains
    ):
        raise InputError(
            "The Shapefile lacks its .shp part. Give the .shp, .shx, .dbf and .prj files together."
        )
    notes = re.compile(r"read_?me|licen[cs]e|metadata|citation", re.IGNORECASE)
    mains += [
        file
        for file in files
        if file.suffix in _MAYBE_DATA
        and not notes.search(file.path.stem)
        and not (mains and file.suffix == ".json")
    ]
    mains = mains or files[:1] * (len(files) == 1)
    if not mains:
        raise InputError(
            f"There is no data file among the files {listing(file.name for file in files)}. Give {_FORMATS}."
        )
    stems = Counter(file.path.stem for file in mains)
    return {file.path.stem if stems[file.path.stem] == 1 else file.name: file for file in mains}


def _read_file(file: File, others: list[File], reading: Reading, depth: int) -> Raw:
    if file.name.lower().endswith(_REFERRING):
        raise _refers_elsewhere(file)
    content = file.read()
    if not content and file.suffix != ".gdb":
        raise InputError(f"{file.name!r} is empty. Export or download it again.")
    file = in_memory(file.name, content)
    if content.startswith(b"SQLite format 3\0"):
        if b"gpkg_contents" in content and not reading.options.query:
            return _by_gdal(".gpkg", file, others, reading)
        from .database import read_sqlite_bytes

        return read_sqlite_bytes(file.name, content, reading)
    if reading.options.query:
        raise InputError(f"A query needs a database, but {file.name!r} is not one. Leave the query out.")
    if file.suffix in _BY_GDAL or (file.suffix == ".tab" and content.lstrip()[:6].lower() == b"!table"):
        return _by_gdal(file.suffix, file, others, reading)
    if content.startswith(b"\x1f\x8b"):
        return read_files([gunzip(file.name, content)], reading, depth + 1)
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        members = zip_members(open_zip(file.name, content))
        if not any(each.name.startswith("xl/") or each.name == "content.xml" for each in members):
            documents = [each for each in members if each.suffix == ".kml" and file.suffix == ".kmz"]
            return read_files(documents if documents else members, reading, depth + 1)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from .spreadsheet import read_spreadsheet

        return read_spreadsheet(file.name, content, reading)
    if content.startswith(b"PAR1"):
        from .parquet import read_parquet

        return read_parquet(file.name, content, reading)
    if content.startswith((b"II*\0", b"MM\0*", b"II+\0")):
        raise InputError(
            f"{file.name!r} is a raster. Load points first, then attach its values under Combine."
        )
    return _read_as_text(file, reading)


def _read_as_text(file: File, reading: Reading) -> Raw:
    from .lines import decode

    text = decode(file.read(), reading)
    start = text[:65536].lstrip()
    if re.search(rb"<OGRVRT|<VRTDataset|<OGRWFS|gdal_streamed_alg", start):
        raise _refers_elsewhere(file)
    if re.match(rb"<[?!]?[a-zA-Z-][^,;\t\n]*?[\s>]", start) and re.search(rb"</\w|/>", text):
        if re.search(rb"<(\w+:)?(kml|Placemark)\b", start):
            from .kml import read_kml

            return read_kml(text, reading)
        if re.match(rb"<\?xml|<!doctype|<html|<table", start, re.IGNORECASE):
            raise InputError(
                f"{file.name!r} is a web page or XML, as a failed download leaves. Give {_FORMATS}."
            )
    if re.match(rb'\x1e?\{\s*["}]|\[\s*[{\]]', start):
        return _read_json(file, text, reading)
    if file.suffix in (".xlsx", ".zip", ".kmz", ".kml", ".parquet", ".geojson", ".sqlite", ".db", ".gz"):
        raise InputError(
            f"{file.name!r} is damaged, or is not what its extension says. Export or download it again."
        )
    from .text import read_text

    return read_text(text, reading)


def _read_json(file: File, text: bytes, reading: Reading) -> Raw:
    from .geojson import parse_json, read_geojson

    document = parse_json(text)
    if isinstance(document, dict) and str(document.get("geometryType")).startswith("esri"):
        kept = {
            key: document[key]
            for key in ("geometryType", "spatialReference", "fields", "features")
            if key in document
        }
        return _by_gdal(".json", in_memory(file.name, json.dumps(kept).encode()), [], reading)
    return read_geojson(document, reading)


def _by_gdal(suffix: str, file: File, others: list[File], reading: Reading) -> Raw:
    from .gdal import read_gdal

    return read_gdal(suffix, file, others, reading)


def _refers_elsewhere(file: File) -> InputError:
    return InputError(
        f"{file.name!r} only refers to other files or addresses, which are not read. Give the data itself."
    )
