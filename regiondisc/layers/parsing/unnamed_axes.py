"""Find the coordinates by their values, in a table whose column names do not give them away."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...core.bookkeeping import names_label, words
from ..reading import Reading
from .analytes import is_concentration
from .degrees import angles, plain_values
from .numerals import is_text, mostly

_LATITUDE = {"n", "s", "north", "south", "norte", "sur", "sul", "nord", "sud"}
_LONGITUDE = {"e", "w", "east", "west", "este", "oeste", "leste", "est", "ouest", "ost"}
_ANGLE = r"^\W*[NSEW]? ?\d+ ?[°º] ?\d|^\d{1,3}[.,]\d{3,}°? ?[NSEW]$|^\d+[ :]\d+[ :][\d.,]+ ?[NSEW]$"
_LEAST_ROWS = 10
_SAMPLE_ROWS = 300
_POLAR = 75  # Few surveys lie beyond this latitude, so the other order of the two numbers is likelier.


class Axes(NamedTuple):
    """The columns of x and y, and whether they hold degrees."""

    x: str
    y: str
    degrees: bool = False


def axes_by_values(table: pd.DataFrame, decimal: str, reading: Reading) -> Axes | None:
    """The pair of columns that looks like coordinates. If it could be read both ways, the user is asked."""
    sample = table.iloc[:: len(table) // _SAMPLE_ROWS + 1]
    written = [name for name, cells in sample.items() if is_text(cells) and mostly(cells, _ANGLE)]
    if len(written) == 2:
        axes = _ordered(written[0], written[1], {name: angles(sample[name]) for name in written}, sample)
        return _reported(axes, written, "are angles", reading)
    numbers = {
        name: values[np.isfinite(values)]
        for name, cells in sample.items()
        if np.isfinite(values := plain_values(cells, decimal)).mean() > 0.9
    }
    headerless = list(sample.columns[:2]) == ["column_1", "column_2"]
    pairs = [
        pair
        for pair in pairwise(sample.columns)
        if all(name in numbers and not names_label(name) and not is_concentration(name) for name in pair)
    ]
    if not headerless and len(sample) < _LEAST_ROWS:
        return None
    angular = [pair for pair in pairs if _look_like_degrees(numbers[pair[0]], numbers[pair[1]], headerless)]
    gridded = [pair for pair in pairs if _grid_order(*pair, numbers)]
    if headerless and pairs and pairs[0] not in gridded:
        first, second = (numbers[name] for name in pairs[0])
        pairs = pairs[1:] if _are_ids(first, second, len(table), bool(angular or gridded)) else pairs
    if headerless and pairs and pairs[0][0] == "column_1":
        axes = _ordered(*pairs[0], numbers, sample) if pairs[0] in angular else None
        if axes is None:
            reading.assume("The first two columns were taken as x and y.")
            return Axes(*pairs[0])
        return _reported(axes, pairs[0], "look like degrees", reading)
    if angular and (headerless or len(angular) == 1):
        return _reported(_ordered(*angular[0], numbers, sample), angular[0], "look like degrees", reading)
    if gridded and (headerless or len(gridded) == 1):
        return _reported(_grid_order(*gridded[0], numbers), gridded[0], "look like a map grid", reading)
    if headerless and pairs and pairs[0][0] == "column_2":
        return _reported(Axes(*pairs[0]), pairs[0], "follow a column of ids", reading)
    return None


def _reported(axes: Axes | None, pair: list[str] | tuple[str, str], reason: str, reading: Reading) -> Axes:
    start = f"No names of coordinates were found, but {pair[0]!r} and {pair[1]!r} {reason}."
    if axes is None:
        remedy = "Name the columns that hold x (longitude) and y (latitude), and the coordinate system."
        raise reading.ask(f"{start} Either could be the longitude. {remedy}", "x", "y")
    x, y = ("longitude", "latitude") if axes.degrees else "xy"
    reading.assume(f"{start} {axes.x!r} was taken as {x} and {axes.y!r} as {y}.")
    return axes


def _are_ids(values: np.ndarray, following: np.ndarray, rows: int, better_pair: bool) -> bool:
    """Whether a first column holds whole numbers that count the rows, or are unlike the next column's."""
    if (values % 1).any() or len(values) < 2:
        return False
    distinct = len(np.unique(values)) == len(values)
    counts_rows = distinct and np.ptp(values) < 2 * rows
    return bool(better_pair or counts_rows or (distinct and _decimals(following) >= 2))


def _decimals(values: np.ndarray) -> int:
    """How many decimals most of the values need, up to 8."""
    return next((count for count in range(8) if (np.round(values, count) == values).mean() > 0.5), 8)


def _look_like_degrees(first: np.ndarray, second: np.ndarray, headerless: bool) -> bool:
    """Whether two columns are in range, have the many decimals of positions, and are no mere fractions."""
    low, high = sorted(np.abs(values).max() for values in (first, second))
    far_east_or_west = any((np.abs(values) > 90).all() for values in (first, second))
    decimals = min(_decimals(first), _decimals(second))
    return bool(low <= 90 and 1 < high <= 360 and decimals >= (2 if headerless and far_east_or_west else 3))


def _ordered(first: str, second: str, numbers: dict[str, np.ndarray], sample: pd.DataFrame) -> Axes | None:
    """Longitude and latitude, told apart by hemisphere letters, by names such as N and W, or by range."""

    def is_longitude(name: str) -> tuple[int, int, bool, bool]:
        cells, parts, size = sample[name], {*words(name)}, np.abs(numbers[name][np.isfinite(numbers[name])])
        letters = is_text(cells) and mostly(cells, "[EW]") - mostly(cells, "[NS]")
        named = bool(parts & _LONGITUDE) - bool(parts & _LATITUDE)
        return letters, named, bool((size > 90).any()), bool((size > _POLAR).sum() > len(size) / 2)

    if is_longitude(first) == is_longitude(second):
        return None
    x, y = sorted((first, second), key=is_longitude, reverse=True)
    return Axes(x, y, degrees=True)


def _grid_order(first: str, second: str, numbers: dict[str, np.ndarray]) -> Axes | None:
    """Easting and northing, if one column has the six digits of UTM's eastings and the other seven."""
    for x, y in ((first, second), (second, first)):
        east, north = numbers[x], numbers[y]
        if ((east > 1e5) & (east < 9e5)).all() and ((north > 1e6) & (north < 1e7)).all():
            return Axes(x, y) if np.ptp(north) < 1.5e6 else None
    return None
