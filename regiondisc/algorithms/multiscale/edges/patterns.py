"""Where a pattern is raised as a whole, but one of its members is not."""

import numpy as np

from ....space.graph import Graph
from .groups import Group
from .potts import Field


def lacking_members(
    group: Group,
    background: np.ndarray,
    level: float,
    locations: np.ndarray,
    graph: Graph,
    inside: np.ndarray,
) -> np.ndarray:
    """For each of the `locations`, the member of the group's pattern that it lacks most surely, or -1.

    Only those `inside` are looked at, so that the background beside a region does not count against its edge.
    """
    problem, gradient, nodes = group.problem, group.gradient, np.flatnonzero(inside)
    members = [place for place in problem.objective.members if gradient[place]]
    lacking = np.full(len(locations), -1)
    if len(members) < 2 or not len(nodes):
        return lacking
    field, lowest = Field(problem, locations[nodes], graph.among(nodes)), np.zeros(len(nodes))
    for member in members:
        if evidence := group.evidence(gradient * (np.arange(len(gradient)) == member), background):
            odds = field.log_odds(evidence._replace(level=level))
            lacking[nodes[odds < lowest]], lowest = member, np.minimum(odds, lowest)
    return lacking
