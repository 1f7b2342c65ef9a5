"""Surveys along lines, such as flight lines and traverses, whose samples lie far closer than the lines do."""

import numpy as np

from .graph import Graph

_LONG = 1.5  # times the distance to the 8th neighbour: an edge that long leads to another line
_REGULAR = 1.25  # lines are evenly spaced, within this factor
_FEWEST = 0.1  # of the locations must have such an edge
WIDEST = 0.25  # of the map's extent: lines further apart are separate surveys


def line_spacing(delaunay: Graph, longest: np.ndarray, eighth: np.ndarray, extent: float) -> np.ndarray:
    """The distance between the lines for each location on one, and 0 for the others.

    There are lines if many locations have a `longest` Delaunay edge that is long, and these are equal.
    """
    facing = longest > _LONG * eighth
    spacing = np.median(longest[facing]) if facing.any() else 0
    regular = facing & (longest < _REGULAR * spacing) & (_REGULAR * longest > spacing)
    if regular.mean() < max(_FEWEST, facing.mean() / 2) or spacing > WIDEST * extent:
        return np.zeros(len(longest))
    links = delaunay.matrix()
    for _ in range(2):  # where a line wavers, its inner points face no other line
        regular |= links @ regular
    return spacing * regular
