"""Find a table's header among the title rows of a grid of cells."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median

from ...parsing.names import axis_name, coordinate_pairs, is_unit
from ...parsing.numerals import Cell, parse_cell
from ...reading import Reading
from ...report import counted

Rows = list[list[str]]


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
        raise reading.ask(
            f"Row {row} is empty, so it cannot be the header row. Choose the row of column names.",
            "header_row",
        )
    if row > 1:
        reading.found(
            f"The column names are in row {row}, under {counted(row - 1, 'row')} of titles or comments."
        )
    names = rows[row - 1]
    if row < len(rows) and _completes(names, rows[row]):
        pairs = zip_longest(names, rows[row], fillvalue="")
        # "Latitude" over "degrees" must keep saying what it is.
        both = [
            f"{high} {low}" if axis_name(high) and not axis_name(low) else low or high for high, low in pairs
        ]
        return Header(both, row + 1)
    above = rows[row - 2] if row > 1 and filled(rows[row - 2]) > 1 else []
    return Header([name or (above[i] if i < len(above) else "") for i, name in enumerate(names)], row)


def guess_header_row(rows: Rows) -> int:
    """The row of column names, counted from 1, or 0 if the data start without one."""
    width = _usual_width(rows)
    wide = [i for i, row in enumerate(rows) if filled(row) > width / 2]
    data = _first_data_row(rows)
    near = [i for i, row in enumerate(rows) if filled(row) > 1 and (data is None or i <= data + 3)]
    with_axes = [i for i in near if filled(rows[i]) >= width / 3 and names_coordinates(rows[i])]
    if with_axes:
        cells = len(rows[data or 0])

        def likeness(i: int) -> tuple[float, bool]:
            return min(filled(rows[i]), width) - sum(map(is_number, rows[i][:10])) / 2, len(rows[i]) == cells

        return max(with_axes, key=likeness) + 1
    if data is None:
        return wide[0] + 1 if wide else 0
    above = [i for i in wide if i < data]
    if above:
        return max(above, key=lambda i: (len({*rows[i]} - {""}) - 2 * _unit_count(rows[i]), i)) + 1
    if data and _is_sparse_header(rows[data - 1], width):
        return data
    years = [cell for cell in rows[data] if re.fullmatch(r"(19|20)\d\d", cell)]
    return data + 1 if len(years) == filled(rows[data]) - 1 > 1 else 0


def filled(row: list[str]) -> int:
    """How many cells are not blank."""
    return len(row) - row.count("")


def _is_sparse_header(row: list[str], width: float) -> bool:
    """Whether words span the table, though most columns have no name of their own, as under merged cells."""
    named = [at for at, cell in enumerate(row) if cell]
    return len(named) > 2 and named[-1] >= width / 2 and not any(map(is_number, row))


def _usual_width(rows: Rows) -> float:
    widths = [filled(row) for row in rows if any(row)]
    tabular = [width for width in widths if width > 1] or widths
    return median(tabular[len(tabular) // 2 :]) if tabular else 0


def is_number(cell: str) -> bool:
    """Whether a cell is a number or a limit."""
    return parse_cell(cell)[0] <= Cell.ABOVE


def is_word(cell: str) -> bool:
    """Whether a cell is neither a number nor a mark for a missing one."""
    return parse_cell(cell)[0] == Cell.WORD


def numeric_columns(rows: Rows) -> list[int]:
    """The positions of the columns that hold numbers in the later rows."""
    body = [row for row in rows if filled(row) > 1]
    columns = zip_longest(*body[len(body) // 2 :][-20:], fillvalue="")
    return [
        i for i, cells in enumerate(columns) if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
    ]


def _first_data_row(rows: Rows) -> int | None:
    numeric, width = numeric_columns(rows), _usual_width(rows)
    for i, row in enumerate(rows):
        cells = [row[column] for column in numeric if column < len(row)]
        if filled(row) > width / 2 and sum(map(is_number, cells)) > sum(map(is_word, cells)):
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
        and not any(map(is_number, cells))
        and _unit_count(cells) < len(cells) / 2
        and len(cells) > 1
    )
