"""Tell the formats that are text apart: XML, JSON and tables."""

import json
import re

from ...errors import InputError
from ..options import ReadOptions
from ..reading import Raw, Reading
from ..sources import File, in_memory
from .other_files import FORMATS, refers_elsewhere
from .partial import alert_if_partial
from .xml_records import read_xml

_NOT_TABLES = (".xlsx", ".zip", ".kmz", ".kml", ".parquet", ".geojson", ".sqlite", ".db", ".gz", ".nc")


def read_as_text(file: File, reading: Reading) -> Raw:
    """Decode a file, and read it as what its first characters show it to be."""
    from .tabular.lines import decode

    text = decode(file.read(), reading, _declared_encoding(file.read()))
    start = text[:65536].lstrip()
    if re.search(rb"<OGRVRT|<VRTDataset|<OGRWFS|gdal_streamed_alg", start):
        raise refers_elsewhere(file.name)
    if re.match(rb"(?i)<\?xml|<!doctype|<!--|<[a-z][\w:]*(\s+[\w:]+=[^>]*)?>\s*<", start):
        return _read_markup(file, text, reading)
    if re.match(rb'\x1e?\{\s*["}]|\[\s*[{\]]', start):
        return _read_json(file, text, reading)
    if file.suffix in _NOT_TABLES:
        raise InputError(
            f"{file.name!r} is damaged, or is not what its extension says. Export or download it again."
        )
    from .tabular.text import read_text

    return read_text(text, reading)


def _declared_encoding(content: bytes) -> str | None:
    """The encoding that an XML file names, unless it is Unicode, which needs no naming."""
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']((?!(?i:utf))[\w-]+)""", content[:200])
    # Files that say Latin-1 are written in Windows-1252, which adds the euro sign and curly quotes to it.
    name = declared and ReadOptions(encoding=declared[1].decode()).encoding
    return "cp1252" if name in ("iso8859_1", "ascii") else name or None


def _read_markup(file: File, text: bytes, reading: Reading) -> Raw:
    start = text[:65536]
    if re.search(rb"<(\w+:)?(kml|Placemark)\b", start):
        from .kml import read_kml

        return read_kml(text, reading)
    for suffix, root in ((".gml", rb"<(\w+:)?FeatureCollection\b"), (".gpx", rb"<gpx\b")):
        if re.search(root, start):
            return by_gdal(suffix, file, [], reading)
    if re.search(rb"(?i)<!doctype html|<html|<table|<(\w+:)?(\w*ExceptionReport|Error)\b", start):
        raise InputError(f"{file.name!r} is a web page, as a failed download leaves. Give {FORMATS}.")
    if (raw := read_xml(text, reading)) is None:
        raise InputError(f"{file.name!r} is XML that lists nothing with coordinates. Give {FORMATS}.")
    return raw


def _read_json(file: File, text: bytes, reading: Reading) -> Raw:
    from .geojson import parse_json, read_geojson

    document = parse_json(text)
    if isinstance(document, dict) and isinstance(document.get("features"), list):
        alert_if_partial(document, len(document["features"]), reading)
    if isinstance(document, dict) and str(document.get("geometryType")).startswith("esri"):
        kept = {
            key: document[key]
            for key in ("geometryType", "spatialReference", "fields", "features")
            if key in document
        }
        return by_gdal(".json", in_memory(file.name, json.dumps(kept).encode()), [], reading)
    return read_geojson(document, reading)


def by_gdal(suffix: str, file: File, others: list[File], reading: Reading) -> Raw:
    """Read through GDAL, which takes long to import and so is imported only now."""
    from .gdal import read_gdal

    return read_gdal(suffix, file, others, reading)
