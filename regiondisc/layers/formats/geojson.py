"""GeoJSON, one feature a line or whole, and JSON lists of records. GDAL would follow a ``crs`` link."""

import json
import re
from typing import Any

from ...errors import InputError
from ..limits import check_rows
from ..parsing.shapes import geojson_shapes
from ..reading import Raw, Reading
from .records import from_dicts


def parse_json(text: bytes) -> Any:
    """A JSON document, or a list of them if there is one a line."""
    try:
        return json.loads(text.lstrip(b"\x1e"))
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            lines = [line for line in text.replace(b"\x1e", b"").splitlines() if line.strip()]
            return parse_json(b"[" + b",".join(lines) + b"]")
        raise InputError(
            f"The JSON breaks off or is faulty at line {error.lineno}. Export it again."
        ) from error


def read_geojson(document: Any, reading: Reading) -> Raw:
    """Read features, or records whose fields hold the coordinates."""
    items = document.get("features", [document]) if isinstance(document, dict) else document
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError("The JSON is neither GeoJSON nor a list of records. Export it as GeoJSON or CSV.")
    check_rows(len(items))
    if items and "coordinates" in items[0] and "type" in items[0]:
        items = [{"geometry": item} for item in items]
    if not any(isinstance(item.get("geometry"), dict) or item.get("type") == "Feature" for item in items):
        reading.found("A JSON list of records.")
        return Raw(from_dicts(items))
    reading.found("GeoJSON.")
    table = from_dicts([_properties(item) for item in items])
    return Raw(table, geojson_shapes([item.get("geometry") for item in items]), _crs(document, reading))


def _properties(feature: dict[str, Any]) -> dict[str, Any]:
    properties = feature.get("properties")
    properties = properties if isinstance(properties, dict) else {}
    return {"id": feature["id"], **properties} if "id" in feature else properties


def _crs(document: Any, reading: Reading) -> str | None:
    declared = json.dumps(document.get("crs") if isinstance(document, dict) else None)
    if declared == "null" or "CRS84" in declared:
        return "EPSG:4326"
    if code := re.search(r"(EPSG|ESRI).*?[:/ ](\d{4,6})\b", declared, re.IGNORECASE):
        return f"{code[1].upper()}:{code[2]}"
    reading.assume(
        "The file names its coordinate system by a link or an unknown name. Links are not followed."
    )
    return None
