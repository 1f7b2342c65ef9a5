"""From leads to outlines: the edge moves to where the data changes."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....space.graph import Graph
from . import network
from .groups import Group
from .patterns import lacking_members
from .places import JOIN_PER_BETA, separate_places
from .potts import Field, surroundings

EVEN = -0.2  # the log odds at the edge when β is 1; F1 is best a little under even odds
SURROUNDINGS, FEWEST_AROUND = 5, 500  # times the leads' size, and locations: how far a graph is looked at
ROUNDS = 2  # of calibrating the evidence and the shape on what was drawn


class Drawing(NamedTuple):
    """Where a group's regions lie. The graph's nodes and the arrays' rows are the `locations`.

    heights
        Positive inside a region, and the higher the surer.
    places
        Each separate place, with the ground that links its pieces, numbered from 0; or -1.
    lacking
        Outside the regions, the member of the pattern for lack of which a location was left out; or -1.
    """

    locations: np.ndarray
    graph: Graph
    heights: np.ndarray
    places: np.ndarray
    lacking: np.ndarray


# Draws a group's regions, given the locations of the background. None leaves the leads as they are.
EdgeRefinement = Callable[[Group, np.ndarray], Drawing | None]


def keep_leads(group: Group, background: np.ndarray) -> None:
    """The `EdgeRefinement` that changes nothing."""


def draw_by_network(group: Group, background: np.ndarray) -> Drawing | None:
    """The `EdgeRefinement` for a flat space."""
    beta, evidence = group.problem.objective.sizing.beta, group.evidence(group.gradient, background)
    if evidence is None:
        return None
    window, edge = group.window(evidence.contrast), EVEN - (beta - 1)
    lacking = lacking_members(group, background, evidence, window.locations, window.graph)
    odds, ground = network.log_odds(window, evidence, blank=lacking >= 0)
    places = separate_places(window, evidence.at(window.sums)[0], odds > edge, ground, beta)
    return Drawing(window.locations, window.graph, odds - edge, places, np.where(odds > edge, -1, lacking))


def draw_on_graph(group: Group, background: np.ndarray) -> Drawing | None:
    """The `EdgeRefinement` for a space with a third axis."""
    space, beta = group.problem.space, group.problem.objective.sizing.beta
    gradient = _levelled(group, background)
    evidence = group.evidence(gradient, background)
    if evidence is None:
        return None
    locations = surroundings(
        space.graph, group.locations, max(SURROUNDINGS * len(group.locations), FEWEST_AROUND)
    )
    graph, in_lead = space.graph.among(locations), np.isin(locations, group.locations, kind="table")
    field = Field(group.problem, locations, graph)
    clearest = dataclasses.replace(group, locations=locations[field.clearest(evidence, in_lead)])
    odds = field.log_odds(clearest.evidence(gradient, background) or evidence, rough=True)
    for _ in range(ROUNDS):
        pieces = graph.pieces(np.where(odds > 0, 0, -1))
        inside = np.isin(pieces, pieces[in_lead & (pieces >= 0)], kind="table")
        drawn = dataclasses.replace(group, locations=locations[field.surrounded(inside)])
        outside = np.setdiff1d(background, drawn.locations, assume_unique=True)
        if (better := drawn.evidence(gradient, outside)) is None:
            break
        field.fit_shape(inside)
        group, evidence, odds = drawn, better, field.log_odds(better)
    edge = EVEN - (beta - 1)
    lacking = lacking_members(group, background, evidence, locations, graph)
    if (lacking >= 0).any():
        odds = field.log_odds(evidence, blank=lacking >= 0)
    ground = field.averaged(odds - edge, 1) + JOIN_PER_BETA * (beta - 1)
    places = graph.spread(graph.pieces(np.where(ground > 0, 0, -1)), odds > edge)
    return Drawing(locations, graph, odds - edge, places, np.where(odds > edge, -1, lacking))


def _levelled(group: Group, background: np.ndarray) -> np.ndarray:
    """The group's gradient, changed so that the background scores alike whatever count is expected there.

    Otherwise ground where a class is neither seen nor expected would cost nothing, and a region would spread
    over it. The expected counts follow the classes' own in the sums.
    """
    members, gradient = group.problem.objective.members, group.gradient.copy()
    if members and len(background) and (first := max(members) + 1) < len(gradient):
        sums = group.problem.sums.take(background[:: 1 + len(background) // 20_000], axis=0)
        rows = sums / sums[:, :1]
        means = rows[:, first:].mean(axis=0)
        slopes = np.linalg.lstsq(rows[:, first:] - means, rows @ gradient, 1e-6)[0]
        gradient[first:] -= slopes
        gradient[0] += slopes @ means
    return gradient
