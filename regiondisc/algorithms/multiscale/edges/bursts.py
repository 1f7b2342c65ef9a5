"""The edges of swarms and outbreaks, from the counts of events in cells of space and time.

A swarm may be one cell thick, and its rate may fall a hundredfold from its first hour to its last. So each
cell's evidence allows for several rates, and a cell needs fewer than half its neighbours inside.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logsumexp

from ....space.averages import mean_matrix
from ....space.counting.counts import EXPECTED, OBSERVED
from ....space.counting.space_time import SEARCHED, SpaceTime
from .groups import Group
from .places import JOIN_PER_BETA
from .potts import surroundings
from .refinement import Drawing, draw_on_graph


class _Prior(NamedTuple):
    """How a cell's log odds follow from the share of its surroundings that is inside.

    coupling, even_share
        What they gain as that share rises from 0 to 1, and the share at which they are zero.
    reach, sideways
        How many links the surroundings extend, and the weight of a link across the map beside one along time.
    """

    coupling: float
    even_share: float
    reach: int
    sideways: float


ANY_SHAPE, WIDE_AND_BRIEF = _Prior(9, 0.39, 1, 1), _Prior(12, 0.33, 4, 10)
WIDE = 8  # leads that span this many times as many groups as steps are wide and brief
RATES = np.array([2.0, 5.0, 15.0])  # inside a region, as multiples of the threshold
EDGE = -1.0  # the log odds at the edge when β is 1: these odds are too cautious for thin regions
JOIN = -1.5  # the log odds, from its neighbours alone, from which an empty cell links the cells round it
_START = 2.0  # the log odds with which a lead's cells start; the others start with the opposite
_SWEEPS = 5
_FAINT = 0.85  # of the lowest of the `RATES`
_SURROUNDINGS, _FEWEST_AROUND = 15, 3000  # times the leads' size, and cells: how far the graph is looked at


def draw_bursts(group: Group, background: np.ndarray) -> Drawing | None:
    """The `EdgeRefinement` for events in time. Leads that are too faint for it go to `draw_on_graph`."""
    problem, space = group.problem, group.problem.space
    assert isinstance(space, SpaceTime)
    rates, total = problem.objective.params[0] * RATES[:, None], problem.total(group.locations)
    if total[OBSERVED] < _FAINT * rates.min() * total[EXPECTED]:
        drawing = draw_on_graph(group, background)
        return None if drawing is None else _solid(drawing)
    cells = surroundings(
        space.graph, group.locations, max(_SURROUNDINGS * len(group.locations), _FEWEST_AROUND)
    )
    graph, counts = space.graph.among(cells), problem.sums[cells]
    poisson = counts[:, OBSERVED] * np.log(rates) - counts[:, SEARCHED] * (rates - 1)
    own = logsumexp(poisson, axis=0) - np.log(len(rates))
    in_lead, (site, step) = np.isin(cells, group.locations, kind="table"), np.divmod(cells, space.steps)
    events = counts[:, OBSERVED] * in_lead
    prior = WIDE_AND_BRIEF if _span(site, events) > WIDE * _span(step, events) else ANY_SHAPE
    mean = mean_matrix(graph, np.where(step[graph.sources()] == step[graph.neighbours], prior.sideways, 1.0))
    odds = own + np.where(in_lead, _START, -_START)
    for _ in range(_SWEEPS):
        shares = [expit(odds)]
        for _ in range(prior.reach):
            shares.append(mean @ shares[-1])
        around = prior.coupling * (np.mean(shares[1:], axis=0) - prior.even_share)
        odds = own + around
    larger = problem.objective.sizing.beta - 1
    heights = odds - EDGE + larger
    linked = (heights > 0) | (around + JOIN_PER_BETA * larger > JOIN)
    places = graph.pieces(np.where(linked, 0, -1))
    return _solid(Drawing(cells, graph, heights, places, np.full(len(cells), -1)))


def _span(labels: np.ndarray, weights: np.ndarray) -> float:
    """Over about how many labels the weights are spread: the inverse of Simpson's index."""
    return weights.sum() ** 2 / np.sum(np.bincount(labels, weights) ** 2)


def _solid(drawing: Drawing) -> Drawing:
    """The drawing with the cells that lie among its regions' own, all ranked by their neighbours alone.

    Otherwise a region would keep only the cells that happen to hold events, and its expected count would be
    too low.
    """
    graph, inside = drawing.graph, drawing.heights > 0
    mean = mean_matrix(graph, np.ones(len(graph.neighbours)))
    inside |= mean @ inside > ANY_SHAPE.even_share
    heights = np.where(inside, 1 + mean @ (mean @ inside), drawing.heights)
    return drawing._replace(heights=heights, places=graph.spread(drawing.places, inside))
