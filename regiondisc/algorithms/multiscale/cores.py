"""Cores: the candidates within an outline, on which its p-value rests."""

from typing import NamedTuple

import numpy as np

from ...inference.significance import NullDistribution
from ...space.graph import members
from . import level_sets
from .candidates import Candidates
from .level_sets import LEVEL_SETS, WINDOWS, Trees
from .stack import Stack


class Core(NamedTuple):
    """`rewards` are an outline's best in each stratum, in the shape of a data set's maxima.

    The `locations` are its parts of those candidates that add to its `strength`.
    """

    locations: np.ndarray
    side: int
    rewards: np.ndarray
    strength: float


def significant_cores(
    candidates: Candidates,
    labels: np.ndarray,
    nearby: np.ndarray,
    side: int,
    null: NullDistribution,
    alpha: float,
) -> dict[int, Core]:
    """The core of each outline that has a significant one. `labels` are those of the locations `nearby`.

    These go to the nearest outline, and the search is run in each one's territory alone. A candidate then
    counts for no more than its part within the outline. So no outline gains from another or from its
    surroundings, and none is tested on more than the search could have picked.
    """
    problem, count = candidates.problem, labels.max() + 1
    territories = problem.space.graph.among(nearby).spread(labels, np.ones(len(nearby), bool))
    stack, owner = candidates.stack.divided(nearby, territories)
    sums = problem.sums.take(nearby, axis=0)
    trees = candidates.trees(stack, sums, [side])[side]
    cells = trees.order[owner[trees.order] >= 0]
    own, windows = stack.only(labels >= 0).pooled(sums)
    within = np.concatenate([windows[cells], level_sets.totals(trees, own)[cells]])
    rewards = np.minimum(trees.rewards[:, cells], problem.objective.rewards(within, side).reshape(2, -1))

    strata = owner[cells], np.arange(2)[:, None], stack.level_of(cells)
    best = np.zeros((count, 2, len(candidates.scales)))
    np.maximum.at(best, strata, rewards)
    tested = candidates.on_side(best, side)
    scores, strengths = null.scores(tested)[:, side], null.strength(tested)
    counted = (scores > 0) | (scores == scores.max(axis=(1, 2), keepdims=True))
    chosen = counted[strata] & (rewards == best[strata]) & (rewards > 0)
    covered = _covered(stack, trees, cells[chosen[WINDOWS]], cells[chosen[LEVEL_SETS]])
    parts = members(np.where(covered, labels, -1), count)
    return {
        number: Core(nearby[parts[number]], side, tested[number], strengths[number])
        for number in np.flatnonzero(null.p_values(tested) <= alpha).tolist()
        if len(parts[number])
    }


def _covered(stack: Stack, trees: Trees, windows: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """A mask of the locations in some windows and level sets, which are given by their cells."""
    in_sets = level_sets.choose(trees, np.bincount(sets, minlength=len(stack.sizes)) * 1.0) >= 0
    return stack.covered(np.append(np.flatnonzero(in_sets), stack.windows(windows)))
