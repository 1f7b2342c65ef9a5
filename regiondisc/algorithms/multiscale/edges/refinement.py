"""From significant cores to outlines: the edge moves to where the data changes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ....space.graph import Graph
from . import network
from .evidence import Evidence
from .groups import Group
from .raster import Window

EVEN = -0.2  # the log odds at the edge when β is 1; F1 is best a little under even odds
MEMBER_SLACK = 1.0  # a member of a pattern ends a region only where its own log odds are this far under even
JOIN = 0.55  # the log odds over which ground joins what lies on either side of it, at β = 1
JOIN_PER_BETA = 3.0  # how far a rise of 1 in β lowers that
FEWEST = 3  # locations inside, for a place of its own


class Drawing(NamedTuple):
    """Where a group's regions lie. The graph's nodes and the arrays' rows are the `locations`.

    heights
        Positive inside a region, and the higher the surer.
    places
        Each separate place, with the ground that links its pieces, numbered from 0; or -1.
    lacking
        Where the pattern is raised as a whole, but one of its members is not.
    """

    locations: np.ndarray
    graph: Graph
    heights: np.ndarray
    places: np.ndarray
    lacking: np.ndarray


# Draws a group's regions, given the locations of the background. None leaves the cores as they are.
EdgeRefinement = Callable[[Group, np.ndarray], Drawing | None]


def keep_cores(group: Group, background: np.ndarray) -> None:
    """The `EdgeRefinement` that changes nothing."""


def draw_by_network(group: Group, background: np.ndarray) -> Drawing | None:
    """The default `EdgeRefinement`."""
    gradient, beta = group.gradient, group.problem.objective.sizing.beta
    evidence = group.evidence(gradient, background)
    if evidence is None:
        return None
    window = group.window(evidence.contrast)
    odds, ground = network.log_odds(window, evidence)
    heights = odds = odds - EVEN + (beta - 1)
    for member in _members(group, gradient, background):
        own, own_ground = network.log_odds(window, member._replace(level=evidence.level))
        heights, ground = (
            np.minimum(heights, own + MEMBER_SLACK),
            np.minimum(ground, own_ground + MEMBER_SLACK),
        )
    places = _places(window, heights > 0, ground - JOIN + JOIN_PER_BETA * (beta - 1))
    return Drawing(window.locations, window.graph, heights, places, (odds > 0) & (heights <= 0))


def _members(group: Group, gradient: np.ndarray, background: np.ndarray) -> list[Evidence]:
    """The evidence of each member of the group's pattern by itself, if it has several."""
    alone = [gradient * (np.arange(len(gradient)) == place) for place in group.problem.objective.members]
    members = [evidence for each in alone if each.any() and (evidence := group.evidence(each, background))]
    return members if len(members) > 1 else []


def _places(window: Window, inside: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """Number the sets of locations whose links run over positive `ground`, if enough of each are `inside`.

    A location that is inside, but in no such set, joins the nearest. The others get -1.
    """
    graph = window.graph
    piece = graph.keeping(_lowest_on_links(window, ground) > 0).pieces(np.zeros(graph.nodes, np.int32))
    large = np.bincount(piece, inside) >= FEWEST
    return graph.spread(np.where(large, np.cumsum(large) - 1, -1)[piece], inside)


def _lowest_on_links(window: Window, image: np.ndarray) -> np.ndarray:
    """For each link of the window's graph, the image's lowest value at three places along it."""
    places = window.grid.places.astype(np.float32)
    one, other = places[window.graph.sources()].T, places[window.graph.neighbours].T
    along = [(one * weight + other * (4 - weight)) / 4 for weight in (1, 2, 3)]
    return np.min([ndimage.map_coordinates(image, each, order=1, mode="nearest") for each in along], axis=0)
