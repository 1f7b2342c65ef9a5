"""Leads that stand out for the same thing are drawn together, from one window of the map."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....core.objective import POINTS, Objective
from ...problem import Problem
from ..leads import Lead
from .evidence import Evidence, marginal_reward, pattern
from .raster import MOST_PIXELS, Grid, Window, margin, pixels_in

ALIKE = 0.75  # of their mean interestingness, which an even mixture of two like regions keeps
WEAKEST = 0.3  # of the stronger one's interestingness: beside it, a weaker region would look like background
DENSITIES = 10  # the leads of a group are sampled as densely as its first, within this factor
SAMPLE = 3000  # locations, inside and outside, that the evidence is calibrated on


def alike(objective: Objective, side: int, one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two regions, given by their sums, stand out in the same way and about as far."""
    size = min(one[POINTS], other[POINTS])
    one, other = (each * size / each[POINTS] for each in (one, other))
    first, second, mixed = objective.interestingness(np.array([one, other, (one + other) / 2]), side)
    comparable = min(first, second) >= WEAKEST * max(first, second)
    return comparable and mixed >= ALIKE * (first + second) / 2


@dataclass(frozen=True, eq=False)
class Group:
    """Like leads on one side of a measure. `ground` is the area for each of their locations."""

    problem: Problem
    side: int
    leads: list[Lead]
    locations: np.ndarray
    ground: float

    @cached_property
    def gradient(self) -> np.ndarray:
        """The `marginal_reward` of the leads together."""
        return marginal_reward(self.problem.objective, self.side, self.problem.total(self.locations))

    def evidence(self, gradient: np.ndarray, background: np.ndarray) -> Evidence | None:
        """What tells the leads from the `background` locations, along a gradient."""
        inside, outside = (
            self.problem.sums.take(_thinned(each), axis=0) for each in (self.locations, background)
        )
        return Evidence.of(gradient, self.problem.objective.exposure, inside, outside)

    def window(self, contrast: float) -> Window:
        """The leads' surroundings, on a grid that is the finer the clearer they are."""
        space, pixels = self.problem.space, pixels_in(len(self.locations), contrast)
        near = np.flatnonzero(self._surroundings(margin(pixels)))
        in_lead = np.isin(near, self.locations, kind="table")
        xy = space.locations.around(in_lead, near)
        grid = Grid.covering(xy, in_lead, len(self.locations) * self.ground, pixels)
        shown = near[grid.shown]
        return Window(shown, self.problem.sums.take(shown, axis=0), space.graph.among(shown), grid)

    def _surroundings(self, reach: float) -> np.ndarray:
        """A mask of the locations within about `reach` times the leads' width of them."""
        space, cells = self.problem.space, self.locations
        top = max(2, round(np.log2(len(cells) / 4)))  # cells on this level are half as wide as the leads
        for depth in range(1, top + 1):
            cells = space.level(depth).parent[cells]
        links = space.level(top).graph.matrix()
        near = np.zeros(links.shape[0], bool)
        near[cells] = True
        for _ in range(math.ceil(2 * reach) + 1):
            near |= links @ near
        for depth in range(top, 0, -1):
            near = near.take(space.level(depth).parent)
        return near


def grouped(problem: Problem, leads: list[Lead]) -> list[Group]:
    """Each lead joins the first group that has its pattern, is alike, is sampled as densely, and has room."""
    space, groups = problem.space, list[list[int]]()
    totals = [problem.total(lead.locations) for lead in leads]
    patterns = [
        pattern(problem.objective, lead.side, total) for lead, total in zip(leads, totals, strict=True)
    ]
    grounds = [np.median(space.ground[_thinned(lead.locations)]) for lead in leads]
    centres = np.array([space.locations.xyz[_thinned(lead.locations)].mean(axis=0) for lead in leads])

    def fits(lead: int, first: int) -> bool:
        pixel = grounds[first] * max(0.5, len(leads[first].locations) / 5000)
        return (
            leads[lead].side == leads[first].side
            and patterns[lead] == patterns[first]
            and 1 / DENSITIES < grounds[lead] / grounds[first] < DENSITIES
            and np.sum((centres[lead] - centres[first]) ** 2) < pixel * MOST_PIXELS / 2
            and alike(problem.objective, leads[lead].side, totals[lead], totals[first])
        )

    for lead in range(len(leads)):
        group = next((group for group in groups if fits(lead, group[0])), None)
        if group is None:
            groups.append(group := [])
        group.append(lead)
    members = [np.concatenate([leads[lead].locations for lead in group]) for group in groups]
    return [
        Group(
            problem,
            leads[group[0]].side,
            [leads[lead] for lead in group],
            locations,
            np.median(space.ground[_thinned(locations)]),
        )
        for group, locations in zip(groups, members, strict=True)
    ]


def _thinned(locations: np.ndarray) -> np.ndarray:
    return locations[:: len(locations) // SAMPLE + 1]
