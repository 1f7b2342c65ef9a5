"""Text formats that are a plain table once their own header is taken off: GSLIB, Geosoft, PANGAEA, ODV."""

import re
from dataclasses import dataclass, field

import pandas as pd

from ...parsing.names import coordinate_pairs, distinct_names
from ...reading import Reading

_TOP_BYTES = 2**18
_SURVEY_LINE = re.compile(rb"(?im)^[ \t]*(line|tie|trend|test|base)[ \t]+([\w.:]+)[ \t]*$")
_POSITION = r"\* {}(?: START)?: *(-?[\d.]+)"


@dataclass(frozen=True)
class Dialect:
    """A file's table as plain text, and what its format adds. `events` are positions by station name."""

    content: bytes
    separator: str | None = None
    titles: str = ""
    fill_down: bool = False
    events: dict[str, tuple[str, str]] = field(default_factory=dict)


def dialect_of(content: bytes) -> Dialect:
    """Recognise the format by its first lines."""
    top = content[:_TOP_BYTES]
    is_odv = re.search(rb"(?im)^//.*\bODV\b|^cruise[\t;]station[\t;]", top) is not None
    return _pangaea(content) or _gslib(content) or _geosoft(content) or Dialect(content, fill_down=is_odv)


def with_events(table: pd.DataFrame, events: dict[str, tuple[str, str]], reading: Reading) -> pd.DataFrame:
    """The table with each row's position, from its ``Event`` or from the only one."""
    if not events or coordinate_pairs(table.columns) or ("Event" not in table and len(events) > 1):
        return table
    labels = table["Event"].astype("str") if "Event" in table else pd.Series([*events][0], table.index)
    positions = pd.DataFrame.from_dict(events, "index", "str", ["Longitude", "Latitude"])
    reading.found("The positions are those of the events in the header.")
    joined = pd.concat([table, positions.reindex(labels).set_axis(table.index)], axis=1)
    return joined.set_axis(distinct_names(joined.columns), axis=1)


def _pangaea(content: bytes) -> Dialect | None:
    """A comment between ``/*`` and ``*/``, in which PANGAEA lists its events."""
    if not content.startswith(b"/*") or (end := content.find(b"\n*/")) < 0:
        return None
    titles = content[:end].decode()
    listed = re.search(r"(?m)^Event\(s\):(.*(\n\t.*)*)", titles)
    events = {}
    for line in listed[1].splitlines() if listed else ():
        lon, lat = (re.search(_POSITION.format(axis), line) for axis in ("LONGITUDE", "LATITUDE"))
        if lon and lat:
            label = line.partition(" * ")[0].strip()
            events[re.sub(r" \(.*\)$", "", label)] = lon[1], lat[1]  # A second name may follow in brackets.
    return Dialect(content[end + 3 :].lstrip(b"\n"), "\t" if listed else None, titles, events=events)


def _gslib(content: bytes) -> Dialect | None:
    """A title, the number of columns, then one name a line."""
    start = re.match(rb"(.*)\n[ \t]*(\d{1,3})([ \t]+[-\d.]+)*[ \t]*\n(?=[ \t]*[A-Za-z])", content)
    if start is None:
        return None
    *names, body = content[start.end() :].split(b"\n", int(start[2]))
    if len(body.lstrip().partition(b"\n")[0].split()) != len(names):
        return None
    header = b" ".join(b'"%s"' % name.strip().replace(b'"', b"") for name in names)
    return Dialect(header + b"\n" + body, " ", b"\n".join([start[1], *names]).decode())


def _geosoft(content: bytes) -> Dialect | None:
    """Comments that start with a slash, one of them the header, and a row before each survey line."""
    top = content[:_TOP_BYTES]
    first = re.search(rb"(?m)^[ \t]*[-+.\d*].*", top)
    if first is None:
        return None
    above = [line.strip() for line in top[: first.start()].splitlines() if line.strip()]
    comments = [line.lstrip(b"/") for line in above if line.startswith(b"/")]
    headers = [line for line in above if not line.startswith(b"/") and not _SURVEY_LINE.match(line)]
    marked = any(map(_SURVEY_LINE.match, above)) or any(re.match(rb"/(?!/)", line) for line in above)
    if not marked or len(headers) > 1 or re.search(rb"[;|]", first[0]):
        return None
    gap = b"," if b"," in first[0] and not re.search(rb"\d\s+[-\d]", first[0]) else b" "
    width = len(first[0].split(gap.strip() or None))
    named = [
        line
        for line in [*comments, *headers]
        if len(cells := line.split(gap.strip() or None)) == width
        and all(re.search(rb"[A-Za-z]", c) for c in cells)
    ]
    if headers and headers[0] not in named:
        return None
    # Of several comments as wide as the data, the header is that with the axes: another may give units.
    named.sort(key=lambda line: bool(coordinate_pairs(line.decode().replace(",", " ").split())))
    before, *parts = _SURVEY_LINE.split(re.sub(rb"(?m)^[ \t]*/.*\n?", b"", content))
    lines = [(b"*", before)] + [
        (kind[:1].upper() + number, rows) for kind, number, rows in zip(*[iter(parts)] * 3, strict=True)
    ]
    rows = [
        row + (gap + label) * bool(parts)
        for label, text in lines
        for row in text.split(b"\n")
        if row.strip() and row.strip() not in headers
    ]
    header = [named[-1] + (gap + b"Line") * bool(parts)] if named else []
    return Dialect(b"\n".join([*header, *rows, b""]), gap.decode(), b"\n".join(comments).decode())
