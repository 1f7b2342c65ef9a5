"""The coordinate systems that users can pick from, and a search among them."""

import functools
import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pyproj import CRS
from pyproj.aoi import AreaOfUse
from pyproj.database import query_crs_info
from pyproj.enums import PJType

from ..core.bookkeeping import words
from .countries import AT_SEA, countries_at, countries_within, in_words
from .parsing.systems import WGS84, landing, share_within

# Of systems that put the points in the same place, those on today's usual datums come first.
_USUAL = re.compile(r"(WGS 84|ETRS89|NAD83|GDA94|GDA2020|SIRGAS 2000)( / [^(]*(\(ft(US)?\))?)?")
_ALIKE = 2  # how many systems with the same result are listed before those with another
_MOST_TRIED = 400


class Match(NamedTuple):
    """A system that a search found. `lands` says where it puts the points, as in "in Kenya"."""

    code: str
    name: str
    lands: str


@functools.cache
def crs_choices() -> dict[str, str]:
    """Each map system's code, the usual ones first, with a label that holds its name and its area of use."""
    labels = {WGS84: f"{WGS84} · WGS 84 · Longitude and latitude, as from a GPS"}
    for code, info in _systems().items():
        zone = "".join(f" · UTM {each}" for each in re.findall(r"UTM zone (\w+)", info.name))
        area = re.sub(r"( -)? (onshore|offshore|and offshore)\b|Between .*?\. ", "", _area(info)).rstrip(".")
        labels.setdefault(code, f"{code} · {info.name}{zone} · {area}")
    return labels


def search_crs(text: str, xy: Any = (), most: int = 8) -> list[Match]:
    """The systems whose code, name or area of use holds all the words of a text, the likeliest first.

    Parameters
    ----------
    text
        A country, a code, or words of a name, such as ``"Kenya"`` or ``"UTM 32"``.
    xy
        A few of the points, as the file has them. Systems rank first that put them within their own area
        of use, then in the country named, then on land.
    most
        How many systems to return.
    """
    wanted, xy = {*_plain_words(text)}, np.reshape(xy, (-1, 2)).astype(float)
    codes = [code for code, known in _vocabulary().items() if wanted and wanted <= known]
    if not len(xy):
        return [Match(code, _systems()[code].name, "") for code in codes[:most]]
    small = bool((np.abs(xy) <= 360).all())
    codes.sort(key=lambda code: (_systems()[code].type == PJType.PROJECTED_CRS) == small)
    rows = [
        _tried(code, xy, wanted)
        for code in dict.fromkeys([WGS84] * (small and bool(codes)) + codes[:_MOST_TRIED])
    ]
    if not rows:
        return []
    table = pd.DataFrame(rows)
    table = table[table["named"] | (table["code"] != WGS84) | (WGS84 in codes)]
    table["novel"] = table.groupby(["spot", "fits"]).cumcount() < _ALIKE
    ranked = table.sort_values(["fits", "named", "dry", "novel"], ascending=False, kind="stable")
    return [Match(*row) for row in ranked[list(Match._fields)].head(most).to_numpy()]


def _tried(code: str, xy: np.ndarray, wanted: set[str]) -> dict[str, Any]:
    """What a system makes of the points."""
    info, lonlat = _systems()[code], landing(xy, CRS(code))
    on_globe = bool(np.isfinite(lonlat).all())
    countries = countries_at(lonlat) if on_globe else np.array([AT_SEA])
    fits = on_globe and share_within(lonlat, info.area_of_use, margin=0.5) > 0.8
    return {
        "code": code,
        "name": info.name,
        "lands": in_words(countries) + ", outside its area" * (not fits) if on_globe else "off the globe",
        "fits": fits,
        "named": np.mean([bool(wanted & {*_plain_words(name)}) for name in countries]) > 0.5,
        "dry": np.mean(countries != AT_SEA) > 0.5,
        "spot": str(lonlat[0].round(1)),
    }


@functools.cache
def _systems() -> dict[str, Any]:
    kinds = [PJType.GEOGRAPHIC_2D_CRS, PJType.PROJECTED_CRS]
    found = [info for authority in ("EPSG", "ESRI") for info in query_crs_info(authority, kinds)]
    found.sort(
        key=lambda info: (info.auth_name, not _USUAL.fullmatch(info.name), "(" in info.name, int(info.code))
    )
    return {f"{info.auth_name}:{info.code}": info for info in found}


@functools.cache
def _vocabulary() -> dict[str, set[str]]:
    """The words that find each system. The numbers in an area of use are only its edges."""
    area_words = functools.cache(
        lambda area: {word for word in _plain_words(area) if len(word) > 1 and word.isalpha()}
    )
    return {
        code: {*_plain_words(f"{code} {info.name}")} | area_words(_area(info))
        for code, info in _systems().items()
    }


def _area(info: Any) -> str:
    return _with_countries(info.area_of_use) if info.area_of_use else ""


@functools.cache
def _with_countries(area: AreaOfUse) -> str:
    """An area's description. EPSG names the countries in each, but for those that it calls Europe."""
    name = str(area.name)
    is_vague = name.startswith("Europe") and len(name) < 100
    return " ".join([name, ", ".join(countries_within(*area.bounds))]) if is_vague else name


def _plain_words(text: str) -> list[str]:
    return words(unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode())
