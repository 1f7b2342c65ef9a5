"""Numbers as people and laboratories write them: ``1 234,5``, ``< 0.5``, ``ND``, ``n/a``."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


class Cell(IntEnum):
    """What a cell holds. `BELOW` with no number is a non-detect whose limit is not given."""

    NUMBER = 0
    BELOW = 1
    ABOVE = 2
    MISSING = 3
    WORD = 4


_MISSING = re.compile(
    r"|[-.?*_/]+|n[./ ]? ?[asrm]\.?|n\. ?b\.?|[-+]?(nan|inf|infinity)|null|none|nil|missing|unknown|"
    r"no ?data|no sample|not (available|analy[sz]ed|sampled|measured|determined|reported|recorded)|ins\.?|"
    r"i[./]s\.?|#[a-z/0]+[!?]?|\\n|<na>|<null>"
)
_LIMIT = r"(l\.?o\.?[dqr]|[mi]?d\.?l|[mlp]?[rq]l|l[dq]|[bn]g|nwg|(detection|reporting) limit|detection)\.?"
_NON_DETECT = (
    rf"n[./]? ?d\.?|n\. ?n\.?|b\.?d\.?l?\.?|b[lq]{{2}}|"
    rf"(<|b|below) ?{_LIMIT}|lo[dq]|no[nt][- ]?detect(ed)?|trace"
)
_DIGITS = r"(?P<digits>[-+]?[\d.,][\d.,' ]*?(e[-+]?\d+)?)"
_LAB_VALUE = re.compile(
    rf"((?P<below><=?|≤|lt |({_NON_DETECT}) ?[(<]+)|(?P<above>>=?|≥|gt )|e(?= ?\d*\.\d))?"
    rf" ?{_DIGITS}\)?(?(below)|(?<!\)))"
    r"( ?(?P<flag>uj?|j[-+b]?|(?<= )[be])|\*)?"
)
_IN_BRACKETS = re.compile(r"\(\d[\d.,' ]*\)")
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII)
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, ']\d{2,3})*[, ']\d{3}(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([. ']\d{3})+(,\d*)?"),
}
_PUNCTUATION = str.maketrans("−–—‐’", "----'")


def simplified(text: str) -> str:
    """Lower-case text with ordinary digits, spaces and minus signs."""
    return (
        (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PUNCTUATION))
        .strip()
        .lower()
    )


def is_non_detect(text: str) -> bool:
    """Whether the text says "below the limit" without giving one."""
    return re.fullmatch(_NON_DETECT + "|<", simplified(text)) is not None


def parse_cell(text: str, decimal: str = ".") -> tuple[Cell, float]:
    """Read one cell. `decimal` settles only what could be read both ways, such as ``1,234``.

    >>> parse_cell("<0,8"), parse_cell("1,234")[1], parse_cell("1,234", ",")[1]
    ((<Cell.BELOW: 1>, 0.8), 1234.0, 1.234)
    """
    if decimal == "." and _PLAIN.fullmatch(text):
        return Cell.NUMBER, float(text)
    text = simplified(text)
    # Accountants write -91.2 as (91.2) or 91.2-. A small whole number in brackets is more often a footnote's.
    if _IN_BRACKETS.fullmatch(text) and re.search("[.,]", text):
        text = f"-{text[1:-1]}"
    elif text.endswith("-") and re.fullmatch(r"\d[\d.,]*-", text):
        text = f"-{text[:-1]}"
    if match := _LAB_VALUE.fullmatch(text):
        for mark in (decimal, "," if decimal == "." else "."):
            value = _number(match["digits"], mark)
            if value is not None:
                if match["below"] or match["flag"] in ("u", "uj"):
                    return Cell.BELOW, value
                return (Cell.ABOVE if match["above"] else Cell.NUMBER), value
    if _MISSING.fullmatch(text):
        return Cell.MISSING, np.nan
    return (Cell.BELOW if is_non_detect(text) else Cell.WORD), np.nan


def decimal_votes(cells: Iterable[str]) -> tuple[int, int, list[str]]:
    """How many cells need a decimal point, how many a comma, and the cells that could be read both ways."""
    points, commas, unclear = 0, 0, []
    for cell in cells:
        if ("." in cell or "," in cell) and (match := _LAB_VALUE.fullmatch(simplified(cell))):
            point, comma = (_number(match["digits"], mark) is not None for mark in ".,")
            points += point and not comma
            commas += comma and not point
            unclear += [cell] * (point and comma)
    return points, commas, unclear


def _number(digits: str, decimal: str) -> float | None:
    if _GROUPED[decimal].fullmatch(digits):
        digits = re.sub(f"[^-+0-9{decimal}]", "", digits)
    elif decimal == "," and "." in digits:
        return None
    digits = digits.replace(decimal, ".")
    return float(digits) if _PLAIN.fullmatch(digits) else None


@dataclass(frozen=True)
class Parsed:
    """A column of cells: each one's `Cell` kind, and its number or NaN."""

    kinds: np.ndarray
    values: np.ndarray


