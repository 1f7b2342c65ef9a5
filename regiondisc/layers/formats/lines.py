"""From a text file's bytes to the cells of its first rows."""

import csv
import io
import re
from collections import Counter

from charset_normalizer import from_bytes

from ...errors import InputError
from ..numerals import Cell, parse_cell
from ..options import SEPARATORS
from ..reading import Reading
from .header import Rows

COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//|!|```)[#%/!]*")
_TOP_ROWS = 400
_MOST_LINES_A_ROW = 50
# Given a free choice, the library takes a lone µ or ° in a table of numbers for Urdu or Chinese.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]

csv.field_size_limit(2**31 - 1)  # A polygon in WKT is longer than the default.


def decode(content: bytes, reading: Reading) -> bytes:
    """The text as UTF-8, without a byte-order mark, its lines ending in a line feed."""
    chosen = reading.options.encoding
    match = from_bytes(
        content, cp_isolation=[chosen] if chosen else _ENCODINGS, threshold=100.0, preemptive_behaviour=False
    ).best()
    if match is None or content.startswith((b"\x89PNG", b"%PDF", b"\xff\xd8\xff")):
        raise InputError(
            f"The file is not text in {chosen or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Name its encoding, such as 'cp1251' or 'gb18030', or save it again as CSV in UTF-8."
        )
    if reading.settle("encoding", match.encoding) == "cp1252" and not chosen:
        reading.assume("The text was read as Windows-1252. If letters look wrong, name its encoding.")
    text = match.output().removeprefix(b"\xef\xbb\xbf")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text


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
    """The separator that splits the lines most evenly, and into the most numbers."""
    if (told := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE)) and told[1] in SEPARATORS:
        return told[1]
    sample = [line for line in lines if line.strip() and not COMMENT.match(line)][-40:] or lines[-40:]

    def score(separator: str) -> float:
        rows = [split_line(line, separator) for line in sample]
        width = usual_width(rows)
        if width < 2:
            return 0
        cells = [cell for row in rows[-10:] for cell in row[:50] if cell]
        numbers = sum(parse_cell(cell)[0] == Cell.NUMBER for cell in cells) / max(1, len(cells))
        even = sum((len(row) == width) + (len(row) > 1) for row in rows) / len(rows)
        return even + 2 * numbers - 0.01 * (separator in ", ")

    scores = {separator: score(separator) for separator in SEPARATORS}
    marked = max((separator for separator in scores if separator != " "), key=scores.__getitem__)
    # Spaces also split "< 0.5" and "41 9 1.5" into numbers, so they win only where no mark divides evenly.
    widths = Counter(len(split_line(line, marked)) for line in sample)
    even = max(widths.values()) >= 0.8 * len(sample) and (marked != "," or "," in sample[0])
    return (
        marked
        if scores[marked] >= scores[" "] or (even and scores[marked] > 1.8 and _whole(sample, marked))
        else " "
    )


def _whole(lines: list[str], separator: str) -> bool:
    """Whether the separator leaves no cell that is itself a row of decimal numbers."""
    return not any(re.search(r"\d\.\d+\s+-?\d+\.\d", cell) for cell in split_line(lines[-1], separator))


def split_line(line: str, separator: str) -> list[str]:
    """One row's cells, stripped."""
    if separator == " ":
        line = line.replace("\t", " ").strip()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def usual_width(rows: Rows) -> int:
    """The commonest number of cells in a row."""
    counts = Counter(len(row) for row in rows if any(row))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def top_rows(lines: list[str], separator: str) -> tuple[Rows, list[int]]:
    """The lines as rows, and the byte at which each row ends. Comments that cannot be the header are blank."""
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
        if comment or (len(rows[i]) != width and separator in " \t"):
            rows[i] = _refitted(text[comment.end() :] if comment else text, separator, width) or rows[i]
    return rows, ends[1:]


def _refitted(line: str, separator: str, width: int) -> list[str]:
    """A line split so as to have the usual width: headers are often spaced by eye, with ``Depth (m)`` in two."""
    gaps = (r"\s+", r"\s+(?![\s(\[])", r"\s*\t\s*|\s{2,}", r"\s*,\s*")
    splits = [split_line(line, separator), *(re.split(gap, line.strip()) for gap in gaps)]
    return next((cells for cells in splits if len(cells) == width or not width), [])
