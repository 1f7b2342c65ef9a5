"""A second look at the weaker regions among events in time.

A swarm raises its own steps' share of all events, and so lowers what is expected everywhere at other times.
Chance bursts there would pass as regions.
"""

import dataclasses

import numpy as np

from ...core.parallel import Progress
from ...inference.significance import NullDistribution
from ...space.counting.counts import EXPECTED, OBSERVED
from ...space.counting.space_time import SEARCHED, SpaceTime
from ...space.graph import labelled
from .assembly import Region
from .candidates import Candidates
from .cores import significant_cores

_NOTICEABLE = 0.02  # of all events: a smaller excess hardly moves the trend


def beside_stronger(
    regions: list[Region], candidates: Candidates, null: NullDistribution, alpha: float, progress: Progress
) -> list[Region]:
    """The regions that still have a significant core once stronger ones' excess is left out of the trend.

    No expected count is lowered by this, and no p-value.
    """
    problem, space = candidates.problem, candidates.problem.space
    assert isinstance(space, SpaceTime)
    observed, expected = (problem.sums[:, each].reshape(-1, space.steps) for each in (OBSERVED, EXPECTED))
    in_step = observed.sum(axis=0)
    waiting, allowed_for = sorted(regions, key=lambda each: -each.core.strength), in_step.sum()
    kept: list[Region] = []
    while waiting:
        progress(len(kept) / len(regions))
        kept.append(waiting.pop(0))
        in_step -= _excess(observed, expected, kept[-1].locations)
        if waiting and in_step.sum() < (1 - _NOTICEABLE) * allowed_for:
            sums, allowed_for = problem.sums.copy(), in_step.sum()
            due = np.outer(observed.sum(axis=1), in_step / allowed_for)
            sums[:, SEARCHED] = np.maximum(sums[:, SEARCHED], due.ravel())
            waiting = _passing(waiting, candidates.of(dataclasses.replace(problem, sums=sums)), null, alpha)
    return kept


def _passing(regions: list[Region], again: Candidates, null: NullDistribution, alpha: float) -> list[Region]:
    """The regions that have a core among other candidates too, each with the weaker of its two results."""
    graph = again.problem.space.graph
    labels = labelled([region.locations for region in regions], graph.nodes)
    labels = graph.spread(
        labels, graph.matrix() @ (labels >= 0)
    )  # a region can be smaller than any candidate
    near = np.flatnonzero(labels >= 0)
    cores, passing = significant_cores(again, labels[near], near, 0, null, alpha), []
    for number in sorted(cores):
        region = regions[number]
        weaker = min(region.core, cores[number], key=lambda core: core.strength)
        passing.append(region._replace(core=weaker._replace(locations=region.core.locations)))
    return passing


def _excess(observed: np.ndarray, expected: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """For each step, the events in some cells beyond the rate that their groups have at other times."""
    group, step = np.divmod(cells, observed.shape[1])
    groups = np.unique(group)
    found, due = observed[group, step], expected[group, step]
    usual = (observed[groups].sum() - found.sum()) / max(expected[groups].sum() - due.sum(), 1)
    return np.bincount(step, found - usual * due, observed.shape[1])
