"""The rows round a table's data that are not data: units, detection limits, totals and notes."""

import re

import numpy as np
import pandas as pd

from ...parsing.names import is_unit
from ...parsing.numerals import is_text, parse_cell, simplified
from ...reading import Raw, Reading
from ...report import counted
from .header import Rows, filled, is_number, is_word, numeric_columns

_RDB_FORMAT = re.compile(r"\d*[sdn]", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(grand |sub)?totals?|sum(me)?|mean|average|avg|median|min(imum)?|max(imum)?|count|"
    r"st(d|\.)? ?dev\.?|gesamt"
)
_LOWER_LIMITS = re.compile(
    r"(?!.*(upper|max))(([a-z.]+[ _]){0,2}"
    r"((det(ection|\.)?|report(ing)?|quanti\w+|lower)[ _]?(limit|level)s?|"
    r"l[ií]mite?s? (of|de) (d[eé]tec|report|[qc]uanti)\w+)|detection|(nachweis|bestimmungs)grenze|"
    r"nwg|l\.?o\.?[dqr]|[mil]?d\.?l|lld|[mp]?[rq]l|eql)\b\W*(\(.*|\[.*|pp[mb])?"
)
_ABOUT_THE_ANALYSIS = re.compile(r"(upper|max\w*) (\w+ )?limits?\W*|udl|((analy\w+|lab) )?method( code)?\W*")
_MARGIN_ROWS = 8
_FOOTER_ROWS = 30


def tidy_ends(table: pd.DataFrame, above: Rows, reading: Reading) -> Raw:
    """Take off the rows that are not data, and blank rows. `above` holds the header and the rows over it."""
    table = table[table.notna().any(axis=1)] if table.iloc[:, 0].hasnans else table
    top = _as_rows(table.head(50))
    numeric = numeric_columns(top[1:])
    units: dict[str, str] = {}
    skipped = []
    for i, row in enumerate(top[:_MARGIN_ROWS]):
        if i < 4 and len(row) > 1 and all(_RDB_FORMAT.fullmatch(cell) for cell in row):
            skipped.append(i)
        elif not units and (i < 4 or _label(row) in ("unit", "units")) and _is_units_row(row, numeric):
            units = _by_column(table, [cell.strip("()[]") for cell in row])
            units = {name: unit for name, unit in units.items() if _label([unit]) not in ("unit", "units")}
            skipped.append(i)
            reading.found(f"A row under the header gives the units of {counted(len(units), 'column')}.")
    if skipped:
        table = table.drop(table.index[skipped])
    for row in above:
        if _label(row) in ("unit", "units") and not units:
            units = _by_column(table, [cell if is_unit(cell) and i else "" for i, cell in enumerate(row)])
        _note_limits(table, row, reading)
    table = reading.set_aside(table, _repeats_header(table), "the header, repeated")
    table = reading.set_aside(table, _about_the_analysis(table, reading), "detection limits or methods")
    return Raw(reading.set_aside(table, _footer(table), "totals or notes under the table"), units=units)


def _as_rows(table: pd.DataFrame) -> Rows:
    return [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in table.to_numpy(object)]


def _label(row: list[str]) -> str:
    """What a row calls itself: its first cell, or its last if that alone is text and a gap precedes it."""
    *others, last = [cell for cell in row if cell] or [""]
    at_end = len(row) > 2 and row[-1] and not row[-2] and is_word(last) and all(map(is_number, others))
    return simplified(last if at_end or not others else others[0]).strip("#: ")


def _by_column(table: pd.DataFrame, row: list[str]) -> dict[str, str]:
    return {name: cell for name, cell in zip(table.columns, row, strict=False) if cell.strip("-")}


def _is_units_row(row: list[str], numeric: list[int]) -> bool:
    if numeric and {*row} <= {"", "-"}:
        return True
    cells = [row[i] for i in numeric if row[i].strip("-")]
    if not cells or sum(map(is_number, cells)) > len(cells) / 4:
        return False
    return sum(map(is_unit, cells)) >= len(cells) / 2 or _label(row) in ("unit", "units")


def _note_limits(table: pd.DataFrame, row: list[str], reading: Reading) -> None:
    if _LOWER_LIMITS.fullmatch(_label(row)):
        for name, cell in _by_column(table, row).items():
            if (limit := abs(parse_cell(cell)[1])) > 0:
                reading.declared.limits.setdefault(name, limit)


def _about_the_analysis(table: pd.DataFrame, reading: Reading) -> np.ndarray:
    """The rows at either end that give each column's limits or method. The lower limits are noted."""
    marked = np.zeros(len(table), bool)
    ends = np.unique(np.r_[: min(_MARGIN_ROWS, len(table)), max(0, len(table) - _MARGIN_ROWS) : len(table)])
    rows = _as_rows(table.iloc[ends])
    labels = [_label(row) for row in rows]
    for at, row, label in zip(ends, rows, labels, strict=True):
        # A site may be called DL. Its row is then as full as the others, or its name comes again.
        is_site = (len(label) <= 2 and filled(row) == max(map(filled, rows))) or labels.count(label) > 1
        if not is_site and (_LOWER_LIMITS.fullmatch(label) or _ABOUT_THE_ANALYSIS.fullmatch(label)):
            marked[at] = True
            _note_limits(table, row, reading)
    return marked


def _repeats_header(table: pd.DataFrame) -> np.ndarray:
    """The rows that files joined end to end bring with them."""
    if table.shape[1] < 2 or not all(is_text(column) for _, column in table.items()):
        return np.zeros(len(table), bool)
    return np.logical_and(*((table[name] == name).to_numpy() for name in table.columns[:2]))


def _footer(table: pd.DataFrame) -> np.ndarray:
    """The last rows, if they hold a summary (whose "coordinates" would be sums) or a lone sentence."""
    footer = np.zeros(len(table), bool)
    rows = _as_rows(table.tail(_FOOTER_ROWS))
    for back, row in enumerate(reversed(rows[1:]), 1):
        first = next((i for i, cell in enumerate(row) if cell), 0)
        label = simplified(row[first]).rstrip(":")
        summary = _SUMMARY.fullmatch(label) and sum(other[first] == row[first] for other in rows) == 1
        note = (
            filled(row) == 1 < len(row)
            and is_text(table.iloc[:, first])
            and re.search(r"^[#*`]|:|( .*){3}", label)
        )
        if not (summary or note):
            break
        footer[-back] = True
    return footer
