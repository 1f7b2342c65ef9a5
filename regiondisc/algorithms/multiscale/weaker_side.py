"""A hot spot lifts the overall share, so that chance dips in the plain background would pass as cold."""

import dataclasses
from collections.abc import Callable

import numpy as np
from scipy import sparse

from ...core.objective import Objective, Sizing
from ...core.parallel import InlineExecutor, Progress
from ...inference.significance import MonteCarloTest, fewest_shuffles
from ..base import Search
from ..problem import Problem
from .assembly import Claims
from .edges.refinement import Core

WORK = 250_000  # locations times shuffles


def _mean(sums: np.ndarray, params: np.ndarray) -> float:
    return sums[1] / sums[0]


# The measure's own threshold is of no use here: it was set against the whole map, not against what is left.
_STANDARD_SCORE = Objective(_mean, np.zeros(1), np.zeros((1, 1)), Sizing(beta=0.5))


def drop_echoes(
    claims: Claims, plan: Callable[[Problem], Search], shuffles: int, alpha: float, progress: Progress
) -> None:
    """Search the weaker sides again without the other sides' regions, and drop what is not found again.

    A side that fills most of what is left has no background to be tested against.
    """
    problem, check = claims.problem, progress.part(0, 0)
    count = min(shuffles, max(fewest_shuffles(alpha), WORK // problem.space.size))
    leaders = {core.side: core for core in sorted(claims.regions()[1], key=_strength)}
    for leader in sorted(leaders.values(), key=_strength)[:-1]:
        labels, cores = claims.regions()
        tested = np.array([core.side == leader.side for core in cores])
        own, plain = np.append(tested, False)[labels], labels < 0
        if np.count_nonzero(own) > np.count_nonzero(plain):
            continue
        excess = _excess(problem.sums, own | plain, claims.edges.direction(leader.locations, leader.side))
        search = plan(dataclasses.replace(problem, sums=excess, objective=_STANDARD_SCORE))
        test = MonteCarloTest(
            search.maxima, problem.null_model.of_residuals(problem.space, excess), problem.seed
        )
        null = test.null_distribution(search.observed(check), count, alpha, InlineExecutor(), check)
        again = np.where(own | plain, search.find(null, alpha, check).labels, -1)
        claims.drop(tested & ~_matched(labels, again))


def _matched(labels: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each region shares most of its locations with one of the `others`, or most of that one's."""
    shared = sparse.coo_array((np.ones(len(labels)), (labels + 1, others + 1))).toarray()
    smaller = np.minimum(shared.sum(axis=1, keepdims=True), shared.sum(axis=0))
    return (2 * shared > smaller)[1:, 1:].any(axis=1)


def _strength(core: Core) -> float:
    return core.strength


def _excess(sums: np.ndarray, kept: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """For the `kept` locations, their points, and how far they lie above their mean along `towards`."""
    points, values = sums[:, 0] * kept, sums[:, 1:] @ towards[1:] * kept
    return np.column_stack([points, values - points * values.sum() / points.sum()])