def arrow_text(column: pd.Series) -> pa.ChunkedArray:
    """A text column's Arrow data, without a copy."""
    return column.array.__arrow_array__()


def parse_column(column: pd.Series, decimal: str = ".") -> Parsed:
    """`parse_cell` for a whole column. Plain numbers go through Arrow; other cells are read once each."""
    text = arrow_text(column)
    plain, values = _plain_numbers(text, decimal)
    kinds = (~plain).view(np.int8) * np.int8(Cell.MISSING)
    odd = ~plain & text.is_valid().to_numpy()
    if odd.any():
        distinct = text.filter(odd).combine_chunks().dictionary_encode()
        read = np.array([parse_cell(cell, decimal) for cell in distinct.dictionary.to_pylist()])
        rows, codes = np.flatnonzero(odd), distinct.indices.to_numpy()
        kinds[rows], values[rows] = read[:, 0].take(codes), read[:, 1].take(codes)
    return Parsed(kinds, values)


def _plain_numbers(text: pa.ChunkedArray, decimal: str) -> tuple[np.ndarray, np.ndarray]:
    """Which cells are bare numbers, and their values. The quick test lets through such cells as ``0-5``."""
    values = np.full(len(text), np.nan)
    plain = _mask(pc.equal(pc.binary_length(pc.ascii_ltrim(text, f"0123456789-+eE{decimal}")), 0))
    try:
        values[plain] = _floats(text, plain, decimal)
    except pa.ArrowInvalid:
        pattern = _PLAIN.pattern.replace(r"\.", re.escape(decimal))
        plain = _mask(pc.match_substring_regex(text, f"(?i)^{pattern}$"))
        values[plain] = _floats(text, plain, decimal)
    return plain, values


def _floats(text: pa.ChunkedArray, plain: np.ndarray, decimal: str) -> np.ndarray:
    digits = text if plain.all() else text.filter(plain)
    return (
        (digits if decimal == "." else pc.replace_substring(digits, ",", ".")).cast(pa.float64()).to_numpy()
    )


def _mask(flags: pa.ChunkedArray) -> np.ndarray:
    return flags.fill_null(False).to_numpy()


def is_text(column: pd.Series) -> bool:
    """Whether the column has pandas' string type, which readers give to all text."""
    return isinstance(column.dtype, pd.StringDtype)


def spread(column: pd.Series, most: int = 200) -> list[str]:
    """About `most` of a text column's filled cells, taken evenly from top to bottom."""
    text = arrow_text(column)
    step = max(1, -(-(len(text) - text.null_count) // most))
    cells = []
    for chunk in text.chunks:
        filled = np.flatnonzero(chunk.is_valid()) if chunk.null_count else range(len(chunk))
        cells += chunk.take(pa.array(filled[::step], pa.int64())).to_pylist()
    return cells


def mostly(column: pd.Series, pattern: str | re.Pattern[str]) -> bool:
    """Whether the pattern occurs in most of a text column's filled cells, judging by a few."""
    cells = spread(column, 30)
    return sum(re.search(pattern, cell) is not None for cell in cells) > len(cells) / 2
