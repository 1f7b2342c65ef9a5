"""What column names say: which hold coordinates, and which hold identifiers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ...core.bookkeeping import words
from .numerals import simplified

Axis = Literal["lon", "lat", "x", "y"]

_GRID = "(utm|mga|amg|bng|os|itm|grid|local|map|coord|point|pos|gps|loc|location|collar|hole|mid|centroid)"
_PLACE = "(coo|coor|coord|coordinate|koord|utm|pos|position|loc|location|collar|pt|mid|world|centre|center)"
_AXES: dict[Axis, re.Pattern[str]] = {
    "lon": re.compile(
        r"(dec|dd|gps|site|stn|geo|[xewd])?(lon|long|lng)(dd|deg|dec|dms|wgs)?|.*longitud.*|l[äa]e?ngengrad|"
        r"lengte(graad)?|l[eæ]ngdegrad|pituusaste|boylam|bujur|долгота|довгота|.*([经經経]度|[东東][经經経]|경도)"
    ),
    "lat": re.compile(
        r"(dec|dd|gps|site|stn|geo|[ynsd])?lat(dd|deg|dec|dms|wgs)?|.*latt?itud.*|breite(ngrad)?|"
        r"breedte(graad)?|breddegrad|leveysaste|enlem|lintang|широта|.*([纬緯]度|北[纬緯]|위도)"
    ),
    "x": re.compile(
        rf"{_GRID}?x{_PLACE}?|.*eastings?|{_GRID}?(east|e)|ost|este|leste|rechtswert|ostwert|itä\w*|øst|öst"
    ),
    "y": re.compile(
        rf"{_GRID}?y{_PLACE}?|.*northings?|{_GRID}?(north|n)|nord|norte|hochwert|nordwert|pohjoi\w*|norr"
    ),
}
# Longitude and latitude in languages that need two words for them, or that also mean length and width.
_PHRASES = {
    "lon": r"^l(ä|ae)nge$|geogr\w*\W+l(ä|ae)nge|d[łl]ugo[śs][ćc]\W*_*geo|zem\w*\W+(délka|dĺžka)|"
    r"hosszúság|kinh độ|γεωγραφικό μήκος|خط الطول|طول جغرافیایی|देशा(ं|न्)तर|ลองจิจูด|קו אורך",
    "lat": r"szeroko[śs][ćc]\W*_*geo|zem\w*\W+ší[řr]ka|"
    r"szélesség|vĩ độ|γεωγραφικό πλάτος|(خط|دائرة) العرض|عرض جغرافیایی|अक्षांश|ละติจูด|קו רוחב",
    "x": r"^coords[._]x1$",
    "y": r"^coords[._]x2$",
}
_NOT_A_POSITION = re.compile(
    r"err(or)?|unc(ertainty)?|acc(uracy)?|acy|sd|sigma|precision|datum|ppm|ppb|pct|mg|mgkg"
)
_IDENTIFIER = re.compile(
    r"(?!(flu|ac|sol|liqu|lip|turb|m)id).{0,7}id|"
    r"code|no|nr|num|number|key|name|sample|site|station|well|hole|label|fips|zip"
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%‰°].*|.{0,8}[a-zμ]\d? ?/ ?[a-z0-9μ].{0,12}|.{1,8} [a-z]+\^?-\d|pp[mbt]v?|"
    r"[kcmμun]?[mgls]\d?|ft|feet|met(er|re)s?|(decimal )?deg(ree)?s?[ _.]?\w*|dd|pct|percent|ntu|mv|[kmg]a|"
    r"y(ea)?rs?|days?|[hkm]?pa|(ph |std )?units?|s\.?u\.?|utc|mgal|nt|m ?[ab]\.?[sg]\.?l\.?|wt"
)


def is_identifier(name: str) -> bool:
    """Whether a name ends as those of labels do: ``SiteID``, ``sample_no``, ``Station``."""
    parts = words(name)
    return bool(parts) and _IDENTIFIER.fullmatch(parts[-1]) is not None


def names_zone(name: str) -> bool:
    """Whether a column could hold UTM zones, by its name."""
    return re.search(r"zon|fuso|huso|fuseau|^(utm|mga|amg)$|grid|projection", name, re.IGNORECASE) is not None


def is_unit(text: str) -> bool:
    """Whether the text looks like a unit of measurement."""
    return _UNIT.fullmatch(simplified(text)) is not None


@dataclass(frozen=True)
class AxisName:
    """A name that stands for an axis. `rest` is its other words; a lone letter is a `weak` sign."""

    name: str
    axis: Axis
    rest: tuple[str, ...]
    weak: bool


def axis_name(name: str) -> AxisName | None:
    """The axis that a name stands for, if any."""
    phrase = next((axis for axis, pattern in _PHRASES.items() if re.search(pattern, simplified(name))), None)
    parts = words(phrase or name)
    if len(parts) > 6 or any(_NOT_A_POSITION.fullmatch(part) for part in parts):
        return None
    hits = [
        (axis, at)
        for axis, pattern in _AXES.items()
        for at, part in enumerate(parts)
        if pattern.fullmatch(part)
    ]
    # The N of UTM33N is a hemisphere.
    hits = [
        (axis, at)
        for axis, at in hits
        if not (parts[at] == "n" and at + 1 < len(parts) and parts[at - 1].isdigit())
    ]
    if not hits or {"lon", "lat"} <= {axis for axis, _ in hits}:
        return None
    axis, at = max(
        hits, key=lambda hit: (hit[0] in ("lon", "lat"), len(parts[hit[1]]), parts[hit[1]] in "xy")
    )
    word, rest = parts[at], (*parts[:at], *parts[at + 1 :])
    return AxisName(name, axis, rest, weak=word in ("x", "y", "e", "n", "east", "north", "long"))


def coordinate_pairs(names: Iterable[str]) -> list[tuple[AxisName, AxisName]]:
    """The (x, y) pairs among the names, best first. ``X_m`` goes with ``Y_m``, not with yttrium's ``Y``."""
    axes = [each for each in map(axis_name, names) if each]
    ranked = []
    for i, x in enumerate(axes):
        for j, y in enumerate(axes):
            alike = x.rest == y.rest
            letters = {*words(x.name), *words(y.name)} - {*x.rest}
            mismatched = x.weak and y.weak and (not alike or letters in ({"x", "n"}, {"e", "y"}))
            if (x.axis, y.axis) in (("lon", "lat"), ("x", "y")) and not mismatched:
                ranked.append(((not alike, x.weak, "e" in letters, abs(i - j), i), x, y))
    return [(x, y) for _, x, y in sorted(ranked, key=lambda each: each[0])]


def distinct_names(names: Iterable[object]) -> list[str]:
    """Column names on one line each, with blank ones numbered and repeated ones told apart.

    >>> distinct_names(["As", "", "As"])
    ['As', 'column_2', 'As_2']
    """
    cleaned = [" ".join(str(name).split()) or f"column_{i}" for i, name in enumerate(names, 1)]
    given = set(cleaned)
    result: dict[str, None] = {}
    for name in cleaned:
        unique, copy = name, 1
        while unique in result or (copy > 1 and unique in given):
            copy += 1
            unique = f"{name}_{copy}"
        result[unique] = None
    return list(result)
