"""Find the columns of a table that say where its rows are, and read them."""

import re

import numpy as np
import pandas as pd

from ...columns import column
from ...core.bookkeeping import words
from ...errors import listing
from ..options import PLANE
from ..reading import Places, Reading
from .degrees import angles, fit_degrees, known_sample, plain_values, unpack
from .missing import missing_codes
from .names import axis_name, coordinate_pairs
from .numerals import is_text, mostly, spread
from .shape_cells import places_in_one_column
from .unnamed_axes import Axes, axes_by_values

_MINUTES, _SECONDS = {"min", "mins", "minute", "minutes", "m"}, {"sec", "secs", "second", "seconds", "s"}
_NEGATIVE_SIDES = {
    "W": {"w", "west", "oeste", "ouest", "wlongitude", "wlong", "wlon"},
    "S": {"s", "south", "sur", "sul", "sud", "slatitude", "slat"},
}
_TRIAL_ROWS = 300


def find_places(table: pd.DataFrame, decimal: str, reading: Reading) -> Places:
    """The places in the columns that the user named, or else in the likeliest ones."""
    x, y = reading.options.x, reading.options.y
    for name in filter(None, (x, y)):
        column(table, name)
    if x and not y and (places := places_in_one_column(table, [x], reading)):
        return places
    if (
        not (x or y)
        and reading.shape == "features"
        and (places := places_in_one_column(table, list(table), reading))
    ):
        return places
    pair = (x, y) if x and y else _likeliest_pair(table, decimal, reading)
    if pair is None and not (x or y) and (places := places_in_one_column(table, list(table), reading)):
        return places
    axes = Axes(*pair) if pair else axes_by_values(table, decimal, reading)
    if axes is None or x not in (None, axes.x) or y not in (None, axes.y):
        raise reading.ask(
            f"No pair of coordinate columns was found among {listing(table.columns)}. "
            "Name the columns that hold x (longitude) and y (latitude).",
            "x",
            "y",
        )
    pair = axes.x, axes.y
    if axes.x == axes.y:
        raise reading.ask(f"x and y are both {axes.x!r}. Choose two different columns.", "x", "y")
    reading.settle("x", axes.x)
    reading.settle("y", axes.y)
    places, notes = _two_columns(table, pair, decimal, axes.degrees)
    assert places.xy is not None
    for code in reading.declared.missing:
        places.xy[(places.xy == code).all(axis=1)] = np.nan
    reading.found(f"Coordinates are in {pair[0]!r} and {pair[1]!r}.")
    for note in notes:
        reading.assume(note)
    return places


