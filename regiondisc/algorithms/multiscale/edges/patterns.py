"""Where a pattern is raised as a whole, but one of its members is not."""

import numpy as np

from ....space.graph import Graph
from .evidence import Evidence
from .groups import Group
from .potts import Field

LENIENCE = 0.3  # a member's level is this much under the pattern's, since it has less evidence


def lacking_members(
    group: Group, background: np.ndarray, whole: Evidence, locations: np.ndarray, graph: Graph
) -> np.ndarray:
    """For each of the `locations`, the member of the group's pattern that it lacks most surely, or -1.

    Members are judged only where the evidence of the `whole` pattern is over its level, so that the
    background beside a region does not count against its edge.
    """
    problem, gradient, lacking = group.problem, group.gradient, np.full(len(locations), -1)
    members = [place for place in problem.objective.members if gradient[place]]
    if len(members) < 2:
        return lacking
    ratios, weights = whole.at(problem.sums.take(locations, axis=0))
    excess, sizes = ratios - weights * whole.at_level, np.diff(graph.starts) + 1
    for _ in range(2 + min(int(1 / whole.contrast), 10)):  # the fainter, the more widely it is averaged
        excess = (excess + graph.neighbour_sums(excess)) / sizes
    nodes = np.flatnonzero(excess > 0)
    field, lowest = Field(problem, locations[nodes], graph.among(nodes)), np.zeros(len(nodes))
    for member in members:
        if evidence := group.evidence(gradient * (np.arange(len(gradient)) == member), background):
            odds = field.log_odds(evidence._replace(level=whole.level - LENIENCE))
            lacking[nodes[odds < lowest]], lowest = member, np.minimum(odds, lowest)
    return lacking
