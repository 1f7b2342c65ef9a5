"""Excel and OpenDocument workbooks."""

import io
import re

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ....errors import InputError, listing
from ...limits import MAX_SHEET_CELLS, check_sheet
from ...parsing.names import coordinate_pairs
from ...reading import Raw, Reading
from ..archive import open_zip, zip_members
from .blocks import RANGE, Block, Cells, column_number, header_of
from .grid import read_grid
from .shown_cells import show_limits, show_ods_cells


def read_spreadsheet(name: str, content: bytes, reading: Reading) -> Raw:
    """Read the chosen sheet, or else the first that has coordinates."""
    parts = {each.name: each for each in zip_members(open_zip(name, content))} if content[:2] == b"PK" else {}
    # Looking for merged cells takes a second pass over an .xlsx sheet, so it is done only if there are any.
    merges = not parts or "xl/workbook.bin" in parts
    for path, file in parts.items():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", path):
            _check_extent(name, xml := file.read())
            merges |= b"mergeCell" in xml
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheet, part, (cells, merged) = _choose_sheet(book, merges, reading)
        if "content.xml" in parts:
            merged = show_ods_cells(cells, parts["content.xml"].read(), sheet)
        else:
            show_limits(cells, content, parts, sheet)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Damage can raise anything in these libraries, even a panic of Rust's.
        raise InputError(
            f"{name!r} cannot be opened as a workbook ({error}). Remove any password, and save it again."
        ) from error
    reading.found(f"Sheet {sheet!r} of a workbook.")
    return read_grid(cells, sheet, part, reading, merged)


def _choose_sheet(
    book: CalamineWorkbook, merges: bool, reading: Reading
) -> tuple[str, str | int | None, tuple[Cells, list[Block]]]:
    """The sheet's name, the table on it that the user chose, and its cells."""
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names, wanted = [each.name for each in sheets], reading.options.layer
    sheet, _, part = str(wanted).rpartition("/")
    if RANGE.fullmatch(part) and (sheet in names or (not sheet and len(names) == 1)):
        reading.report.layers = names
        return sheet or names[0], part, _cells(book, sheet or names[0], merges)
    if wanted is not None or len(names) < 2:
        name = reading.choose_layer(names, "sheet")
        return name, None, _cells(book, name, merges)
    grids = {}
    for each in sorted(sheets, key=lambda each: each.visible != SheetVisibleEnum.Visible):
        grids[each.name] = _cells(book, each.name, merges)
        if coordinate_pairs(header_of(grids[each.name][0])):
            best = each.name
            break
    else:
        best = max(grids, key=lambda name: sum(map(len, grids[name][0])))
    others = [name for name in names if name != best]
    reading.assume(f"Sheet {best!r} was read. The workbook also has {listing(others)}.")
    return reading.choose_layer(names, "sheet", best), None, grids[best]


def _cells(book: CalamineWorkbook, name: str, merges: bool) -> tuple[Cells, list[Block]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows, columns = sheet.end or (0, 0)
    check_sheet(name, rows + 1, columns + 1)
    ranges = sheet.merged_cell_ranges if merges else []
    merged = [Block(top, bottom + 1, left, right + 1) for (top, left), (bottom, right) in ranges]
    return sheet.to_python(skip_empty_area=False, empty_as_none=True), merged


def _check_extent(name: str, xml: bytes) -> None:
    """A sheet is read as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    rows, columns = _extent(re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml[:4096]))
    if not 0 < rows * columns <= MAX_SHEET_CELLS:  # The declared range includes cells that are only styled.
        check_sheet(name, *_extent(re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', xml)))


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    letters = max({column for column, _ in cells}, key=lambda column: (len(column), column), default=b"")
    return max((int(row) for _, row in cells), default=0), column_number(letters.decode())
