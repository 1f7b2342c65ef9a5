"""Rows that each name their own UTM zone or EPSG code, and would lie over each other on one plane."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pyproj import CRS, Transformer

from ...core.bookkeeping import words
from ...errors import InputError
from ..reading import Reading
from .names import axis_name, names_zone
from .numerals import is_text
from .systems import WGS84, code_column, crs_of_code, datums_in_columns, named_datum, to_degrees, utm_crs

_ZONE = r"^(?:.*(?:[A-Z][ _]?|\d[ _]))?(\d\d?)(?:\.0)? ?([C-HJ-NP-X]?)(?:ORTH|OUTH)?\s*$"
_BANDS = "CDEFGHJKLMNPQRSTUVWX"  # 8° of latitude each, from 80° S
_METRES_A_DEGREE = 111_000
_FALSE_NORTHING = 10_000_000
_WIDEST_SURVEY = 10  # zones
_CHOOSE = "Choose any UTM zone of the right hemisphere and datum as the coordinate system (crs)"


@dataclass(frozen=True)
class _Zones:
    """Each row's zone and letter. They are `certain` if more than a bare "zone" says that they are UTM's."""

    column: str
    numbers: np.ndarray
    letters: np.ndarray
    certain: bool
    datum: str | None


def in_row_systems(
    table: pd.DataFrame, xy: np.ndarray, crs: CRS | None, reading: Reading
) -> tuple[np.ndarray, CRS | None]:
    """The coordinates and their system, once each row's own is heeded. Several are turned into degrees."""
    if (codes := code_column(table)) is not None and codes.nunique() > 1 and crs is None:
        return _from_codes(codes, xy, reading)
    own = _utm_zone_of(crs) if crs else None
    zones = _find_zones(table, xy) if own or not crs else None
    if zones is None or (crs and _all_in(crs, zones, xy)):
        return xy, crs
    numbers = np.unique(zones.numbers)
    if own and not zones.certain and own[0] not in numbers:
        return xy, crs
    datums = datums_in_columns(table)
    datum = crs.geodetic_crs if crs else CRS(zones.datum or (datums or [WGS84])[0])
    assert datum is not None
    south = _south(zones, xy[:, 1], own[1] if own else _lies_south(datum))
    if south is None and len(numbers) == 1:
        return xy, None
    if south is None:
        south = np.full(len(xy), _default_hemisphere(zones, reading))
    keys, rows = np.unique(2 * zones.numbers + south, return_inverse=True)
    systems = [utm_crs(int(key) // 2, bool(key % 2), datum) for key in keys]
    reading.settle("crs", systems[0].srs)
    if len(datums) > 1:
        reading.assume(f"The rows name several datums. All were read as {datum.name}.")
    if len(systems) == 1:
        reading.assume(f"By {zones.column!r}, the coordinate system was taken as {systems[0].name}.")
        return xy, systems[0]
    side = "southern" if south.all() else "northern and southern" if south.any() else "northern"
    reading.assume(
        f"{zones.column!r} holds several UTM zones, taken as {side} zones of {datum.name} and turned into "
        f"degrees. If that is wrong: {_CHOOSE[0].lower()}{_CHOOSE[1:]}."
    )
    return to_degrees(xy, rows, systems, datum), datum


def _from_codes(codes: pd.Series, xy: np.ndarray, reading: Reading) -> tuple[np.ndarray, CRS]:
    rows, distinct = codes.factorize()
    systems = [crs for code in distinct[:200] if (crs := crs_of_code(int(code), reading))]
    known = len(systems) == len(distinct) and not codes.hasnans
    if not known or not np.isfinite(lonlat := to_degrees(xy, rows, systems, CRS(WGS84))).all():
        raise InputError(
            f"{codes.name!r} names several coordinate systems, but not a fitting one for every row. Mend it."
        )
    reading.report.guessed.pop("crs", None)
    reading.assume(f"{codes.name!r} names several coordinate systems, so all rows were turned into WGS 84.")
    return lonlat, CRS(WGS84)


def _find_zones(table: pd.DataFrame, xy: np.ndarray) -> _Zones | None:
    names = [name for name in table.columns if names_zone(name) and not axis_name(name)]
    if not names or not ((xy >= (100_000, 0)) & (xy <= (900_000, _FALSE_NORTHING))).all(axis=1).mean() > 0.9:
        return None
    for name in names:
        rows, distinct = table[name].factorize()
        cells = distinct.astype("str").str.upper().str.strip()
        parts = cells.str.extract(_ZONE)
        numbers = np.append(parts[0].astype(float), np.nan)[rows]
        valid = (numbers >= 1) & (numbers <= 60)
        if not valid.any() or valid.sum() < 0.9 * (rows >= 0).sum():
            continue
        letters = np.append(parts[1].fillna("").to_numpy(str), "")[rows]
        letters = letters if (letters != "").any() else _letter_column(table)
        text = " ".join([name.upper(), *cells[:5]])
        certain = bool(re.search(r"UTM|MGA|AMG|FUSO|HUSO|FUSEAU", text) or named_datum(text))
        if not certain:
            # Other zones, such as a mine's or a farm's, are counted from 1 or have prefixes of their own.
            low, high = np.nanmin(numbers), np.nanmax(numbers)
            prefixed = cells.str.match(r"(?!Z(ONE)? ?\d)[A-Z]").any()
            if prefixed or low <= 2 or high - low > _WIDEST_SURVEY or not _fit_bands(letters, xy[:, 1]):
                continue
            certain = bool((letters != "").any())
        if not valid.all():
            if len(np.unique(numbers[valid])) == 1:
                continue
            raise InputError(f"{name!r} holds several UTM zones, but not one for every row. Fill it in.")
        return _Zones(name, numbers.astype(int), letters, certain, named_datum(text))
    return None


def _letter_column(table: pd.DataFrame) -> np.ndarray:
    """Bands or hemispheres that stand in a column of their own."""
    for name, cells in table.items():
        if is_text(cells) and any(re.fullmatch(r"band|letter|hem\w*", part) for part in words(name)):
            letters = cells.str.strip().str.upper().fillna("")
            if letters.str.fullmatch("[C-HJ-NP-X]|NORTH|SOUTH").all():
                return letters.str[0].to_numpy(str)
    return np.full(len(table), "")


def in_band(letter: str, northings: np.ndarray) -> np.ndarray:
    """Which UTM northings lie in the latitude band with this letter."""
    middle = 8 * _BANDS.index(letter) - 76
    latitudes = (northings - _FALSE_NORTHING * (middle < 0)) / _METRES_A_DEGREE
    return np.abs(latitudes - middle) < (9 if letter == "X" else 4.3)


def _fit_bands(letters: np.ndarray, northings: np.ndarray) -> bool:
    bands = {*np.unique(letters)} - {"", "N", "S"}
    return all(in_band(letter, northings[letters == letter]).mean() > 0.5 for letter in bands)


def _south(zones: _Zones, northings: np.ndarray, told: bool | None) -> np.ndarray | None:
    """Which rows lie in the south, or None if that is open. An S is the south, or the band at 32 to 40° N."""
    letters = {*np.unique(zones.letters)}
    south = np.isin(zones.letters, list(_BANDS[:10]))
    if "S" in letters:
        rows, bands = zones.letters == "S", letters - {"", "N", "S"}
        fits_band = in_band("S", northings[rows]).all()
        if fits_band and not bands and "N" not in letters and told is None:
            return None
        south[rows] = not fits_band or (not bands and ("N" in letters or bool(told)))
    if "" in letters:
        rows = zones.letters == ""
        if told is None and len(letters) > 1:
            told = bool(south[~rows].mean() > 0.5)
        # UTM ends at 84° N and 80° S, which leaves the highest and lowest northings to one hemisphere.
        if told is None and (northings.max() > 9_340_000) == (northings.min() < 1_100_000):
            return None
        south[rows] = northings.max() > 9_340_000 if told is None else told
    return south


def _default_hemisphere(zones: _Zones, reading: Reading) -> bool:
    """North, for zones that are named as UTM's and give no hint. Anything else is for the user to say."""
    if "S" in zones.letters:
        cause = "whose S may be the southern hemisphere or the band from 32 to 40° N"
        raise reading.ask(f"{zones.column!r} holds UTM zones {cause}. {_CHOOSE}.", "crs")
    if not zones.certain:
        raise reading.ask(
            f"{zones.column!r} seems to hold several UTM zones, but names no hemisphere. {_CHOOSE}, or "
            "'plane' if they are zones of another kind.",
            "crs",
        )
    return False


def _lies_south(datum: CRS) -> bool | None:
    area = datum.area_of_use
    return None if area is None or area.south < 0 < area.north else area.north <= 0


def _utm_zone_of(crs: CRS) -> tuple[int, bool] | None:
    """The zone of a system and whether it is southern, if it is UTM under any name, such as MGA."""
    operation = crs.coordinate_operation if crs.is_projected else None
    values: dict[str, Any] = {each.name: each.value for each in operation.params} if operation else {}
    if (values.get("Scale factor at natural origin"), values.get("False easting")) != (0.9996, 500_000):
        return None
    return round((values["Longitude of natural origin"] + 183) / 6), values["False northing"] > 0


def _all_in(crs: CRS, zones: _Zones, xy: np.ndarray) -> bool:
    """Whether one system already puts every row in the zone that it names, or leaves no choice."""
    if len(np.unique(zones.numbers)) == 1 and len({*zones.letters} & {"N", "S", "M"}) < 2:
        return True
    longitudes = Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True).transform(*xy.T)[0]
    return len(np.unique(zones.numbers)) > 1 and bool(((longitudes + 180) // 6 + 1 == zones.numbers).all())
