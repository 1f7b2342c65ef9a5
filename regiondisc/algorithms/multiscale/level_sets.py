"""Each cell's window, and the tree of connected upper level sets of the windows' interestingness."""

from typing import NamedTuple

import numpy as np

from ...core.compiled import inlined
from ...core.objective import POINTS, Objective, Sizing, sized
from .joining import Nodes, nodes_of
from .stack import Stack

WINDOWS, LEVEL_SETS = 0, 1  # the two kinds of candidate


class Trees(NamedTuple):
    """Cells join in falling order of their windows' scores. Each is the node of the set that it completes.

    order
        The cells whose windows score, level by level, as they joined.
    above
        For each cell, the next node to hold its node, or -1.
    rewards
        For each kind of candidate, the reward of each cell's.
    """

    order: np.ndarray
    above: np.ndarray
    rewards: np.ndarray


def grow(
    stack: Stack, own: np.ndarray, window: np.ndarray, objective: Objective, side: int, least: np.ndarray
) -> Trees:
    """The trees of one side, from the sums of the cells and of their windows.

    On level l, candidates of under ``least[l]`` locations get no reward.
    """
    nodes = nodes_of(stack, own[:, None], objective.interestingness(window, side)[:, None])
    cells, fewest = nodes.cell, np.repeat(least, np.diff(nodes.ends[:, 0], prepend=0))
    trees = Trees(cells, np.full(len(own), -1, np.int32), np.zeros((2, len(own))))
    trees.above[cells] = np.append(cells, -1)[nodes.above]
    trees.rewards[WINDOWS, cells] = objective.rewards(window[cells], side) * (
        stack.window_sizes[cells] >= fewest
    )
    trees.rewards[LEVEL_SETS, cells] = objective.rewards(nodes.totals, side) * (nodes.held >= fewest)
    return trees


def best(stack: Stack, own: np.ndarray, objective: Objective, least: np.ndarray) -> np.ndarray:
    """The largest reward that `grow` would give, by data set, side, kind of candidate and level.

    `own` has the shape (cells, data sets, statistics).
    """
    (cells, draws, width), sides, sizing = own.shape, len(objective.sides), objective.sizing
    largest, scores = np.zeros((sides, 2, len(least), draws)), np.empty((sides, cells, draws))
    whole = own[stack.firsts[-2] :, :, sizing.weight].sum(axis=0).max()
    limits = _Limits(sizing, least, 1.000001 * whole ** (sizing.beta - 1))
    for first, window in stack.window_sums(own):
        for side in range(sides):
            here = scores[side, first : first + len(window)]
            objective.interestingness(window.reshape(-1, width), side, out=here.ravel())
            _largest_windows(stack, own, first, window, here, limits, largest[side, WINDOWS])
    for side in range(sides):
        nodes = nodes_of(stack, own, scores[side])
        _largest_sets(nodes, objective.interestingness(nodes.totals, side), limits, largest[side, LEVEL_SETS])
    return np.moveaxis(largest, -1, 0)


def choose(trees: Trees, gains: np.ndarray) -> np.ndarray:
    """The disjoint nodes with the largest sum of `gains`. Gives each cell's chosen node, or -1."""
    chosen = np.full(len(gains), -1, np.int32)
    _choose(trees.order, trees.above, gains, np.zeros(len(gains)), chosen)
    return chosen


def totals(trees: Trees, values: np.ndarray) -> np.ndarray:
    """For each node, the sum of its cells' rows of `values`."""
    values = values.copy()
    _add_upwards(trees.order, trees.above, values)
    return values


class _Limits(NamedTuple):
    """`most_per_size` bounds a reward over its score and its size, which spares most of the powers."""

    sizing: Sizing
    least: np.ndarray
    most_per_size: float


@inlined
def _largest_windows(
    stack: Stack,
    own: np.ndarray,
    first: int,
    window: np.ndarray,
    scores: np.ndarray,
    limits: _Limits,
    largest: np.ndarray,
) -> None:
    """Raise `largest`, by level and data set, with the windows of the cells from `first` on."""
    level, weight = 0, np.uint32(limits.sizing.weight)
    for row in range(len(window)):
        cell = np.uint32(first + row)
        while cell >= stack.firsts[level + 1]:
            level += 1
        for draw in range(np.uint32(window.shape[1] * (stack.window_sizes[cell] >= limits.least[level]))):
            score, so_far = scores[row, draw], largest[level, draw]
            if (
                score * window[row, draw, weight] * limits.most_per_size > so_far
                and own[cell, draw, POINTS] > 0
            ):
                largest[level, draw] = max(so_far, sized(score, limits.sizing, window[row, draw]))


@inlined
def _largest_sets(nodes: Nodes, scores: np.ndarray, limits: _Limits, largest: np.ndarray) -> None:
    first, weight = 0, np.uint32(limits.sizing.weight)
    for level in range(largest.shape[0]):
        for draw in range(largest.shape[1]):
            so_far = 0.0
            # From the last node back, since the best is seldom among the first.
            for node in range(nodes.ends[level, draw] - 1, first - 1, -1):
                possible = scores[node] * nodes.totals[node, weight] * limits.most_per_size > so_far
                if possible and nodes.held[node] >= limits.least[level]:
                    so_far = max(so_far, sized(scores[node], limits.sizing, nodes.totals[node]))
            largest[level, draw], first = so_far, nodes.ends[level, draw]


@inlined
def _add_upwards(order: np.ndarray, above: np.ndarray, values: np.ndarray) -> None:
    for node in order:
        if above[node] >= 0:
            for column in range(values.shape[1]):
                values[above[node], column] += values[node, column]


@inlined
def _choose(
    order: np.ndarray, above: np.ndarray, gains: np.ndarray, below: np.ndarray, chosen: np.ndarray
) -> None:
    for node in order:
        if above[node] >= 0:
            below[above[node]] += max(gains[node], below[node])
    for place in range(len(order) - 1, -1, -1):
        node = order[place]
        if above[node] >= 0 and chosen[above[node]] >= 0:
            chosen[node] = chosen[above[node]]
        elif gains[node] > below[node]:
            chosen[node] = node
