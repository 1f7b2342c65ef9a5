"""Words for where a set of points lies: by a town if it is small, and else by states, countries and seas."""

import re
import threading
from collections import Counter
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from ...measures.shared.wording import joined
from ...space.frame import Frame
from ...space.longitudes import wrapped
from ...space.wgs84 import WGS84
from ..basemap.shapes import Window, shapes_of
from ..basemap.towns import EARTH_RADIUS, towns

NEARLY_ALL, MOST = 0.9, 0.6  # shares of the points, for "in" and for "mostly in"
WIDEST = 180  # km from its middle, beyond which no one town stands for a region
_REACHES = 200, 700  # km within which a landmark is sought: at first, and at most
_COAST = 0.05  # degrees; the named areas are coarse, so a point this near to one counts as in it
_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_WITH_ARTICLE = re.compile(r"United |.*Republic|.* Islands$|Netherlands|Philippines|Bahamas|Gambia|Maldives")
_SEA_WITH_ARTICLE = re.compile(r".*(Sea|Ocean|Gulf|Channel|Strait|Passage|Bight| of )")
_EARTH = Frame(WGS84)
_lock = threading.Lock()  # a prepared shape builds its index when first asked, which threads must not share


def whereabouts(lonlat: np.ndarray, taken: Collection[str] = ()) -> str:
    """Such as "around Comilla", "at sea, 120 km east of Hachinohe" or "in Nevada and Utah".

    Parameters
    ----------
    lonlat
        The points, in degrees.
    taken
        The names of other regions, whose towns are avoided.
    """
    directions = _EARTH.directions(lonlat)
    total = directions.sum(axis=0)
    middle = _EARTH.degrees_of(total[None] / (np.linalg.norm(total) or 1))[0]
    offsets = _kilometres_from(middle, lonlat)
    radius = float(np.quantile(np.hypot(*offsets.T), NEARLY_ALL))
    by_towns = (
        _by_town(lonlat, middle, offsets, radius, taken, each) for each in _REACHES if radius <= WIDEST
    )
    return next(filter(None, by_towns), "") or _by_areas(lonlat)


def towns_in(names: Collection[str]) -> list[str]:
    """The towns that some of those words refer to.

    >>> towns_in(["around Comilla", "at sea, 20 km east of Cape Town", "in Utah"])
    ['Comilla', 'Cape Town']
    """
    return [found[1] for name in names if (found := re.search(r"(?:around|near|km \S+ of) (.+)", name))]


def in_countries(lonlat: np.ndarray) -> str:
    """Such as "in Kenya and Uganda"; or nothing, unless three countries or fewer hold nearly all points."""
    named, share = _commonest(_areas_at("country", lonlat))
    return _in([_with_article(name, _WITH_ARTICLE) for name in named], share) if share >= NEARLY_ALL else ""


def _kilometres_from(origin: np.ndarray, lonlat: np.ndarray) -> np.ndarray:
    """How far east and north places lie, on a map that keeps distances and bearings from the origin."""
    turn, latitude, start = (
        np.radians(lonlat[:, 0] - origin[0]),
        np.radians(lonlat[:, 1]),
        np.radians(origin[1]),
    )
    east = np.cos(latitude) * np.sin(turn)
    north = np.cos(start) * np.sin(latitude) - np.sin(start) * np.cos(latitude) * np.cos(turn)
    up = np.sin(start) * np.sin(latitude) + np.cos(start) * np.cos(latitude) * np.cos(turn)
    distance, bearing = EARTH_RADIUS * np.arctan2(np.hypot(east, north), up), np.arctan2(east, north)
    return distance[:, None] * np.column_stack([np.sin(bearing), np.cos(bearing)])


def _compass(east: float, north: float) -> str:
    return _COMPASS[round(np.degrees(np.arctan2(east, north)) / 45) % 8]


