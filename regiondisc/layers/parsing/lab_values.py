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
from .cells import Typed
from .names import axis_name, is_identifier
from .numerals import Cell, is_non_detect, is_text, simplified, spread

_FLAG_WORD = re.compile(
    r"q|qual\w*|flags?|rmrk|remarks?|rem|cen|cens\w*|sign|op|operator|prefix|mod\w*|cd|code|condition|nondetect|nd|bdl"
)
_LIMIT_WORD = re.compile(r"lo[dqr]|mdl|dl|rl|pql|limit")
_RESULT_WORD = re.compile(r"result\w*|values?|va|conc\w*|measure\w*")
_ANALYTE = re.compile(r"analyte|parameter|characteristic|determinand|element|constituent", re.IGNORECASE)
_CALENDAR = {"year", "month", "day", "date", "time"}
_SIGNED = re.compile(
    r"elev\w*|alt\w*|depth|height|z|temp\w*|eh|orp|redox|mag\w*tude|year|δ\w*|delta|anomaly|loi"
)
_MARKS = ["<", ">"]
_MARK_CODES = np.array([{Cell.BELOW: 0, Cell.ABOVE: 1}.get(kind, -1) for kind in Cell], np.int8)


def with_qualifiers(typed: Typed, coordinates: list[str], reading: Reading) -> pd.DataFrame:
    """The table with a qualifier column after each censored one, and its flag columns in its metadata."""
    columns, kinds = dict(typed.columns), dict(typed.kinds)
    untouched = {*coordinates, *(reading.options.verbatim or ())}
    numeric = [
        name for name, column in columns.items() if column.dtype.kind in "fi" and name not in untouched
    ]
    flags = _add_flag_columns(columns, kinds, numeric, reading)
    if reading.options.negative_limits:
        for name in filter(_could_be_concentration, numeric):
            if (negative := columns[name].to_numpy() < 0).any():
                columns[name] = columns[name].abs()
                kinds[name] = np.where(negative, Cell.BELOW, kinds.get(name, Cell.NUMBER))
    ordered = {}
    for name, column in columns.items():
        ordered[name] = (
            _with_limits(name, columns, kinds[name], numeric, reading) if name in kinds else column
        )
        if name in kinds:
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


def _could_be_concentration(name: str) -> bool:
    return not (axis_name(name) or any(map(_SIGNED.fullmatch, words(name))))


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

    def evidence(name: str) -> tuple:
        parts = words(name)
        distance = abs(order[name] - order[flag])
        shared = len(commonprefix([stem, parts])) or int(bool(stem) and {*stem} <= {*parts})
        result = any(map(_RESULT_WORD.fullmatch, parts))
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

    candidates = [name for name in numeric if not is_identifier(name) and not _is_limit(name)]
    best = max(candidates, key=evidence, default=None)
    return best if best and (any(evidence(best)[:4]) or abs(order[best] - order[flag]) == 1) else None


def _is_limit(name: str) -> bool:
    return any(map(_LIMIT_WORD.fullmatch, words(name)))


def _with_limits(
    name: str, columns: dict[str, pd.Series], kinds: np.ndarray, numeric: list[str], reading: Reading
) -> pd.Series:
    """The column with a limit for each non-detect that came without one."""
    column, below = columns[name].astype(float), kinds == Cell.BELOW
    if not (below & column.isna()).any():
        return column
    count = counted(int((below & column.isna()).sum()), "non-detect")
    for other in numeric:
        stem = {part for part in words(other) if not _LIMIT_WORD.fullmatch(part)}
        general = any(map(_RESULT_WORD.fullmatch, words(name))) or not stem - {"detection", "reporting"}
        if other != name and _is_limit(other) and (general or (stem and stem <= {*words(name)})):
            column = column.mask(below & column.isna(), columns[other])
            reading.assume(f"In {name!r}, the limits of {count} were taken from {other!r}.")
            break
    return _with_likely_limits(name, column, below, columns, reading)


def _with_likely_limits(
    name: str, column: pd.Series, below: np.ndarray, columns: dict[str, pd.Series], reading: Reading
) -> pd.Series:
    """Give the remaining non-detects a limit from their column, or in a long table from their analyte."""
    unstated = below & column.isna()
    if not unstated.any():
        return column
    start = f"In {name!r}, {counted(int(unstated.sum()), 'non-detect')} gave no limit, and"
    analytes = [other for other in columns if _ANALYTE.search(other) and is_text(columns[other])]
    stated, measured = column.where(below), column.where(~below & (column > 0))
    if analytes and any(map(_RESULT_WORD.fullmatch, words(name))):
        by = columns[analytes[0]]
        limit = stated.groupby(by).transform(_commonest).fillna(measured.groupby(by).transform("min"))
        reading.assume(
            f"{start} took the commonest limit, or else the smallest value, of each {analytes[0]!r}."
        )
    elif stated.count() or measured.count():
        limit = _commonest(stated) if stated.count() else measured.min()
        basis = "commonest stated limit" if stated.count() else "smallest measured value"
        reading.assume(f"{start} became <{limit:g}, the column's {basis}.")
    else:
        return column
    return column.mask(unstated, limit)


def _commonest(values: pd.Series) -> float:
    return values.mode().min()
