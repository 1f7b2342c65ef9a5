"""What the titles and comments above a table declare: codes for missing values, and a coordinate system."""

import re

from ...parsing.systems import named_datum, usable_crs, utm_crs
from ...reading import Reading

_CODE = r"(?<![\w.-])(-\d+(?:\.\d*)?(?:e[-+]?\d+)?|\d(?:\.\d*)?e[-+]?\d+|99+(?:\.\d*)?|9\.99+)(?!\w|\.\d)"
_MISSING = r"missing|no[ _-]?data|null|fill[ _]?value|dummy|absent|undefined|not (?:measured|analy[sz]ed)"
_FILLER = (
    r"(?:[\s_:=,\"'()<>]|-(?!\d)|\b(?:is|are|as|by|with|of|a|the|to|set|for)\b|values?|data|codes?|coded|flags?|"
    r"flagged|indicators?|indicate[sd]?|marke[dr]|marks|means?|denote[sd]?|represent(?:s|ed)?|given|stands)"
)
_DECLARATIONS = re.compile(
    rf"(?<!of )(?:{_MISSING}){_FILLER}{{0,20}}{_CODE}|{_CODE}{_FILLER}{{1,20}}(?:{_MISSING})", re.IGNORECASE
)
_UTM = re.compile(
    r"(UTM|MGA)(?:[ _]?(?:94|2020))?[\W_]{0,3}(?:z(?:one)?[\W_]{0,3})?([0-5]?\d|60)(?!\d)"
    r" ?(north|south|[NS])?(?![a-z])",
    re.IGNORECASE,
)
_DEFINITION = re.compile(
    r"(\+proj=\w+(?: +\+\w+(?:=[\w.,-]+)?)*)|(?:crs|system|projection) *[:=] *\"?([\w() -]+ / [\w() -]+)",
    re.IGNORECASE,
)


def read_titles(text: str, reading: Reading) -> None:
    """Note what the text declares in `reading.declared`."""
    codes = [
        float(before or after) for line in text.splitlines() for before, after in _DECLARATIONS.findall(line)
    ]
    for code in dict.fromkeys(codes):
        reading.declared.missing.append(code)
        reading.found(f"The header says that {code:g} stands for a missing value.")
    reading.declared.crs = _declared_crs(text)
    reading.declared.band_or_south = any(side.upper() == "S" for *_, side in _UTM.findall(text)) and (
        not re.search("(?i)EPSG|/ UTM|MGA", text)
    )


def _declared_crs(text: str) -> str | None:
    """The one system that the text names: by its code or definition, as a UTM zone, or by its datum."""
    codes = {*re.findall(r"(EPSG|ESRI)(?:[\W_]|code){0,6}(\d{4,6})\b", text, re.IGNORECASE)}
    systems = [crs for authority, code in codes if (crs := usable_crs(f"{authority.upper()}:{code}"))]
    defined = {proj or name.strip() for proj, name in _DEFINITION.findall(text)}
    systems = systems or [*filter(None, map(usable_crs, defined))]
    if systems:
        projected = [crs for crs in systems if crs.is_projected] or systems  # A projection may name its base.
        return projected[0].srs if len(projected) == 1 else None
    datums = {named_datum(line) for line in text.splitlines()} - {None}
    datum = datums.pop() if len(datums) == 1 else None
    zones = {(grid.upper(), int(zone), side.upper()) for grid, zone, side in _UTM.findall(text)}
    if len(zones) == 1:
        grid, zone, side = zones.pop()
        north = side.startswith("N") or datum in ("EPSG:4267", "EPSG:4269")
        south = not north and (grid == "MGA" or side.startswith("S"))
        return (
            utm_crs(zone, south, datum or "EPSG:4326").srs if (south or north) and 1 <= zone <= 60 else None
        )
    says_degrees = re.search(r"degree|geographic|longitude|latitude", text, re.IGNORECASE)
    return datum if says_degrees and not zones else None
