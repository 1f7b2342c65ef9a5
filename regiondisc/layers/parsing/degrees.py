"""Angles as people write them: ``41° 9' 1.5" N``, ``W 20.5``, ``41:09:01``, or packed as ``410901``."""

import re

import numpy as np
import pandas as pd

from .numerals import Cell, is_text, mostly, parse_cell, parse_column, simplified

_PART = r"\d+(?:[.,]\d*)?"
_MARK = r"(?:[\s°˚*:'`´′\"“”‘_-]|o(?= ?\d)|deg|min|sec|[dm\u0301\u030a])"
_ANGLE = re.compile(
    rf"(?P<before>[nsew])?\s*(?P<sign>[-+])?\s*(?P<d>{_PART})(?:{_MARK}+(?P<m>{_PART}))?(?:{_MARK}+(?P<s>{_PART}))?"
    rf"{_MARK}*(?P<after>[nsew]|north|south|east|west)?"
)
_SECONDS_LETTER = re.compile(r"(?<=m)(\s*[\d.,]+)s")


def parse_angle(text: str) -> float:
    """One cell in decimal degrees, or NaN.

    >>> parse_angle("41° 9' 0'' S"), parse_angle("-0 30"), parse_angle("E20,5")
    (-41.15, -0.5, 20.5)
    """
    kind, value = parse_cell(text, "," if "," in text else ".")
    if kind == Cell.NUMBER and not re.search(r"\d[\s']", text.strip()):
        return value
    text = _SECONDS_LETTER.sub(r"\1", simplified(text.replace("º", "°")))
    match = _ANGLE.fullmatch(text)
    if match is None or text.endswith("-"):
        return np.nan
    parts = [float(match[part].replace(",", ".")) for part in "dms" if match[part]]
    if any(part > 60 for part in parts[1:]) or any(part % 1 for part in parts[:-1]):
        return np.nan
    negative = match["sign"] == "-" or (match["before"] or match["after"] or "n")[0] in "sw"
    return (-1 if negative else 1) * sum(part / 60**i for i, part in enumerate(parts))


def angles(column: pd.Series) -> np.ndarray:
    """A column in decimal degrees. No angle reaches a thousand, so a point or comma is the decimal mark."""
    if not is_text(column):
        return plain_values(column, ".")
    column = column.str.strip()
    commas = mostly(column, ",")
    odd = column.str.contains(r"[^-+0-9,]" if commas else r"[^-+0-9.]").to_numpy()
    values = parse_column(column.mask(odd), "," if commas else ".").values
    odd = odd | (np.isnan(values) & column.notna().to_numpy())
    if odd.any():
        codes, distinct = column[odd].factorize()
        values[odd] = np.array([parse_angle(cell) for cell in distinct.tolist()])[codes]
    return values


def plain_values(column: pd.Series, decimal: str) -> np.ndarray:
    """A column's plain numbers, with NaN for everything else."""
    if is_text(column):
        parsed = parse_column(column.str.strip(), decimal)
        return np.where(parsed.kinds == Cell.NUMBER, parsed.values, np.nan)
    return column.to_numpy(float, copy=True) if column.dtype.kind in "fiu" else np.full(len(column), np.nan)


def unpack(values: np.ndarray) -> np.ndarray:
    """DDMMSS numbers in decimal degrees, with NaN where the minutes or seconds are 60 or more.

    >>> unpack(np.array([-410900.0, 417000.0])).tolist()
    [-41.15, nan]
    """
    degrees, rest = np.divmod(np.abs(values), 10_000)
    minutes, seconds = np.divmod(rest, 100)
    return np.where(
        (minutes < 60) & (seconds <= 60), np.sign(values) * (degrees + minutes / 60 + seconds / 3600), np.nan
    )


def known_sample(xy: np.ndarray) -> np.ndarray:
    """Up to some thousands of the points that have both coordinates, without their signs."""
    known = np.flatnonzero(np.isfinite(xy[:, 0] + xy[:, 1]))
    return np.abs(xy[known[:: len(known) // 10_000 + 1]])


def fit_degrees(xy: np.ndarray) -> bool:
    """Whether most points are small enough to be in degrees."""
    return not len(known := known_sample(xy)) or bool(np.median(known.max(axis=1)) <= 360)
