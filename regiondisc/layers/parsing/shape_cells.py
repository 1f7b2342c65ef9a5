"""Places held in a single column: WKT, WKB, or a latitude and a longitude side by side."""

import re

import numpy as np
import pandas as pd
import shapely

from ...errors import InputError, listing
from ..reading import Places, Reading
from .degrees import parse_angle
from .numerals import is_text, mostly

_WKT = re.compile(
    r"^(SRID=\d+;)?\s*(MULTI)?(POINT|LINESTRING|POLYGON|GEOMETRYCOLLECTION)\s*(Z|M|ZM)?\s*(\(|EMPTY)",
    re.IGNORECASE,
)
_HEX_WKB = re.compile(r"^(0[01]|4750)[0-9a-fA-F]{40,}$")
_BOTH = r"^[(\[]?\s*([^,;]+?[NSns]|[-+]?\d+\.\d+°?)\s*[,; ]\s*([^,;]+?[EWew]|[-+]?\d+\.\d+°?)\s*[)\]]?$"
_BOTH_NAMES = re.compile(r"coord|location|position|gps|lat.*(lon|lng)|lon.*lat|geo_?point", re.IGNORECASE)


def places_in_one_column(table: pd.DataFrame, names: list[str], reading: Reading) -> Places | None:
    """Places from the first column that holds WKT, WKB, or a latitude and a longitude in each cell."""
    for name in names:
        cells = table[name]
        if not is_text(cells):
            continue
        if (as_text := mostly(cells, _WKT)) or mostly(cells, _HEX_WKB):
            if (places := _shapes(cells, as_text)) is None:
                continue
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


def _shapes(cells: pd.Series, as_text: bool) -> Places | None:
    if as_text:
        codes = (
            cells.str.extract(r"(?i)^SRID=(\d+);")[0].dropna().astype(int).to_numpy()
            if cells.str.contains(";").any()
            else np.array([])
        )
        shapes = shapely.from_wkt(
            cells.str.replace(r"(?i)^SRID=\d+;", "", regex=True).to_numpy(object, na_value=None),
            on_invalid="ignore",
        )
    else:
        unwrapped = [_unwrap(cell) if isinstance(cell, str) else (None, 0) for cell in cells.tolist()]
        shapes = shapely.from_wkb(np.array([wkb for wkb, _ in unwrapped], object), on_invalid="ignore")
        codes = np.maximum(shapely.get_srid(shapes), [code for _, code in unwrapped])
    if shapely.is_missing(shapes).all():
        return None
    systems = np.unique(codes[codes > 0])
    if len(systems) > 1:
        raise InputError(
            f"The shapes are in several coordinate systems: {listing(systems)}. Transform them to one."
        )
    in_range = bool((np.abs(shapely.total_bounds(shapes)) <= (360, 90, 360, 90)).all())
    fractional = bool((np.nan_to_num(shapely.bounds(shapes[:100])) % 1).any())
    return Places(
        shapes=shapes,
        crs=f"EPSG:{systems[0]}" if len(systems) else None,
        degrees=as_text and in_range and fractional,
    )


def _unwrap(cell: str) -> tuple[bytes | None, int]:
    """The WKB and the system's code in hexadecimal WKB, or in a SpatiaLite or GeoPackage blob."""
    try:
        blob = bytes.fromhex(cell)
    except ValueError:
        return None, 0
    if len(blob) > 44 and (blob[0], blob[38], blob[-1]) == (0, 0x7C, 0xFE):
        return blob[1:2] + blob[39:-1], int.from_bytes(blob[2:6], "little" if blob[1] else "big", signed=True)
    if blob.startswith(b"GP") and len(blob) > 8:
        envelope = {1: 32, 2: 48, 3: 48, 4: 64}.get(blob[3] >> 1 & 7, 0)
        return blob[8 + envelope :], int.from_bytes(
            blob[4:8], "little" if blob[3] & 1 else "big", signed=True
        )
    return blob, 0
