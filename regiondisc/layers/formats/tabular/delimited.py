"""The rows under a text file's header, parsed by Arrow. Those that do not fit are mended or set aside."""

import re
from collections.abc import Callable, Collection
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ....errors import InputError
from ...parsing.cells import are_dotted_labels
from ...parsing.names import distinct_names
from ...parsing.numerals import is_text
from ...reading import Reading
from ...report import counted
from .header import Rows, is_number
from .lines import COMMENT, split_line

_LONGEST_ROW = 2**25
_UNCLOSED = "A quotation mark opens a cell and is never closed{}. Remove it, or save the file again as CSV."


class _Body(NamedTuple):
    """The text under the header, as a view that spares a copy, and whether it holds any quotation mark."""

    text: memoryview
    quoted: bool


def read_delimited(
    content: bytes, start: int, names: list[str], data: Rows, separator: str, reading: Reading
) -> pd.DataFrame:
    """The rows from the byte `start` on. `data` holds the first of them, already split into cells."""
    body, names = _unpadded(content, start, separator), distinct_names(names)
    ragged: dict[int, str] = {}

    def keep(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    decimal, numeric = _plain_columns(names, data, reading.options.decimal)
    cells = dict(zip(names, zip_longest(*data, fillvalue=""), strict=False))
    numeric = [
        name
        for name in numeric
        if name not in (reading.options.verbatim or ()) and not are_dotted_labels(name, list(cells[name]))
    ]
    table = _parse(body, names, separator, numeric, decimal)
    if table is None:
        table = _parse(body, names, separator, on_ragged=keep)
    elif numeric:
        reading.settle("decimal", decimal)
    if table is None:
        raise InputError(_UNCLOSED.format(""))
    _check_quotes(body, table, ragged, separator)
    if not ragged:
        return table
    table.index = np.delete(np.arange(len(table) + len(ragged)), list(ragged))
    return pd.concat([table, _mended(ragged, names, separator, reading)]).sort_index()


def _plain_columns(names: list[str], data: Rows, decimal: str | None) -> tuple[str, list[str]]:
    """The decimal mark, and the columns whose first cells are all bare decimal numbers with that mark."""
    columns = ["\n".join(cells) + "\n" for cells in zip_longest(*data, fillvalue="")]
    plain = {}
    for mark in decimal or ".,":
        bare = re.compile(rf"((-?\d+([{mark}]\d+)?([eE][-+]?\d+)?|NaN)?\n)*")
        fraction = re.compile(rf"(?m)[{mark}](\d\d?|\d{{4,}})$")  # 1.234 could be a thousand and more.
        pairs = zip(names, columns, strict=False)
        plain[mark] = [name for name, cells in pairs if fraction.search(cells) and bare.fullmatch(cells)]
    return max(plain.items(), key=lambda each: len(each[1]))


def _unpadded(content: bytes, start: int, separator: str) -> _Body:
    """The text from `start` on, without padding that would hide a cell's opening quote or count as a cell."""
    quoted = content.find(b'"', start) >= 0
    mark, first = separator.encode(), content[start : content.find(b"\n", start)]
    spaced = quoted and first.count(mark) == first.count(mark + b" ") > 0
    if separator != " " and not spaced and b"\0" not in content:
        return _Body(memoryview(content)[start:], quoted)
    text = content[start:].replace(b"\0", b"")
    if separator == " ":
        text = text.replace(b"\t", b" ")
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        text = text.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")
    elif spaced:
        text = text.replace(mark + b' "', mark + b'"')
    return _Body(memoryview(text), quoted)


def _parse(
    body: _Body,
    names: list[str],
    separator: str,
    numeric: Collection[str] = (),
    decimal: str = ".",
    on_ragged: Callable[[pyarrow.csv.InvalidRow], str] | None = None,
) -> pd.DataFrame | None:
    """The rows, as text but for the `numeric` columns, or None if some row does not fit."""
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(body.text),
            # Arrow numbers the ragged rows only when it reads on one thread.
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=not on_ragged, block_size=_LONGEST_ROW if on_ragged else 2**20
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=body.quoted, invalid_row_handler=on_ragged
            ),
            pyarrow.csv.ConvertOptions(
                column_types={name: pa.float64() if name in numeric else pa.large_string() for name in names},
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
                decimal_point=decimal,
            ),
        ).to_pandas(split_blocks=True, self_destruct=True)
    except pa.ArrowInvalid:
        return None


def _check_quotes(body: _Body, table: pd.DataFrame, ragged: dict[int, str], separator: str) -> None:
    """Refuse a file in which a stray quote has swallowed whole rows."""
    if not body.quoted or line_count(body.text) <= len(table) + len(ragged):
        return
    whole_row = rf"\n([^\n]*{re.escape(separator)}){{{min(table.shape[1] - 1, 50)}}}[^\n]*\d|\n.*\d.*\n$"
    for column in [
        pd.Series(list(ragged.values()), dtype="str"),
        *filter(is_text, (table[name] for name in table)),
    ]:
        broken = column[column.str.contains("\n", regex=False)]
        for cell in broken[broken.str.count(whole_row) > 0].head(1):
            raise InputError(_UNCLOSED.format(f", at {cell.splitlines()[0][:60]!r}"))


def _mended(ragged: dict[int, str], names: list[str], separator: str, reading: Reading) -> pd.DataFrame:
    """The ragged rows that are safe to keep: those that only lack, or only add, blank cells at the end."""
    rows = {at: cells for at, text in ragged.items() if any(cells := split_line(text, separator))}
    width = len(names)
    for at in rows if separator == "\t" else ():  # Rows typed by hand may have spaces in place of tabs.
        if len(cells := ragged[at].split()) == width and all(map(is_number, cells[1:])):
            rows[at] = cells
    cut = [[cell or None for cell in (cells + [""] * width)[:width]] for cells in rows.values()]
    table = pd.DataFrame(cut, index=pd.Index(list(rows), dtype=int), columns=names, dtype="str")
    faults = {
        "comment lines": lambda at: COMMENT.match(ragged[at]) or ragged[at].startswith(">"),
        "more cells than the header has names": lambda at: any(rows[at][width:]),
        "fewer cells than the header has names": lambda at: separator == " ",
    }
    for reason, fault in faults.items():
        whole = table.assign(**{"whole line": pd.Series(ragged, dtype="str").reindex(table.index)})
        kept = reading.set_aside(whole, np.array([bool(fault(at)) for at in table.index], bool), reason)
        table = table.loc[kept.index]
    if short := sum(1 < len(rows[at]) < width for at in table.index):
        reading.assume(f"{counted(short, 'row')} had too few cells. The last ones were taken to be blank.")
    return table


def line_count(text: bytes | memoryview) -> int:
    """The number of line feeds."""
    codes = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + 2**18] == 10)) for at in range(0, len(codes), 2**18))