def _likeliest_pair(table: pd.DataFrame, decimal: str, reading: Reading) -> tuple[str, str] | None:
    options = reading.options
    pairs = [(x.name, y.name) for x, y in coordinate_pairs(table.columns)]
    pairs = [(x, y) for x, y in pairs if options.x in (None, x) and options.y in (None, y)][:20]
    trial = table.iloc[:: len(table) // _TRIAL_ROWS + 1]
    if len(pairs) < 2:
        return pairs[0] if pairs else None
    wants_degrees = options.crs is None or _is_geographic(options.crs)

    def merit(pair: tuple[str, str]) -> float:
        places, notes = _two_columns(trial, pair, decimal)
        assert places.xy is not None
        filled = (np.isfinite(places.xy).all(axis=1) & places.xy.any(axis=1)).mean()
        fragment = any({*words(name)} & ({"min", "minutes", "sec", "seconds", "max"}) for name in pair)
        return (
            filled
            * (1 if places.degrees == wants_degrees else 0.6)
            * (0.5 if fragment else 0.95 if notes else 1)
        )

    merits = [merit(pair) for pair in pairs]
    return next(pair for pair, each in zip(pairs, merits, strict=True) if each >= max(merits) - 0.01)


def _is_geographic(crs: str) -> bool:
    from pyproj import CRS

    return crs != PLANE and CRS(crs).is_geographic


def _two_columns(
    table: pd.DataFrame, pair: tuple[str, str], decimal: str, degrees: bool = False
) -> tuple[Places, list[str]]:
    """The points in two columns, and what was assumed on the way."""
    named = all((axis := axis_name(name)) and axis.axis in ("lon", "lat") for name in pair)
    if degrees or named or any(_has_degree_marks(table[name]) for name in pair):
        xy = _without_codes([angles(_with_west(name, table[name])) for name in pair])
        known = known_sample(xy)
        if fit_degrees(xy):
            notes = [
                note for i, name in enumerate(pair) for note in _add_parts(table, name, xy[:, i], "WS"[i])
            ]
            if len(known) or not np.isfinite(plain_values(table[pair[0]].head(20), decimal)).any():
                return Places(xy, columns=[*pair], degrees=True), notes
        elif _look_packed(known, "dms" in pair[0].lower()):
            note = f"{listing(pair)} were read as degrees, minutes and seconds run together (DDMMSS)."
            return Places(unpack(xy), columns=[*pair], degrees=True), [note]
    return Places(_without_codes([plain_values(table[name], decimal) for name in pair]), columns=[*pair]), []


def _with_west(name: str, cells: pd.Series) -> pd.Series:
    """Spanish writes west as O. Under other names it is not read, since in German it is east."""
    return (
        cells.str.replace(r"O\s*$", "W", regex=True)
        if "longitud" in words(name) and is_text(cells)
        else cells
    )


def _look_packed(known: np.ndarray, named: bool) -> bool:
    """Whether numbers too large for degrees are DDMMSS. Metres seldom keep to 60 minutes and seconds."""
    valid = (unpack(known) <= (180, 90)).all(axis=1).mean()
    return bool(
        valid > 0.5 if named else valid > 0.98 and len(known) >= 10 and np.median(known[:, 1]) >= 10_000
    )


def _without_codes(axes: list[np.ndarray]) -> np.ndarray:
    return np.column_stack([np.where(missing_codes(values), np.nan, values) for values in axes])


def _has_degree_marks(cells: pd.Series) -> bool:
    return is_text(cells) and mostly(cells, r"[°º]|^\d{1,3}[ :]\d\d?[ :]\d|^\d{1,3}\.\d+ ?[NSEW]$")


def _add_parts(table: pd.DataFrame, name: str, values: np.ndarray, negative: str) -> list[str]:
    """Add minutes, seconds and a hemisphere from the next columns, or from the name, to `values` in place."""
    at = table.columns.get_loc(name)
    sign = np.where(np.signbit(values), -1, 1)
    whole = bool((np.nan_to_num(values[:1000]) % 1 == 0).all())
    notes: list[str] = []
    for other in table.columns[max(0, at - 1) : at + 4].drop(name):
        parts, after = {*words(other)}, table.columns.get_loc(other) - at
        if other.startswith("column_") and not name.startswith("column_") and _are_sixtieths(table[other]):
            parts = _MINUTES | _SECONDS  # One name was merged over degrees, minutes and seconds.
        if whole and ((after == 1 and parts & _MINUTES) or (after == 2 and parts & _SECONDS and notes)):
            values += sign * np.abs(np.nan_to_num(angles(table[other]))) / 60**after
            notes.append(f"{other!r} was added to {name!r} as {'minutes' if after == 1 else 'seconds'}.")
        elif _is_hemisphere(other, table[other], negative):
            sign = np.where(table[other].str.strip().str.upper().str.startswith(negative), -1, sign)
            notes.append(f"{other!r} was taken as the hemisphere of {name!r}.")
    if (
        _NEGATIVE_SIDES[negative] & {*words(name)}
        and not {"n", "e", "bounding"} & {*words(name)}
        and not (values < 0).any()
    ):
        sign = -sign
        notes.append(
            f"By its name, {name!r} counts degrees {'west' if negative == 'W' else 'south'} as positive."
        )
    if notes:
        values[:] = sign * np.abs(values)
    return notes


def _are_sixtieths(cells: pd.Series) -> bool:
    values = angles(cells.head(1000))
    return bool(((values >= 0) & (values <= 60)).mean() > 0.9)


def _is_hemisphere(name: str, cells: pd.Series, negative: str) -> bool:
    allowed = {"W": {"E", "W", "EAST", "WEST"}, "S": {"N", "S", "NORTH", "SOUTH"}}[negative]
    named = re.search(r"lat|lon|hem|^dir|^[ne]\W?[sw]$|^column_", name, re.IGNORECASE)
    return (
        bool(named) and is_text(cells) and set() < {cell.strip().upper() for cell in spread(cells)} <= allowed
    )
