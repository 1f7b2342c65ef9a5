"""Detection limits written as negative numbers, as geological surveys write ``<0.5`` as -0.5."""

import numpy as np
import pandas as pd

from ...errors import listing
from ..reading import Reading
from ..report import counted
from .analytes import RESULT_WORD, can_be_negative, is_concentration, is_concentration_unit, unit_column
from .cells import Typed
from .numerals import Cell, is_text

_MOST_LIMITS = 20
_NINES = (-9, -99, -99.9, -99.99, -999, -999.9)


def mark_negative_limits(typed: Typed, numeric: list[str], reading: Reading) -> None:
    """Turn negative numbers into limits: all that the user asks for, or else those that plainly are such."""
    if reading.options.negative_limits is False:
        return
    signed = {name: negative for name in numeric if (negative := typed.columns[name].to_numpy() < 0).any()}
    if reading.options.negative_limits:
        limits = {name: rows for name, rows in signed.items() if not can_be_negative(name)}
    else:
        limits = _plain_limits(typed, signed, reading)
    for name, rows in limits.items():
        typed.columns[name] = typed.columns[name].mask(rows, -typed.columns[name])
        typed.kinds[name] = np.where(rows, Cell.BELOW, typed.kinds.get(name, Cell.NUMBER))


def _plain_limits(typed: Typed, signed: dict[str, np.ndarray], reading: Reading) -> dict[str, np.ndarray]:
    """The negative concentrations that repeat. Those that vary are noise round a laboratory's blank."""
    impossible: dict[str, np.ndarray] = {}
    for name, negative in signed.items():
        if (rows := negative & _concentration_rows(name, typed)).any():
            rows &= ~_blank_out_codes(name, typed, rows, reading)
            impossible |= {name: rows} if rows.any() else {}
    repeating = [name for name, rows in impossible.items() if _repeat(typed.columns[name], rows)]
    # Where one column shows the convention, a few negative numbers in another follow it.
    limits = {
        name: rows
        for name, rows in impossible.items()
        if name in repeating or (repeating and typed.columns[name][rows].nunique() <= 3)
    }
    if limits:
        reading.settle("negative_limits", True)
        cells = counted(sum(int(rows.sum()) for rows in limits.values()), "negative number")
        reading.assume(
            f"A concentration cannot be negative, so {cells} in {listing(limits, 5)} were read as detection "
            "limits: -5 is <5. If they are values, turn negative_limits off."
        )
    if doubtful := [name for name in impossible if name not in limits]:
        reading.assume(
            f"Negative concentrations in {listing(doubtful, 5)} were kept as values. "
            "If they are detection limits, turn negative_limits on."
        )
    return limits


def _concentration_rows(name: str, typed: Typed) -> np.ndarray | bool:
    if is_concentration(name, typed.units.get(name, "")):
        return True
    units = unit_column(other for other, cells in typed.columns.items() if is_text(cells))
    if units is None or not RESULT_WORD.search(name.lower()):
        return False
    codes, distinct = typed.columns[units].factorize()
    return np.array([*map(is_concentration_unit, distinct), False])[codes]


def _blank_out_codes(name: str, typed: Typed, rows: np.ndarray, reading: Reading) -> np.ndarray:
    """Make missing such numbers as -99 that, as limits, would lie above most measured values."""
    column = typed.columns[name]
    codes = rows & (column.isin(_NINES) & (-column > column[column > 0].median())).to_numpy()
    if codes.any():
        typed.columns[name] = column.mask(codes)
        reading.assume(f"In {name!r}, {column[codes].iloc[0]:g} was read as a code for a missing value.")
    return codes


def _repeat(column: pd.Series, rows: np.ndarray) -> bool:
    counts = column[rows].value_counts().head(_MOST_LIMITS)
    # Rounded noise repeats too, but then 0 is about as common as its neighbours.
    return bool(counts[counts > 1].sum() >= 2 / 3 * rows.sum() and (column == 0).sum() < counts.max() / 2)
