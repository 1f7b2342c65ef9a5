"""KML. Only the placemarks in the file itself are read: no link is followed."""

import html
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from ...errors import InputError
from ..limits import check_rows
from ..reading import Raw, Reading
from .records import from_dicts
from .xml_records import parse_xml

ALL_FOLDERS = "All folders"
_TABLE_ROW = re.compile(r"<t[dh][^>]*>([^<]+)</t[dh]>\s*<td[^>]*>([^<]*)</td>\s*</tr>", re.IGNORECASE)


def read_kml(content: bytes, reading: Reading) -> Raw:
    """Read the placemarks of all folders, or of the folder chosen as the layer."""
    root = parse_xml(content, "KML file")
    linked = root.find(".//NetworkLink") is not None
    placemarks = list(_placemarks(root))
    if not placemarks:
        cause = "only links to other files, which are not followed" if linked else "no placemarks"
        raise InputError(f"The KML file holds {cause}. In Google Earth, save the places themselves.")
    check_rows(len(placemarks))
    reading.found("KML." + " Its links to other files were not followed." * linked)
    folders = list(dict.fromkeys(folder for folder, _ in placemarks if folder))
    chosen = reading.choose_layer([ALL_FOLDERS, *folders], "folder", ALL_FOLDERS)
    placemarks = [(folder, mark) for folder, mark in placemarks if chosen in (ALL_FOLDERS, folder)]
    several = len({folder for folder, _ in placemarks}) > 1
    records = [({"folder": folder} if several else {}) | _fields(mark) for folder, mark in placemarks]
    return Raw(from_dicts(records), np.array([_shape(mark) for _, mark in placemarks], object), "EPSG:4326")


def _placemarks(parent: Element, folder: str = "") -> Iterator[tuple[str, Element]]:
    for child in parent:
        if child.tag == "Placemark":
            yield folder, child
        elif child.tag in ("Document", "Folder"):
            yield from _placemarks(child, child.findtext("name", folder).strip())


def _fields(mark: Element) -> dict[str, Any]:
    description = mark.findtext("description")
    tabled = {
        html.unescape(name): html.unescape(value) for name, value in _TABLE_ROW.findall(description or "")
    }
    fields = {"name": mark.findtext("name"), "description": None if tabled else description}
    fields |= {"time": mark.findtext("TimeStamp/when")} | tabled
    fields |= {data.get("name", ""): data.findtext("value") for data in mark.iter("Data")}
    fields |= {data.get("name", ""): data.text for data in mark.iter("SimpleData")}
    return {name: value for name, value in fields.items() if value}


def _shape(mark: Element) -> shapely.Geometry | None:
    try:
        parts = [shapely.Polygon(*_rings(polygon)) for polygon in mark.iter("Polygon")]
        parts = parts or [shapely.LineString(_vertices(line)) for line in mark.iter("LineString")]
        parts = parts or [shapely.Point(_vertices(point)[0]) for point in mark.iter("Point")]
    except (IndexError, ValueError, shapely.errors.ShapelyError):
        return None
    if len(parts) < 2:
        return parts[0] if parts else None
    return getattr(shapely, f"Multi{parts[0].geom_type}")(parts)


def _rings(polygon: Element) -> tuple[list, list]:
    outer, *holes = (
        _vertices(ring) for side in ("outer", "inner") for ring in polygon.findall(f"{side}BoundaryIs/*")
    )
    return outer, holes


def _vertices(element: Element) -> list[list[float]]:
    tuples = re.sub(r"\s*,\s*", ",", element.findtext("coordinates", "")).split()
    return [[*map(float, each.split(",")), 0.0][:3] for each in tuples]
