"""Several tables on one sheet, side by side or under each other."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

from ....core.bookkeeping import names_label
from ...parsing.names import axis_name, is_unit
from ..records import cell_text
from .header import Rows, guess_header_row, is_number, is_word, names_coordinates

Cells = list[list[Any]]

TOP_ROWS = 200
RANGE = re.compile(r"([A-Z]{1,3})([1-9]\d*):([A-Z]{1,3})([1-9]\d*)")
_LEAST_ROWS = 3


class Block(NamedTuple):
    """A rectangle of cells, counted from 0. `bottom` and `right` lie just outside it."""

    top: int
    bottom: int
    left: int
    right: int

    @classmethod
    def named(cls, text: str) -> "Block | None":
        """The block of a range such as ``A3:C27``, if the text is one."""
        if (match := RANGE.fullmatch(text)) is None:
            return None
        return cls(int(match[2]) - 1, int(match[4]), column_number(match[1]) - 1, column_number(match[3]))

    def __str__(self) -> str:
        return f"{_letters(self.left + 1)}{self.top + 1}:{_letters(self.right)}{self.bottom}"

    def of(self, cells: Cells) -> Cells:
        """The block's own cells."""
        return [row[self.left : self.right] for row in cells[self.top : self.bottom]]


def column_number(letters: str) -> int:
    """A column's number, from 1.

    >>> column_number("AB"), _letters(28)
    (28, 'AB')
    """
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters, 0)


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def as_text(cells: Cells) -> Rows:
    """The cells as stripped text."""
    return [[cell_text(cell) for cell in row] for row in cells]


def header_of(cells: Cells) -> list[str]:
    """The likeliest row of column names, or none."""
    rows = as_text(cells[:TOP_ROWS])
    return rows[row - 1] if (row := guess_header_row(rows)) else []


def find_tables(cells: Cells) -> list[Block]:
    """The tables in a rectangular grid whose blank cells are None."""
    tables = []
    for left, right in _side_by_side(cells):
        strip = cells if right - left == len(cells[0]) else Block(0, len(cells), left, right).of(cells)
        for top, bottom in pairwise([*_table_starts(strip), len(cells)]):
            while bottom > top + 1 and not _filled(strip[bottom - 1]):
                bottom -= 1
            tables.append(Block(top, bottom, left, right))
    return tables


def _filled(row: Sequence[Any]) -> int:
    return len(row) - row.count(None)


def _side_by_side(cells: Cells) -> list[tuple[int, int]]:
    """The columns of each table. Another may start after a blank column, or where a key is named again."""
    width = len(cells[0])
    used = [any(row[at] is not None for row in cells) for at in range(width)]
    names = [name.lower() for name in header_of(cells)]
    again = {at for at, name in enumerate(names) if names_label(name) and name in names[:at]}
    edges = [
        at for at in range(1, width) if used[at] and any(used[:at]) and (not used[at - 1] or at in again)
    ]
    starts = [0]
    for start, end in pairwise([*edges, width]):
        left, right = Block(0, len(cells), starts[-1], start), Block(0, len(cells), start, end)
        if sum(used[start:end]) > 1 and _are_separate(left.of(cells), right.of(cells)):
            starts.append(start)
    if len(starts) == 1:
        return [(0, width)]
    return [
        (start, max(at for at in range(end) if used[at]) + 1) for start, end in pairwise([*starts, width])
    ]


def _are_separate(left: Cells, right: Cells) -> bool:
    """Whether the rows of two neighbouring blocks are about different things, judging by their keys."""
    ours, theirs = _keys(left), _keys(right)
    if not ours or not theirs:
        return False
    first, second = next(iter(ours.values())), next(iter(theirs.values()))
    shared = [(ours[name], theirs[name]) for name in ours if name in theirs]
    if len({*first.values()} & {*second.values()}) > len({*second.values()}) / 2:
        shared.append((first, second))
    if shared:
        # Within one table a key may be repeated, to be read more easily. It then agrees in every row.
        return not any(b.items() <= a.items() for a, b in shared)
    shorter = min(first, second, key=len)
    has_gaps = max(shorter) - min(shorter) >= len(shorter)
    return not has_gaps and abs(len(first) - len(second)) >= _LEAST_ROWS


def _keys(cells: Cells) -> dict[str, dict[int, str]]:
    """The cells, by row, of a block's columns of ids and coordinates, and of a first column of text."""
    rows = as_text(cells[:TOP_ROWS])
    if not (header := guess_header_row(rows)):
        return {}
    keys: dict[str, dict[int, str]] = {}
    first = next(at for at, name in enumerate(rows[header - 1]) if name)
    for at, name in enumerate(rows[header - 1]):
        if at == first or names_label(name) or (axis_name(name) and names_coordinates(rows[header - 1])):
            body = enumerate(cells[header:], header)
            column = {i: cell_text(row[at]) for i, row in body if row[at] is not None and _filled(row) > 1}
            texts = at == first and all(
                is_word(cell) and not is_unit(cell) for cell in [*column.values()][1:20]
            )
            if column and (texts or at != first or names_label(name) or axis_name(name)):
                keys[name.lower()] = column
    return keys


def _table_starts(cells: Cells) -> list[int]:
    """The first rows of tables under each other: each has a header of its own, after a row with no data."""
    gaps = [at for at, row in enumerate(cells) if _filled(row) <= 1]
    sections = [(a + 1, b) for a, b in pairwise([-1, *gaps, len(cells)]) if b - a > 2]
    headed = [(top, names) for top, end in sections if (names := _own_header(cells[top : min(end, top + 4)]))]
    ends = dict(sections)
    starts: list[int] = []
    last: list[str] = []
    for top, names in headed:
        # A few rows above the first table are its titles. Under a repeated header the same table goes on.
        if names != last and (starts or names_coordinates(names) or ends[top] - top > 3 * _LEAST_ROWS):
            titles = max((end for _, end in sections if end <= top), default=0)
            starts.append(next(at for at in range(titles, top + 1) if _filled(cells[at])) if starts else 0)
            last = names
    return starts or [0]


def _own_header(cells: Cells) -> list[str]:
    """The first row, if it is distinct words that stand over most of the numbers in the last."""
    if not all(cell is None or isinstance(cell, str) and not is_number(cell) for cell in cells[0]):
        return []
    names, data = as_text([cells[0], cells[-1]])
    over = [names[at] for at, cell in enumerate(data) if is_number(cell)]
    distinct = len({*names} - {""}) > _filled(cells[0]) / 2 and not all(map(is_unit, filter(None, over)))
    return names if distinct and sum(map(is_word, over)) > len(over) / 2 else []
