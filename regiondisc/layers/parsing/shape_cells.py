"""Places held in a single column: WKT, WKB, GeoJSON, or a latitude and a longitude side by side."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd
import shapely

from ...errors import InputError, listing
from ..reading import Places, Reading
from .degrees import parse_angle
from .numerals import is_text, mostly
from .shapes import geojson_shapes, shapes_from
from .systems import crs_of_code

_WKT = re.compile(
    r"^(SRID=\d+;)?\s*(MULTI|CIRCULAR|COMPOUND|CURVE)?(POINT|(LINE)?STRING|POLYGON|CURVE|SURFACE|"
    r"GEOMETRYCOLLECTION)\s*(Z|M|ZM)?\s*(\(|EMPTY)",
    re.IGNORECASE,
)
_HEX_WKB = re.compile(r"^(0[01]|4750)[0-9a-fA-F]{40,}$")
_GEOJSON = re.compile(r"""(?s)^\s*\{.*["'](coordinates|geometries)["']\s*:""")
_HAS_SRID = 0x20000000  # PostGIS sets this bit of a shape's type, and writes the SRID after it.
_BOTH = r"^[(\[]?\s*([^,;]+?[NSns]|[-+]?\d+\.\d+°?)\s*[,; ]\s*([^,;]+?[EWew]|[-+]?\d+\.\d+°?)\s*[)\]]?$"
_BOTH_NAMES = re.compile(r"coord|location|position|gps|lat.*(lon|lng)|lon.*lat|geo_?point", re.IGNORECASE)


def places_in_one_column(table: pd.DataFrame, names: list[str], reading: Reading) -> Places | None:
    """Places from the first column that holds shapes, or a latitude and a longitude in each cell."""
    for name in names:
        cells = table[name]
        if not is_text(cells):
            continue
        if places := _shapes(cells, reading):
            reading.found(f"Shapes are in {name!r}.")
        elif (reading.options.x or _BOTH_NAMES.search(name)) and mostly(cells, _BOTH):
            halves = cells.str.extract(_BOTH).map(parse_angle, na_action="ignore").to_numpy(float)
            lon_first = bool(re.search("lon.*lat", name, re.IGNORECASE))
            places = Places(halves if lon_first else halves[:, ::-1].copy(), degrees=True)
            reading.assume(f"{name!r} was read with the {'longitude' if lon_first else 'latitude'} first.")
        else:
            continue
        reading.settle("x", name)
        places.columns = [name]
        return places
    return None


def _shapes(cells: pd.Series, reading: Reading) -> Places | None:
    """The shapes in a column of WKT, WKB or GeoJSON, if it is one."""
    is_geojson = mostly(cells, _GEOJSON)
    if as_text := mostly(cells, _WKT):
        parts = cells.str.extract(r"(?is)^(?:SRID=(\d+);)?(.*)") if cells.str.contains(";").any() else None
        codes = [] if parts is None else parts[0].dropna().astype(int).unique().tolist()
        shapes = shapes_from((cells if parts is None else parts[1]).to_numpy(object, na_value=None), "WKT")
    elif as_text := is_geojson:
        codes, shapes = [], geojson_shapes([_geometry_in(cell) for cell in cells.tolist()])
    elif mostly(cells, _HEX_WKB):
        blobs, codes, spatialite = zip(*map(unwrapped, cells.fillna("").tolist()), strict=True)
        shapes = shapes_from(blobs, "SpatiaLite" if any(spatialite) else "WKB")
    else:
        return None
    if shapely.is_missing(shapes).all():
        return None
    systems = sorted({code for code in codes if code > 0})
    if len(systems) > 1:
        raise InputError(
            f"The shapes are in several coordinate systems: {listing(systems)}. Transform them to one."
        )
    in_range = bool((np.abs(shapely.total_bounds(shapes)) <= (360, 90, 360, 90)).all())
    fractional = bool((np.nan_to_num(shapely.bounds(shapes[:100])) % 1).any())
    crs = crs_of_code(systems[0], reading) if systems else None
    return Places(shapes=shapes, crs=crs, degrees=as_text and in_range and (fractional or is_geojson))


def _geometry_in(cell: Any) -> Any:
    """The geometry in a cell of GeoJSON, which may be a whole feature, or have Python's quotes."""
    try:
        parsed = json.loads(cell if '"' in cell else cell.replace("'", '"'))
        return parsed.get("geometry", parsed)
    except (AttributeError, TypeError, ValueError):
        return None


def unwrapped(cell: str) -> tuple[bytes | None, int, bool]:
    """A hexadecimal cell's WKB or SpatiaLite blob, its system's number, and whether it is SpatiaLite's."""
    try:
        blob = bytes.fromhex(cell)
    except ValueError:
        return None, 0, False
    if len(blob) < 9:
        return None, 0, False

    def number(at: int, little: int) -> int:
        return int.from_bytes(blob[at : at + 4], "little" if little & 1 else "big", signed=True)

    # SpatiaLite's blobs have a mark after their bounding box, or in the second byte if they are tiny points.
    if (blob[0], blob[-1]) == (0, 0xFE) and (blob[1] in (0x80, 0x81) or blob[38:39] == b"\x7c"):
        return blob, number(2, blob[1]), True
    if blob.startswith(b"GP"):
        envelope = {1: 32, 2: 48, 3: 48, 4: 64}.get(blob[3] >> 1 & 7, 0)
        return blob[8 + envelope :], number(4, blob[3]), False
    if (kind := number(1, blob[0])) & _HAS_SRID:
        plain = (kind & ~_HAS_SRID).to_bytes(4, "little" if blob[0] & 1 else "big", signed=True)
        return blob[:1] + plain + blob[9:], number(5, blob[0]), False
    return blob, 0, False
