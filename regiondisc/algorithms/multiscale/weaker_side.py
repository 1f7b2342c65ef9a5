"""A second test for the weaker side of a measure with two, such as cold spots beside stronger hot ones.

A hot spot lifts the overall share, so that chance dips in the plain background would pass as cold.
"""

import dataclasses

import numpy as np

from ...core.objective import POINTS, Objective, Sizing
from ...core.parallel import InlineExecutor, Progress
from ...inference.significance import MonteCarloTest, NullDistribution, fewest_shuffles
from ...space.graph import labelled
from ..problem import Problem
from .assembly import BACKGROUND, Region
from .candidates import Candidates
from .cores import significant_cores
from .edges.evidence import marginal_reward

WORK = 250_000  # the most locations times shuffles


def _mean(sums: np.ndarray, params: np.ndarray) -> float:
    return sums[1] / sums[POINTS]


# The measure's own threshold is of no use here: it was set against the whole map, not against what is left.
_STANDARD_SCORE = Objective(_mean, np.zeros(1), np.zeros((1, 1)), Sizing(beta=0.5))


def retested(
    regions: list[Region], candidates: Candidates, null: NullDistribution, alpha: float, progress: Progress
) -> list[Region]:
    """The regions of the strongest side, and those others that stand out on the map without it.

    A side that fills most of what is left has nothing to be tested against. It stays, unless what is left is
    so much of the map that it is the background.
    """
    problem, check = candidates.problem, progress.part(0, 0)
    draws = min(null.draws, max(fewest_shuffles(alpha), WORK // problem.space.size))
    executor = InlineExecutor() if problem.space.size < WORK else None
    rising = sorted((region.core for region in regions), key=lambda core: core.strength)
    strongest = {core.side: core for core in rising}
    for leader in [core for core in rising if strongest[core.side] is core][:-1]:
        own = [region for region in regions if region.core.side == leader.side]
        regions = [region for region in regions if region.core.side != leader.side]
        left = labelled([region.locations for region in regions], problem.space.size) < 0
        fills = 2 * sum(len(region.locations) for region in own) > np.count_nonzero(left)
        if not fills or left.mean() > BACKGROUND:
            gradient = marginal_reward(problem.objective, leader.side, problem.total(leader.locations))
            residuals = _residuals(problem, left, gradient)
            again = candidates.of(dataclasses.replace(problem, sums=residuals, objective=_STANDARD_SCORE))
            sampler = problem.null_model.of_residuals(problem.space, residuals)
            second = MonteCarloTest(again.maxima, sampler, problem.seed).null_distribution(
                again.observed(), draws, alpha, executor, check
            )
            labels = labelled([region.locations for region in own], problem.space.size)
            passed = significant_cores(again, labels[left], np.flatnonzero(left), 0, second, alpha)
            own = [own[number] for number in sorted(passed)]
        regions += own
    return regions


def _residuals(problem: Problem, left: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """The points of the locations that are `left`, and their excess over the mean along `gradient`."""
    sums = problem.sums * left[:, None]
    values, exposure = sums @ gradient, sums[:, problem.objective.exposure]
    return np.column_stack([sums[:, POINTS], values - exposure * values.sum() / exposure.sum()])
