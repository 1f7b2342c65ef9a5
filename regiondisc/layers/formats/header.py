"""Find the table in a grid of cells: its header among title rows, its units row, and its footer."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median

import numpy as np
import pandas as pd

from ...errors import InputError
from ..parsing.names import coordinate_pairs, is_unit
from ..parsing.numerals import Cell, is_text, parse_cell, simplified
from ..reading import Raw, Reading
from ..report import counted

Rows = list[list[str]]

_RDB_FORMAT = re.compile(r"\d*[sdn]", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(grand |sub)?totals?|sum(me)?|mean|average|avg|median|min(imum)?|max(imum)?|count|"
    r"st(d|\.)? ?dev\.?|gesamt"
)
_FOOTER_ROWS = 30


@dataclass(frozen=True)
class Header:
    """The column names (none if there is no header), and the position of the first row after them."""

    names: list[str]
    body: int


def find_header(rows: Rows, reading: Reading) -> Header:
    """Settle the header among a grid's first rows, whose cells have been stripped."""
    row = reading.settle("header_row", guess_header_row(rows))
    if row == 0:
        reading.assume("No row of column names was found, so the columns are numbered.")
        return Header([], _first_data_row(rows) or 0)
    if row > len(rows) or not any(rows[row - 1]):
        raise InputError(
            f"Row {row} is empty, so it cannot be the header row. Choose the row of column names."
        )
    if row > 1:
        reading.found(
            f"The column names are in row {row}, under {counted(row - 1, 'row')} of titles or comments."
        )
    names = rows[row - 1]
    if row < len(rows) and _completes(names, rows[row]):
        return Header([low or high for high, low in zip_longest(names, rows[row], fillvalue="")], row + 1)
    above = rows[row - 2] if row > 1 and _filled(rows[row - 2]) > 1 else []
    return Header([name or (above[i] if i < len(above) else "") for i, name in enumerate(names)], row)


def guess_header_row(rows: Rows) -> int:
    """The row of column names, counted from 1, or 0 if the data start without one."""
    width = _usual_width(rows)
    wide = [i for i, row in enumerate(rows) if _filled(row) > width / 2]
    data = _first_data_row(rows)
    near = [i for i, row in enumerate(rows) if _filled(row) > 1 and (data is None or i <= data + 3)]
    with_axes = [i for i in near if _filled(rows[i]) >= width / 3 and names_coordinates(rows[i])]
    if with_axes:
        cells = len(rows[data or 0])

        def likeness(i: int) -> tuple[float, bool]:
            return min(_filled(rows[i]), width) - sum(map(_is_number, rows[i][:10])) / 2, len(
                rows[i]
            ) == cells

        return max(with_axes, key=likeness) + 1
    if data is None:
        return wide[0] + 1 if wide else 0
    above = [i for i in wide if i < data]
    if above:
        return max(above, key=lambda i: (len({*rows[i]} - {""}) - 2 * _unit_count(rows[i]), i)) + 1
    years = [cell for cell in rows[data] if re.fullmatch(r"(19|20)\d\d", cell)]
    return data + 1 if len(years) == _filled(rows[data]) - 1 > 1 else 0


def tidy_ends(table: pd.DataFrame, reading: Reading) -> Raw:
    """Take units and format rows from the top of a table, totals and notes from its end, and blank rows."""
    table = table[table.notna().any(axis=1)] if table.iloc[:, 0].hasnans else table
    top = _as_rows(table.head(50))
    numeric = _numeric_columns(top[1:])
    units: dict[str, str] = {}
    skipped = []
    for i, row in enumerate(top[:4]):
        if len(row) > 1 and all(_RDB_FORMAT.fullmatch(cell) for cell in row):
            skipped.append(i)
        elif not units and _is_units_row(row, numeric):
            units = {
                name: cell.strip("()[]")
                for name, cell in zip(table.columns, row, strict=True)
                if cell.strip("-")
            }
            skipped.append(i)
            reading.found(f"A row under the header gives the units of {counted(len(units), 'column')}.")
    if skipped:
        table = table.drop(table.index[skipped])
    table = reading.set_aside(table, _repeats_header(table), "the header, repeated")
    return Raw(reading.set_aside(table, _footer(table), "totals or notes under the table"), units=units)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _usual_width(rows: Rows) -> float:
    widths = [_filled(row) for row in rows if any(row)]
    tabular = [width for width in widths if width > 1] or widths
    return median(tabular[len(tabular) // 2 :]) if tabular else 0


def _is_number(cell: str) -> bool:
    return parse_cell(cell)[0] <= Cell.ABOVE


def _is_word(cell: str) -> bool:
    return parse_cell(cell)[0] == Cell.WORD


def _numeric_columns(rows: Rows) -> list[int]:
    body = [row for row in rows if _filled(row) > 1]
    columns = zip_longest(*body[len(body) // 2 :][-20:], fillvalue="")
    return [
        i
        for i, cells in enumerate(columns)
        if sum(map(_is_number, cells)) >= max(1, sum(map(_is_word, cells)))
    ]


def _first_data_row(rows: Rows) -> int | None:
    numeric, width = _numeric_columns(rows), _usual_width(rows)
    for i, row in enumerate(rows):
        cells = [row[column] for column in numeric if column < len(row)]
        if _filled(row) > width / 2 and sum(map(_is_number, cells)) > sum(map(_is_word, cells)):
            return i
    return None


def names_coordinates(row: list[str]) -> bool:
    """Whether a row holds the names of two axes, as opposed to a remark such as ``Latitude: 54.1``."""
    labels = [cell for cell in row if not re.search(r"\d[.,]\d|[:=] ?-?\d|\d ?°", cell)]
    return bool(coordinate_pairs(labels))


def _unit_count(cells: list[str]) -> int:
    return sum(map(is_unit, cells))


def _completes(names: list[str], below: list[str]) -> bool:
    """Whether the next row names the columns under a merged cell, as ``As`` and ``Pb`` under ``Metals``."""
    cells = [cell for cell in below if cell]
    pairs = list(zip_longest(names, below, fillvalue=""))
    interlock = any(low and not high for high, low in pairs) and any(high and not low for high, low in pairs)
    return (
        interlock
        and not any(map(_is_number, cells))
        and _unit_count(cells) < len(cells) / 2
        and len(cells) > 1
    )


def _is_units_row(row: list[str], numeric: list[int]) -> bool:
    if numeric and {*row} <= {"", "-"}:
        return True
    cells = [row[i] for i in numeric if row[i].strip("-")]
    if not cells or sum(map(_is_number, cells)) > len(cells) / 4:
        return False
    return _unit_count(cells) >= len(cells) / 2 or simplified(row[0]).strip("#:") in ("unit", "units")


def _as_rows(table: pd.DataFrame) -> Rows:
    return [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in table.to_numpy(object)]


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
            _filled(row) == 1 < len(row)
            and is_text(table.iloc[:, first])
            and re.search(r"^[#*`]|:|( .*){3}", label)
        )
        if not (summary or note):
            break
        footer[-back] = True
    return footer
