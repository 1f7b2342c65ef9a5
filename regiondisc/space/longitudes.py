"""Longitudes wrap round, and plane geometry does not know it. Everything that mends this is here.

The *seam* is the meridian at which a map is cut open: the antimeridian, unless the map is centred elsewhere.
A map spans the 360 degrees from its `west` edge. Shapes here are in degrees of longitude and latitude.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely


def wrapped(longitude: Any, west: float = -180) -> Any:
    """Longitudes within the 360 degrees from `west`.

    >>> wrapped(190), wrapped(-10, west=0)
    (-170, 350)
    """
    return (longitude - west) % 360 + west


def shortest_arc(longitudes: np.ndarray) -> tuple[float, float]:
    """The middle and the width of the shortest arc that holds all the longitudes.

    >>> shortest_arc(np.array([160, 175, -170]))
    (175.0, 30.0)
    """
    ordered = np.sort(longitudes % 360)
    gaps = np.diff(ordered, append=ordered[0] + 360)
    widest = gaps.argmax()
    return float(wrapped(ordered[widest] + gaps[widest] / 2 + 180)), float(360 - gaps[widest])


def valid(shape: shapely.Geometry) -> shapely.Geometry:
    """The shape made valid, without the stray lines and points that cutting it can leave."""
    if shape.geom_type == "GeometryCollection":
        parts = shapely.get_parts(shape)
        highest = shapely.get_dimensions(parts) == shapely.get_dimensions(shape)
        return shapely.union_all([valid(part) for part in parts[highest]])
    return shape if shape.is_valid else shapely.make_valid(shape, method="structure", keep_collapsed=False)


def all_valid(shapes: np.ndarray) -> np.ndarray:
    """The shapes, with each invalid polygon made `valid`."""
    shapes, polygons = shapes.copy(), np.flatnonzero(shapely.get_dimensions(shapes) == 2)
    for each in polygons[~shapely.is_valid(shapes[polygons])]:
        shapes[each] = valid(shapes[each])
    return shapes


def cut_at_seam(shapes: np.ndarray, west: float) -> np.ndarray:
    """Shapes whose longitudes run on past the map's edges, cut there and moved onto the map."""
    shapes, (left, _, right, _) = shapes.copy(), shapely.bounds(shapes).T
    first, last = (left - west) // 360, np.ceil((right - west) / 360) - 1  # in turns round the globe
    for turn in np.unique(first[(first >= last) & (first != 0)]):
        whole = (first == turn) & (last <= turn)
        shapes[whole] = _turned(shapes[whole], turn)
    world = shapely.box(west, -90, west + 360, 90)
    for each in np.flatnonzero(first < last):
        copies = [_turned(shapes[each], turn) for turn in np.arange(first[each], last[each] + 1)]
        pieces = shapely.get_parts(shapely.intersection(all_valid(np.array(copies)), world))
        pieces = pieces[shapely.get_dimensions(pieces) == shapely.get_dimensions(shapes[each])]
        lines = shapely.get_dimensions(shapes[each]) == 1  # a union would split them where they cross
        shapes[each] = shapely.multilinestrings(pieces) if lines else shapely.union_all(pieces)
    return shapes


def untorn(
    shape: shapely.Geometry,
    degrees: Callable[[np.ndarray], np.ndarray],
    poles_in: Callable[[shapely.LinearRing], tuple[bool, bool]],
    west: float,
) -> shapely.Geometry:
    """A shape from another map in degrees, where merely moving its vertices would tear it at the seam.

    Parameters
    ----------
    shape
        Its edges must span less than 180 degrees each.
    degrees
        Gives the longitudes and latitudes of the other map's coordinates.
    poles_in
        Says whether a ring of the shape encloses the north pole, and the south pole.
    west
        The western edge of the result.
    """

    def course(line: shapely.Geometry) -> np.ndarray:
        lonlat = degrees(shapely.get_coordinates(line))
        return np.column_stack([np.unwrap(lonlat[:, 0], period=360), lonlat[:, 1]])

    def placed(part: shapely.Geometry) -> shapely.Geometry:
        if isinstance(part, shapely.Polygon):
            shell, *holes = (
                _enclosed(course(each), *poles_in(each), west) for each in shapely.get_rings(part)
            )
            return shell - shapely.union_all(holes) if holes else shell
        if isinstance(part, shapely.LineString):
            return _cut(shapely.LineString(course(part)), west)
        if isinstance(part, shapely.Point):
            return shapely.transform(part, degrees)
        return shapely.union_all([placed(each) for each in part.geoms if not each.is_empty])

    return placed(shape)


def _turned(shapes: Any, turns: float) -> Any:
    return shapely.transform(shapes, lambda lonlat: lonlat - [360 * turns, 0])


def _cut(shape: shapely.Geometry, west: float) -> shapely.Geometry:
    return cut_at_seam(np.array([shape]), west)[0]


def _enclosed(ring: np.ndarray, north: bool, south: bool, west: float) -> shapely.Geometry:
    """The ground inside a ring of unwrapped longitudes, given which poles it holds."""
    if abs(ring[-1, 0] - ring[0, 0]) > 180:  # it goes once round the globe
        pole = 90 if north else -90
        # The ring is closed along a meridian to the pole. From its nearest vertex, that crosses nothing.
        nearest, turn = np.argmax(ring[:, 1] * pole), np.copysign(360, ring[-1, 0] - ring[0, 0])
        ring = np.vstack([ring[nearest:-1], ring[: nearest + 1] + [turn, 0]])
        ring = np.vstack([ring, [ring[-1, 0], pole], [ring[0, 0], pole]])
        # Both ends must land on exactly one meridian, or a hairline is left between them.
        ring[:, 0] = np.round(ring[:, 0] * 2**32) / 2**32
    else:
        ring[-1] = ring[0]
    shape = _cut(valid(shapely.Polygon(ring)), west) if shapely.Polygon(ring).area else shapely.Polygon()
    return shapely.box(west, -90, west + 360, 90) - shape if north and south else shape
