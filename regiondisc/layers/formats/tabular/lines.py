"""From a text file's bytes to the cells of its first rows."""

import csv
import io
import math
import re
from collections import Counter

from ...options import SEPARATORS
from ...parsing.degrees import parse_angle
from ...parsing.numerals import Cell, parse_cell
from ...reading import Reading
from .header import Rows, names_coordinates

COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%(?![^\W\d])|//|!|```)[#%/!]*")
_HEADER_GAPS = (r"\s+", r"\s+(?![\s(\[])", r"\s*\t\s*|\s{2,}", r"\s*,\s*")
_TOP_ROWS = 400
_MOST_LINES_A_ROW = 50
# Only these are tried. Given all encodings, the library takes a lone µ among numbers for Chinese text.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]

csv.field_size_limit(2**31 - 1)  # A polygon in WKT is longer than the default.


def decode(content: bytes, reading: Reading, declared: str | None = None) -> bytes:
    """The text as UTF-8, without a byte-order mark, its lines ending in a line feed."""
    chosen = reading.options.encoding or declared
    text = content if content.isascii() and not chosen else _as_utf8(content, chosen, reading)
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _as_utf8(content: bytes, chosen: str | None, reading: Reading) -> bytes:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        content, cp_isolation=[chosen] if chosen else _ENCODINGS, threshold=100.0, preemptive_behaviour=False
    )
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None:
        raise reading.ask(
            f"The file is not text in {chosen or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Name its encoding, such as 'cp1250' or 'gb18030', or save it again as CSV in UTF-8.",
            "encoding",
        )
    if reading.settle("encoding", match.encoding) == "cp1252" and not chosen:
        reading.report.asks.append("encoding")
        reading.assume("The text was read as Windows-1252. If letters look wrong, name its encoding.")
    return match.output().removeprefix(b"\xef\xbb\xbf")


def top_lines(content: bytes) -> list[str]:
    """The lines that are enough to tell a table's layout, however many comments come first."""
    lines: list[str] = []
    rows = 0
    for line in io.BytesIO(content):
        lines.append(line.decode())
        rows += not (COMMENT.match(lines[-1]) or line.isspace())
        if rows == _TOP_ROWS or len(lines) == 100 * _TOP_ROWS:
            break
    return lines


def guess_separator(lines: list[str]) -> str:
    """The separator that sets the coordinates' names apart, or else splits the lines most evenly."""
    if (told := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE)) and told[1] in SEPARATORS:
        return told[1]
    sample = [line for line in lines if line.strip() and not COMMENT.match(line)] or lines
    named = (separator for separator in "\t;|," if _parts_coordinates(sample[:60], separator))
    separator = next(named, None) or _evenest(sample[(len(sample) - 1) // 2 :][-40:])
    return " " if separator == "\t" and _mixes_tabs_and_spaces(sample) else separator


def _mixes_tabs_and_spaces(lines: list[str]) -> bool:
    """Whether the rows of numbers are equally wide when split at any blank, but not when split at tabs."""
    numeric = [line for line in lines if re.search(r"(^|\s)-?[\d.]+\s+-?[\d.]+(\s|$)", line)]
    spaced = any(re.search(r"\d +-?[\d.]", line) for line in numeric)
    by_blanks, by_tabs = ({len(line.strip().split(gap)) for line in numeric} for gap in (None, "\t"))
    return spaced and len(by_blanks) == 1 < len(by_tabs)


def _parts_coordinates(lines: list[str], separator: str) -> bool:
    """Whether the separator gives a row that names two axes, and under it rows as wide that hold numbers."""
    rows = [split_line(line, separator) for line in lines]
    width = usual_width(rows)
    for i, row in enumerate(rows[:30]):
        if len(row) == width and names_coordinates(row):
            below = [each for each in rows[i + 1 :] if len(each) == width]
            numbers = sum(any(not math.isnan(parse_angle(cell)) for cell in each) for each in below)
            return numbers > len(rows[i + 1 :]) / 4
    return False


def _evenest(sample: list[str]) -> str:
    splits = {separator: [split_line(line, separator) for line in sample] for separator in SEPARATORS}
    scores = {separator: _score(rows) - 0.01 * (separator in ", ") for separator, rows in splits.items()}
    marked = max((separator for separator in scores if separator != " "), key=scores.__getitem__)
    # Spaces also split "< 0.5" and "41 9 1.5" into numbers, so a mark that splits evenly goes before them,
    # unless it leaves cells that are rows of numbers.
    rows = splits[marked]
    even = sum(len(row) == usual_width(rows) > 1 for row in rows) >= 0.8 * len(rows)
    crowded = any(re.match(r"-?\d+[.,]\d+\s+-?\d|\d+\s+-?\d+$", cell) for row in rows for cell in row)
    return marked if scores[marked] >= scores[" "] or (even and not crowded) else " "


def _score(rows: Rows) -> float:
    width = usual_width(rows)
    cells = [cell for row in rows[-10:] for cell in row[:50] if cell]
    numbers = sum(parse_cell(cell)[0] == Cell.NUMBER for cell in cells) / max(1, len(cells))
    even = sum((len(row) == width) + (len(row) > 1) for row in rows) / len(rows)
    return even + 2 * numbers if width > 1 and even >= 0.5 else 0


def split_line(line: str, separator: str) -> list[str]:
    """One row's cells, stripped."""
    if separator == " ":
        line = line.replace("\t", " ").strip()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def usual_width(rows: Rows) -> int:
    """The commonest number of cells in a row. Rows of one cell, such as titles, come last."""
    counts = Counter(len(row) for row in rows if any(row))
    return max(counts, key=lambda width: (width > 1, counts[width], width), default=0)


def top_rows(lines: list[str], separator: str) -> tuple[Rows, list[int]]:
    """The lines as rows, and the byte at which each ends. Comments that cannot be the header are blank."""
    texts: list[str] = []
    at = 0
    while at < len(lines):
        reader = csv.reader(lines[at : at + _MOST_LINES_A_ROW], delimiter=separator)
        if '"' in lines[at] and not COMMENT.match(lines[at]):
            next(reader)
        used = max(1, reader.line_num)
        texts.append("".join(lines[at : at + used]))
        at += used
    rows = [[] if COMMENT.match(text) else split_line(text, separator) for text in texts]
    width = usual_width(rows)
    ends = [0]
    for i, text in enumerate(texts):
        ends.append(ends[-1] + len(text.encode()))
        comment = COMMENT.match(text)
        if comment or (len(rows[i]) != width and separator in " \t" and not re.search(r"(^|\s)-?\d", text)):
            rows[i] = refitted(text[comment.end() :] if comment else text, separator, width) or rows[i]
    return rows, ends[1:]


def refitted(line: str, separator: str, width: int) -> list[str]:
    """A line split into `width` cells, or none. Several gaps are tried, for names like ``Depth (m)``."""
    splits = [split_line(line, separator), *(re.split(gap, line.strip()) for gap in _HEADER_GAPS)]
    return next((cells for cells in splits if len(cells) == width or not width), [])
