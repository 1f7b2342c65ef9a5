"""Excel and OpenDocument workbooks."""

import io
import re
from functools import reduce

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...errors import InputError, listing
from ..limits import MAX_SHEET_CELLS, check_rows, check_sheet
from ..parsing.names import coordinate_pairs
from ..reading import Raw, Reading
from ..sources import File
from .archive import open_zip, zip_members
from .header import Rows, find_header, guess_header_row, tidy_ends
from .records import cell_text, from_columns

_TOP_ROWS = 200


def read_spreadsheet(name: str, content: bytes, reading: Reading) -> Raw:
    """Read the chosen sheet, or else the first that has coordinates."""
    if content.startswith(b"PK"):
        _check_extent(name, zip_members(open_zip(name, content)))
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheet, cells = _choose_sheet(book, reading)
    except CalamineError as error:
        raise InputError(
            f"{name!r} cannot be opened as a workbook ({error}). Remove any password, and save it again."
        ) from error
    check_rows(len(cells) - _TOP_ROWS)
    rows = _top_rows(cells)
    if not any(map(any, rows)):
        raise InputError(f"Sheet {sheet!r} is empty. Choose another as the layer.")
    reading.found(f"Sheet {sheet!r} of a workbook.")
    header = find_header(rows, reading)
    if header.body >= len(cells):
        raise InputError(
            f"Sheet {sheet!r} has column names but no rows of data. Choose another as the layer."
        )
    table = from_columns(header.names or [""] * len(rows[0]), zip(*cells[header.body :], strict=True))
    return tidy_ends(table, reading)


def _choose_sheet(book: CalamineWorkbook, reading: Reading) -> tuple[str, list[list]]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if reading.options.layer is not None or len(names) < 2:
        name = reading.choose_layer(names, "sheet")
        return name, _cells(book, name)
    grids = {}
    for each in sorted(sheets, key=lambda each: each.visible != SheetVisibleEnum.Visible):
        grids[each.name] = _cells(book, each.name)
        rows = _top_rows(grids[each.name])
        if (row := guess_header_row(rows)) and coordinate_pairs(rows[row - 1]):
            best = each.name
            break
    else:
        best = max(grids, key=lambda name: sum(map(len, grids[name])))
    others = [name for name in names if name != best]
    reading.assume(f"Sheet {best!r} was read. The workbook also has {listing(others)}.")
    return reading.choose_layer(names, "sheet", best), grids[best]


def _cells(book: CalamineWorkbook, name: str) -> list[list]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return sheet.to_python(skip_empty_area=False, empty_as_none=True)


def _top_rows(cells: list[list]) -> Rows:
    return [[cell_text(cell) for cell in row] for row in cells[:_TOP_ROWS]]


def _check_extent(name: str, parts: list[File]) -> None:
    """A sheet is read as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    for part in parts:
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.name):
            xml = part.read()
            declared = re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml[:4096])
            rows, columns = _extent(declared)
            if (
                not 0 < rows * columns <= MAX_SHEET_CELLS
            ):  # The declared range includes cells that are only styled.
                check_sheet(name, *_extent(re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', xml)))


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    letters = max({column for column, _ in cells}, key=lambda column: (len(column), column), default=b"")
    return max((int(row) for _, row in cells), default=0), reduce(
        lambda n, letter: 26 * n + letter - 64, letters, 0
    )