def _by_town(
    lonlat: np.ndarray,
    middle: np.ndarray,
    offsets: np.ndarray,
    radius: float,
    taken: Collection[str],
    farthest: float,
) -> str:
    """By a large town near the middle, if one lies among the points; or else by the way from a landmark."""
    known, reach = towns(), np.degrees(farthest / EARTH_RADIUS)
    across = min(180, reach / np.cos(np.radians(min(89.9, abs(middle[1]) + reach))))
    near = known.within(Window(middle[0] - across, middle[1] - reach, middle[0] + across, middle[1] + reach))
    # A town across a border must not lend its name to a region that lies on this side.
    countries = _areas_at("country", lonlat[:: 1 + len(lonlat) // 30])
    home = [name for name, count in Counter(countries).items() if count >= len(countries) / 4 and name]
    if (at_home := np.asarray(pc.is_in(known.countries.take(near), pa.array(home, pa.string())))).any():
        near = near[at_home]
    places = _kilometres_from(middle, known.lonlat[near])
    distances, people = np.hypot(*places.T), known.people[near] + 500.0
    people[known.names.take(near).to_pandas().duplicated(keep=False)] = 1  # a shared name says little
    hull = shapely.convex_hull(shapely.multipoints(offsets))
    among = np.flatnonzero((distances < 0.8 * radius) & shapely.contains_xy(hull, *places.T))
    gap = radius * min(0.5, 2.5 / np.sqrt(len(offsets)))  # a town farther from any point lies in a hollow
    for each in among[np.argsort(-(people[among] ** 0.4) * np.exp(-6 * (distances[among] / radius) ** 2))]:
        name = f"around {known.name(near[each])}"
        if name not in taken and np.hypot(*(offsets - places[each]).T).min() < gap:
            return name
    if not (distances < farthest).any():
        return ""
    best = np.argmax(np.where(distances < farthest, people**0.25 / (distances + radius / 2 + 1), 0))
    town, distance = known.name(near[best]), distances[best]
    way = _compass(*_kilometres_from(known.lonlat[near[best]], middle[None])[0])
    rounded = round(distance, 0 if distance < 20 else -1)
    words = f"near {town}" if distance < max(1, radius) else f"{rounded:.0f} km {way} of {town}"
    return f"at sea, {words}" if np.mean(countries == "") >= MOST else words


def _by_areas(lonlat: np.ndarray) -> str:
    """By the states, or else the countries, that hold the points. Seas count as either."""
    countries = _areas_at("country", lonlat)
    dry, seas = countries != "", np.full(len(lonlat), "", object)
    seas[~dry] = [_with_article(name, _SEA_WITH_ARTICLE) for name in _areas_at("sea", lonlat[~dry])]
    wider = np.where(dry, [_with_article(name, _WITH_ARTICLE) for name in countries], seas)
    named, share = _commonest(np.where(dry, _areas_at("state", lonlat), seas))
    if share >= 0.75:
        return _in(named, share)
    named, share = _commonest(wider)
    country, count = Counter(countries).most_common(1)[0]
    if country and count >= NEARLY_ALL * len(lonlat):
        return _part_of(country, lonlat[countries == country])
    if share >= MOST:
        return _in(named, share)
    return f"across {', '.join(named[:2])} and beyond" if named else "far from any town"


def _commonest(areas: np.ndarray) -> tuple[list[str], float]:
    """The fewest areas, three at most, that hold nearly all points, and the share that they hold."""
    named: list[str] = []
    count = 0
    for name, size in Counter(areas[areas != ""]).most_common(3):
        if count < NEARLY_ALL * len(areas) and (not named or size >= 0.08 * len(areas)):
            named, count = [*named, name], count + size
    return named, count / len(areas)


def _in(named: list[str], share: float) -> str:
    return f"{'in' if share >= NEARLY_ALL else 'mostly in'} {joined(named)}"


def _with_article(name: str, needs_one: re.Pattern[str]) -> str:
    return f"the {name}" if needs_one.match(name) else name


def _part_of(country: str, lonlat: np.ndarray) -> str:
    """Such as "in the north-east of Brazil", by the box of the country's largest part."""
    shapes, name = shapes_of("country"), _with_article(country, _WITH_ARTICLE)
    parts = shapes.parts[shapes.names == country]
    low, high = shapely.bounds(parts[shapely.area(parts).argmax()]).reshape(2, 2)
    offsets = wrapped(lonlat - (low + high) / 2) / ((high - low) / 2)
    if np.abs(offsets).max() > 1.2:  # the points reach outlying parts
        return f"in {name}"
    if np.hypot(*(centre := offsets.mean(axis=0))) > 0.3:
        return f"in the {_compass(*centre)} of {name}"
    return f"in the middle of {name}" if np.ptp(offsets, axis=0).max() < 1.2 else f"across {name}"


def _areas_at(kind: str, lonlat: np.ndarray) -> np.ndarray:
    """The name of the country, state or sea at each place, or "" where there is none."""
    shapes, found = shapes_of(kind), np.full(len(lonlat), "", object)
    point, part = shapes.tree.query(shapely.box(*(lonlat - _COAST).T, *(lonlat + _COAST).T))
    with _lock:
        shapely.prepare(shapes.parts[part])
        inside = shapely.intersects_xy(shapes.parts[part], *lonlat[point].T)
        found[point[inside]] = shapes.names[part[inside]]
        point, part = point[found[point] == ""], part[found[point] == ""]
        close = shapely.dwithin(shapes.parts[part], shapely.points(lonlat[point]), _COAST)
    found[point[close]] = shapes.names[part[close]]
    return found
