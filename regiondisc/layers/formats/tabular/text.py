"""CSV, TSV, USGS RDB, and columns of text separated by spaces."""

import csv
import io
import re
from itertools import zip_longest

import pandas as pd

from ....core.bookkeeping import names_label
from ....errors import InputError
from ...limits import MAX_ROWS, check_rows
from ...options import SEPARATORS
from ...parsing.names import distinct_names
from ...reading import Raw, Reading
from .blocks import Block, Cells, find_tables
from .delimited import line_count, read_delimited
from .dialects import dialect_of, with_events
from .grid import read_grid
from .header import Rows, find_header
from .lines import COMMENT, guess_separator, refitted, top_lines, top_rows, usual_width
from .margins import tidy_ends
from .titles import read_titles

_LARGEST_SHEET = 2**22  # In bytes, and in cells. Nobody lays out several tables by hand in more.


def read_text(content: bytes, reading: Reading) -> Raw:
    """Read a table of UTF-8 text, whose cells stay text unless a whole column is plainly numbers."""
    dialect = dialect_of(content)
    content = dialect.content
    lines = top_lines(content)
    if "".join(lines).count("\0") > len("".join(lines)) / 2 or re.search("[\x01-\x08]", "".join(lines[:5])):
        raise InputError("The file is not a table of text. Save it as CSV, Excel or GeoPackage.")
    if not any(line.strip() for line in lines):
        raise InputError("The file holds only blank lines. Export it again.")
    separator = reading.settle("separator", dialect.separator or guess_separator(lines))
    reading.found(f"Text separated by {SEPARATORS[separator]}{'s' * (separator != ' ')}.")
    rows, ends = top_rows(lines, separator)
    if cells := _several_tables(content, rows, separator, reading):
        return read_grid(cells, "", reading.options.layer, reading)
    header = find_header(rows, reading)
    start = ends[header.body - 1] if header.body else 0
    read_titles(dialect.titles or content[:start].decode(), reading)
    data = [row for row in rows[header.body :] if any(row)]
    if not data:
        raise InputError("The file has column names but no rows of data. Export it again with its rows.")
    # A file whose size suggests too many rows has its lines counted now, to be refused before it is parsed.
    looks_long = len(content) * len(ends) > MAX_ROWS / 2 * ends[-1]
    if looks_long and (count := line_count(content)) > MAX_ROWS:
        check_rows(count - content.count(b"\n\n") - len(lines))
    table = None
    if separator == " " and header.names and any(len(row) != len(header.names) for row in data):
        table = _aligned_columns(content[start:], content[:start].decode().splitlines()[-1])
    if table is None:
        table = read_delimited(content, start, _fitted(header.names, data, reading), data, separator, reading)
    raw = tidy_ends(table, rows[: header.body], reading)
    raw.table, raw.fill_down = with_events(raw.table, dialect.events, reading), dialect.fill_down
    return raw


def _several_tables(content: bytes, rows: Rows, separator: str, reading: Reading) -> Cells | None:
    """All the cells of a sheet that was saved as text, if it has several tables or a range is asked for."""
    if separator == " " or len(content) > _LARGEST_SHEET:
        return None
    mark, chosen = re.escape(separator.encode()), Block.named(str(reading.options.layer))
    blank_column = any(not any(cells) for cells in [*zip_longest(*rows, fillvalue="")][1:-1])
    keys = [[cell.lower() for cell in row if names_label(cell)] for row in rows[:10]]
    key_again = any(len({*row}) < len(row) for row in keys)
    if not (chosen or blank_column or key_again or re.search(rb"\n%s*\n.*[A-Za-z]" % mark, content)):
        return None
    lines = list(csv.reader(io.StringIO(content.decode().replace("\0", "")), delimiter=separator))
    width = max(map(len, lines))
    if width * len(lines) > _LARGEST_SHEET:
        return None
    lines = [[] if COMMENT.match(line[0] if line else "") else line for line in lines]
    cells: Cells = [[cell.strip() or None for cell in line] + [None] * (width - len(line)) for line in lines]
    return cells if chosen or len(find_tables(cells)) > 1 else None


def _fitted(names: list[str], data: Rows, reading: Reading) -> list[str]:
    """One name for each cell of a usual row."""
    width = usual_width(data)
    if not names:
        return [""] * width
    while len(names) > width and not names[-1]:
        names = names[:-1]
    if sum(any(row[len(names) :]) for row in data) <= len(data) / 2:
        return names + [""] * (width - len(names))
    if width == len(names) + 1 and all(row[0] == str(i) for i, row in enumerate(data, 1)):
        return ["row", *names]  # R's write.table gives its row numbers no name.
    raise reading.ask(
        f"The header has {len(names)} names, but most rows have {width} cells. Check the header row and the "
        "separator. Decimal commas in a comma-separated file need quotes, or semicolons as the separator.",
        "header_row",
        "separator",
    )


def _aligned_columns(body: bytes, header: str) -> pd.DataFrame | None:
    """Columns of fixed width, where blank cells or spaces within cells make counting cells unsafe."""
    if b"\t" in body or b'"' in body:
        return None
    table = pd.read_fwf(io.BytesIO(body), header=None, dtype="str", infer_nrows=10_000, na_filter=False)
    if not (names := refitted(header.lstrip("#%/! "), " ", table.shape[1])):
        return None
    return table.set_axis(distinct_names(names), axis=1).where(lambda cells: cells != "")
