"""Censored values: gather their marks from cells, flag columns and signs into qualifier columns."""

import re
from os.path import commonprefix

import numpy as np
import pandas as pd

from ...columns import qualifier_name
from ...core.bookkeeping import words
from ...core.metadata import Metadata
from ...errors import listing
from ..reading import Reading
from ..report import counted
from .analytes import RESULT_WORD
from .cells import Typed
from .detection_limits import names_limit, with_limits
from .names import is_identifier
from .negative_limits import mark_negative_limits
from .numerals import Cell, is_non_detect, is_text, simplified, spread

_FLAG_WORD = re.compile(
    r"q|qual\w*|flags?|rmrk|remarks?|rem|cen|cens\w*|sign|op|operator|prefix|mod\w*|cd|code|condition|nondetect|nd|bdl"
)
_CALENDAR = {"year", "month", "day", "date", "time"}
_MARKS = ["<", ">"]
_MARK_CODES = np.array([{Cell.BELOW: 0, Cell.ABOVE: 1}.get(kind, -1) for kind in Cell], np.int8)


def with_qualifiers(typed: Typed, coordinates: list[str], reading: Reading) -> pd.DataFrame:
    """The table with a qualifier column after each censored one, and its flag columns in its metadata."""
    columns, kinds = typed.columns, typed.kinds
    untouched = {*coordinates, *(reading.options.verbatim or ())}
    numeric = [
        name for name, column in columns.items() if column.dtype.kind in "fi" and name not in untouched
    ]
    flags = _add_flag_columns(columns, kinds, numeric, reading)
    mark_negative_limits(typed, numeric, reading)
    ordered = {}
    for name, column in columns.items():
        ordered[name] = column
        if name in kinds:
            ordered[name] = with_limits(name, columns, kinds[name] == Cell.BELOW, coordinates, reading)
            codes = _MARK_CODES.take(kinds[name])
            codes[ordered[name].isna().to_numpy()] = -1
            ordered[qualifier_name(name)] = pd.Series(pd.Categorical.from_codes(codes, _MARKS), column.index)
    if kinds:
        total = sum(int(ordered[qualifier_name(name)].count()) for name in kinds)
        reading.found(f"{counted(total, 'censored value')}, below or above a limit, in {listing(kinds, 8)}.")
    table = pd.DataFrame(ordered, copy=False)
    if flags:
        Metadata(table).update(flags=flags)
    return table


def _add_flag_columns(
    columns: dict[str, pd.Series], kinds: dict[str, np.ndarray], numeric: list[str], reading: Reading
) -> list[str]:
    """Add flag columns' marks to `kinds`, and return the names of those that stay in the table."""
    used = []
    owners = {qualifier_name(name): name for name in numeric}
    for flag in [name for name in columns if name not in (reading.options.verbatim or ())]:
        marks = _marks(flag, columns[flag])
        owner = owners.get(flag) or (_owner(flag, marks, columns, numeric) if marks is not None else None)
        if marks is not None and owner:
            if flag not in owners:
                if _CALENDAR & {*words(owner)}:
                    continue
                used.append(flag)
                reading.assume(f"{flag!r} was taken to mark the censored values of {owner!r}.")
                columns[owner] = columns[owner].mask((marks == Cell.BELOW) & (columns[owner] == 0))
            kinds[owner] = np.where(marks == Cell.NUMBER, kinds.get(owner, Cell.NUMBER), marks)
        if flag in owners and owner in kinds:
            column = columns.pop(flag)
            if not column.dropna().isin(_MARKS).all():
                columns[f"{flag}_text"] = column
                used.append(f"{flag}_text")
    return used


def _marks(name: str, column: pd.Series) -> np.ndarray | None:
    """Each row's `Cell` kind, if this is a column of flags such as ``<``, ``U`` or ``Not detected``."""
    parts = words(name)
    if column.dtype.name == "boolean" and any(
        re.fullmatch(r"cen|censored|nondetect|nd|bdl", part) for part in parts
    ):
        return np.where(column.fillna(False).to_numpy(bool), Cell.BELOW, Cell.NUMBER)
    named = any(map(_FLAG_WORD.fullmatch, {*parts} - {"code", "cd"}))
    if not is_text(column) or not (named or all(len(cell) <= 3 for cell in spread(column, 30))):
        return None
    codes, distinct = column.factorize()
    if len(distinct) > 50 or (not named and any(len(cell) > 3 for cell in distinct)):
        return None
    kinds = [_mark(simplified(cell), named) for cell in distinct]
    return np.array([*kinds, Cell.NUMBER])[codes] if any(kinds) else None


def _mark(flag: str, named: bool) -> Cell:
    if re.fullmatch(r"[<≤]\D*", flag) or (named and (flag in ("u", "uj", "lt") or is_non_detect(flag))):
        return Cell.BELOW
    return Cell.ABOVE if re.fullmatch(r"[>≥]\D*", flag) or (named and flag == "gt") else Cell.NUMBER


def _owner(flag: str, marks: np.ndarray, columns: dict[str, pd.Series], numeric: list[str]) -> str | None:
    """The column that a flag column describes: the one named like it, or the result, or a neighbour."""
    order = {name: i for i, name in enumerate(columns)}
    stem = [part for part in words(flag) if not _FLAG_WORD.fullmatch(part)]

    def likelihood(name: str) -> tuple:
        parts = words(name)
        distance = abs(order[name] - order[flag])
        shared = len(commonprefix([stem, parts])) or int(bool(stem) and {*stem} <= {*parts})
        result = any(map(RESULT_WORD.fullmatch, parts))
        # Limits repeat, so of two neighbours the owner has fewer distinct values in the flagged rows.
        repeats = -columns[name][marks != Cell.NUMBER].nunique() if distance == 1 else 0
        return (
            shared,
            parts == stem,
            result and (bool(shared) or distance == 1),
            result and not shared,
            -distance,
            repeats,
        )

    candidates = [name for name in numeric if not is_identifier(name) and not names_limit(name)]
    best = max(candidates, key=likelihood, default=None)
    return best if best and (any(likelihood(best)[:4]) or abs(order[best] - order[flag]) == 1) else None
