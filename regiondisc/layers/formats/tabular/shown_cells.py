"""What a workbook shows but does not hold as values: ``<`` from a number format, and merged cells in ODS.

The library that reads the values sees neither. Slower ones are asked only if the file has such cells.
"""

import io
import operator
import re
from collections.abc import Iterator
from typing import Any

from ....errors import InputError
from ...parsing.numerals import is_non_detect
from ...sources import File
from ..records import cell_text
from ..xml_records import parse_xml
from .blocks import Block, Cells

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|([<>≤≥])')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+\.?\d*)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_SIGN = re.compile("[<>≤≥]")


def shown_limit(value: float, code: str) -> str | None:
    """The limit that a number format makes of a value, if any.

    >>> shown_limit(0.5, '"<"0.0'), shown_limit(-2, '0;"<"0'), shown_limit(0.1, '[<0.5]"<0.5";0.0')
    ('<0.5', '<2', '<0.5')
    >>> shown_limit(3, '0;"<"0'), shown_limit(0.1, "[<0.5]0.00;0.0")
    (None, None)
    """
    sections = code.split(";")[:3]
    conditions = [_CONDITION.search(section) for section in sections]
    if any(conditions):
        holds = [not each or _COMPARISONS[each[1]](value, float(each[2])) for each in conditions]
        at = holds.index(True) if any(holds) else None
    else:
        at = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    text = "" if at is None else _literal(sections[at])
    if is_non_detect(text) and text != "<" or (_SIGN.match(text) and re.search(r"\d", text)):
        return text
    return text[0] + cell_text(float(abs(value) if at == 1 else value)) if _SIGN.match(text) else None


def _literal(section: str) -> str:
    return "".join(map("".join, _LITERAL.findall(section))).strip()


def _shows_limits(code: str) -> bool:
    return any(_SIGN.match(text) or is_non_detect(text) for text in map(_literal, code.split(";")))


def show_limits(cells: Cells, content: bytes, parts: dict[str, File], sheet: str) -> None:
    """Write into an Excel sheet's `cells` the limits that its number formats show."""
    if "xl/styles.bin" in parts and re.search(rb'["\\]\0[<>]\0', parts["xl/styles.bin"].read()):
        raise InputError("The workbook shows < or > through number formats. Save it as .xlsx to keep them.")
    for row, column, code in _xlsx_formats(content, parts, sheet) if parts else _xls_formats(content, sheet):
        value = cells[row][column] if row < len(cells) and column < len(cells[row]) else None
        if isinstance(value, int | float) and (limit := shown_limit(value, code)):
            cells[row][column] = limit


def _xlsx_formats(content: bytes, parts: dict[str, File], sheet: str) -> Iterator[tuple[int, int, str]]:
    styles = parse_xml(parts["xl/styles.xml"].read(), "workbook") if "xl/styles.xml" in parts else None
    formats = () if styles is None else styles.iterfind("numFmts/numFmt")
    if codes := {*filter(_shows_limits, (each.get("formatCode", "") for each in formats))}:
        import openpyxl

        table = openpyxl.load_workbook(io.BytesIO(content), read_only=True, keep_links=False)[sheet]
        table.reset_dimensions()
        for row in table.iter_rows():
            for cell in row:
                if cell.number_format in codes:
                    yield cell.row - 1, cell.column - 1, cell.number_format


def _xls_formats(content: bytes, sheet: str) -> Iterator[tuple[int, int, str]]:
    import xlrd

    options: dict[str, Any] = {"formatting_info": True, "on_demand": True, "ignore_workbook_corruption": True}
    with xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), **options) as book:
        formats = {key: each.format_str or "" for key, each in book.format_map.items()}
        codes = {at: formats.get(style.format_key, "") for at, style in enumerate(book.xf_list)}
        if codes := {at: code for at, code in codes.items() if _shows_limits(code)}:
            table = book.sheet_by_name(sheet)
            for row in range(table.nrows):
                for column, cell in enumerate(table.row(row)):
                    if cell.xf_index in codes:
                        yield row, column, codes[cell.xf_index]


def show_ods_cells(cells: Cells, xml: bytes, sheet: str) -> list[Block]:
    """Write into an ODS sheet's `cells` the limits that it shows, and return its merged cells."""
    if not re.search(rb'rows-spanned="(?!1")|office:value="[^>]*>\s*<text:p>\s*&[lg]t;', xml):
        return []
    tables = [
        each for each in parse_xml(xml, "workbook").iter("table") if _attributes(each).get("name") == sheet
    ]
    merged, row = [], 0
    for line in tables[0].iter("table-row"):
        column, rows = 0, int(_attributes(line).get("number-rows-repeated", 1))
        for cell in line:
            attributes, text = _attributes(cell), "".join(cell.itertext()).strip()
            columns = int(attributes.get("number-columns-repeated", 1))
            if "value" in attributes and _SIGN.match(text):
                limit = text[0] + cell_text(abs(float(attributes["value"])) or text[1:])
                for each in cells[row : row + rows]:
                    each[column : column + columns] = [limit] * len(each[column : column + columns])
            if (span := int(attributes.get("number-rows-spanned", 1))) > 1:
                merged.append(Block(row, row + span, column, column + 1))
            column += columns
        row += rows
    return merged


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
