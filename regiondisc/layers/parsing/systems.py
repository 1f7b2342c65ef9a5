"""Coordinate systems that a table names in its own columns, and where a system puts coordinates."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pyproj import CRS, Transformer
from pyproj.crs import ProjectedCRS
from pyproj.crs.coordinate_operation import UTMConversion
from pyproj.exceptions import CRSError, ProjError

from ...core.bookkeeping import words
from ...errors import listing
from ..reading import Places, Reading
from .numerals import is_text

WGS84 = "EPSG:4326"
_DATUMS = {
    "WGS(19)?84": 4326,
    "NAD(19)?27": 4267,
    "NAD(19)?83": 4269,
    "(GDA|MGA)2020": 7844,
    "GDA(19)?94|MGA": 4283,
    "A(GD|MG)66": 4202,
    "A(GD|MG)84": 4203,
    "ED(19)?50": 4230,
    "ETRS(19)?89": 4258,
    "PSAD(19)?56": 4248,
    "SAD(19)?69": 4618,
    "SIRGAS": 4674,
    "NZGD2000": 4167,
    "ARC1960": 4210,
}


def usable_crs(crs: object) -> CRS | None:
    """The system, if it is known and is that of a map."""
    try:
        parsed = CRS.from_user_input(crs) if crs else None
    except CRSError:
        return None
    placed = (
        parsed and (parsed.is_geographic or parsed.is_projected) and not parsed.name.startswith("Undefined")
    )
    return parsed if placed else None


def crs_of_code(code: int, reading: Reading) -> CRS | None:
    """The system that a bare number stands for: in the source's own list, or else in EPSG's or Esri's."""
    candidates = (reading.declared.systems.get(code), f"EPSG:{code}", f"ESRI:{code}")
    return next(filter(None, map(usable_crs, candidates)), None)


def named_datum(text: str) -> str | None:
    """The geographic system of the datum that a text names.

    >>> named_datum("UTM zone 11, NAD 27"), named_datum("2020-01-31")
    ('EPSG:4267', None)
    """
    compact = re.sub(r"[\W_]", "", text.upper())
    return next((f"EPSG:{code}" for name, code in _DATUMS.items() if re.search(name, compact)), None)


def datums_in_columns(table: pd.DataFrame) -> list[str]:
    """The datums that the table's datum columns name, the commonest first."""
    counts = pd.Series(dtype=int)
    for name, cells in table.items():
        if is_text(cells) and re.search("datum", name, re.IGNORECASE):
            counts = pd.concat([counts, cells.value_counts().head(20).rename(named_datum)])
    return counts.groupby(level=0).sum().sort_values(ascending=False, kind="stable").index.tolist()


def crs_in_columns(table: pd.DataFrame, places: Places, reading: Reading) -> CRS | None:
    """The one system that a column of codes or, for degrees, of datums gives to all rows."""
    if (codes := code_column(table)) is not None and codes.nunique() == 1:
        crs = crs_of_code(int(codes.dropna().iloc[0]), reading)
        if crs and (crs.is_geographic or not places.degrees):
            return crs
    datums = datums_in_columns(table) if places.degrees else []
    if len(datums) > 1:
        names = listing(CRS(datum).name for datum in datums)
        reading.assume(f"The rows name several datums ({names}). Some may lie a few hundred metres off.")
    return CRS(datums[0]) if len(datums) == 1 else None


def code_column(table: pd.DataFrame) -> pd.Series | None:
    """Each row's EPSG code, from a column that is named for it."""
    for name in table.columns:
        if {*words(name)} & {"epsg", "srid", "crs"}:
            rows, distinct = table[name].factorize()
            codes = distinct.astype("str").str.extract(r"(?i)^\s*(?:epsg:? ?)?(\d{4,6})(?:\.0)?\s*$")[0]
            if len(codes) and codes.notna().all():
                return pd.Series(np.append(codes.astype(float), np.nan)[rows], name=name)
    return None


def utm_crs(zone: int, south: bool, datum: str | CRS = WGS84) -> CRS:
    """A UTM zone on a datum, by its EPSG code if it has one."""
    geographic = CRS(datum)
    if geographic.equals(WGS84):
        return CRS((32700 if south else 32600) + zone)
    name = f"{geographic.name} / UTM zone {zone}{'NS'[south]}"
    crs = ProjectedCRS(UTMConversion(str(zone), "NS"[south]), name, geodetic_crs=geographic)
    return CRS(crs.to_epsg() or crs.to_wkt())


def to_degrees(xy: np.ndarray, rows: np.ndarray, systems: list[CRS], target: CRS) -> np.ndarray:
    """Longitudes and latitudes in `target`, of points that `rows` assigns each to one of the `systems`."""
    lonlat = np.empty_like(xy)
    for number, crs in enumerate(systems):
        move = Transformer.from_crs(crs, target, always_xy=True).transform
        lonlat[rows == number] = np.column_stack(move(*xy[rows == number].T))
    return lonlat


def landing(xy: np.ndarray, crs: CRS) -> np.ndarray:
    """Roughly where a system puts coordinates, in degrees from Greenwich; NaN if that is off the globe."""
    base = crs.geodetic_crs
    assert base is not None and base.prime_meridian is not None
    meridian = base.prime_meridian
    try:
        x, y = Transformer.from_crs(crs, base, always_xy=True).transform(*xy.T) if crs.is_projected else xy.T
    except ProjError:
        return np.full_like(xy, np.nan)
    lonlat = np.degrees(np.column_stack([x, y]) * base.axis_info[0].unit_conversion_factor)
    lonlat[:, 0] += np.degrees(meridian.longitude * float(meridian.unit_conversion_factor))
    lonlat[~(np.abs(lonlat) <= (360, 90)).all(axis=1)] = np.nan
    lonlat[:, 0] = (lonlat[:, 0] + 180) % 360 - 180
    return lonlat


def share_within(lonlat: np.ndarray, area: Any, margin: float) -> float:
    """The share of points in a system's area of use, or within `margin` degrees of it."""
    west, south, east, north = area.bounds if area else (-180, -90, 180, 90)
    width = east - west if east >= west else east - west + 360
    across = (lonlat[:, 0] - west + margin) % 360 <= width + 2 * margin
    return float(np.mean(across & (lonlat[:, 1] >= south - margin) & (lonlat[:, 1] <= north + margin)))
