"""From a sheet's grid of cells to one table."""

from collections.abc import Sequence

from ....errors import InputError, listing
from ...limits import check_rows
from ...reading import Raw, Reading
from ..records import from_columns
from .blocks import TOP_ROWS, Block, Cells, as_text, find_tables, header_of
from .header import find_header, names_coordinates
from .margins import tidy_ends
from .titles import read_titles


def read_grid(
    cells: Cells, sheet: str, part: str | int | None, reading: Reading, merged: Sequence[Block] = ()
) -> Raw:
    """Read the table in a range such as ``A3:C27``, or the only one. `sheet` is empty for a text file."""
    check_rows(len(cells) - TOP_ROWS)
    title = f"Sheet {sheet!r}" if sheet else "The file"
    if not any(map(any, as_text(cells[:TOP_ROWS]))):
        raise InputError(f"{title} is empty. Choose another as the layer.")
    block = _choose_table(cells, sheet, part, reading)
    cells = cells if block == (0, len(cells), 0, len(cells[0])) else block.of(cells)
    rows = as_text(cells[:TOP_ROWS])
    if not any(map(any, rows)):
        raise InputError(f"The range {block} is empty. Choose another as the layer.")
    header = find_header(rows, reading)
    if header.body >= len(cells):
        raise InputError(f"{title} has column names but no rows of data. Choose another as the layer.")
    read_titles("\n".join(" ".join(row) for row in rows[: header.body]), reading)
    for each in merged:  # A merged cell keeps its value in its first row, but shows it in all.
        top, column = each.top - block.top, each.left - block.left
        if header.body <= top < len(cells) and 0 <= column < len(rows[0]):
            for row in cells[top + 1 : each.bottom - block.top]:
                row[column] = cells[top][column]
    table = from_columns(header.names or [""] * len(rows[0]), zip(*cells[header.body :], strict=True))
    return tidy_ends(table, rows[: header.body], reading)


def _choose_table(cells: Cells, sheet: str, part: str | int | None, reading: Reading) -> Block:
    blocks = find_tables(cells)
    names = [f"{sheet}/{block}" if sheet else str(block) for block in blocks]
    if len(blocks) > 1:
        layers = reading.report.layers or [sheet]
        reading.report.layers = [name for each in layers for name in (names if each == sheet else [each])]
    if isinstance(part, str) and (chosen := Block.named(part)):
        return chosen
    if len(blocks) == 1:
        return Block(0, len(cells), 0, len(cells[0]))
    if isinstance(part, int) and -len(blocks) <= part < len(blocks):
        return blocks[part]
    placed = [block for block in blocks if names_coordinates(header_of(block.of(cells)))]
    longest = max(blocks, key=lambda block: block.bottom - block.top)
    if placed == [longest] and reading.shape != "table":
        name = reading.report.guessed["layer"] = names.pop(blocks.index(longest))
        reading.assume(f"Of several tables, {name!r} was read. Each of {listing(names)} is a layer too.")
        return longest
    reading.report.guessed.pop("layer", None)
    raise reading.ask(
        f"{f'Sheet {sheet!r}' if sheet else 'The file'} holds {len(blocks)} tables: {listing(names)}. "
        "Choose one as the layer, then join them by their key.",
        "layer",
    )
