"""Each cell's window, and the tree of connected upper level sets of the windows' interestingness."""

from typing import Any, NamedTuple

import numpy as np
from numba import types

from ...core.compiled import Indices, Matrix, Vector, inlined, typed
from ...core.objective import OBJECTIVE, POINTS, Objective, Sizing, sized
from .stack import Stack

WINDOWS, LEVEL_SETS = 0, 1  # the two kinds of candidate
_DIGITS = 256  # of the radix sort


class Trees(NamedTuple):
    """Cells join in falling order of their windows' scores. Each is the node of the set that it completes.

    order
        Each level's cells as they joined, padded with -1.
    above
        The next node to hold a node, or -1.
    rewards, best
        For each kind of candidate, the reward of each cell's, and the largest on each level.
    """

    order: np.ndarray
    above: np.ndarray
    rewards: np.ndarray
    best: np.ndarray


class _Scratch(NamedTuple):
    """Each node's sums and locations; a union-find forest; the cells to sort, and the sort's counts."""

    totals: np.ndarray
    held: np.ndarray
    parent: np.ndarray
    unsorted: np.ndarray
    counts: np.ndarray


def grow(
    stack: Stack,
    own: np.ndarray,
    window: np.ndarray,
    objective: Objective,
    side: int,
    least: np.ndarray,
    only_best: bool = False,
) -> Trees:
    """The trees of one side. On level l, candidates of under ``least[l]`` locations get no reward.

    With `only_best`, nor do those that cannot be the best. That spares most powers, which take half the time.
    """
    sizing = objective.sizing
    whole = own[stack.firsts[-2] :, sizing.weight].sum()
    most_per_size = 1.000001 * whole ** (sizing.beta - 1) if only_best else np.inf
    cells = len(own)
    order, above = np.empty((2, cells), np.int32)
    trees = Trees(order, above, np.zeros((2, cells)), np.zeros((2, len(least))))
    scratch = _Scratch(np.empty_like(own), np.empty(cells), *np.empty((3, max(cells, _DIGITS + 1)), np.int32))
    _grow(*objective.arguments(side), stack, own, window, least, most_per_size, scratch, trees)
    return trees


def choose(trees: Trees, gains: np.ndarray) -> np.ndarray:
    """The disjoint nodes with the largest sum of `gains`. Gives each cell's chosen node, or -1."""
    chosen = np.full(len(gains), -1, np.int32)
    _choose(trees.order[trees.order >= 0], trees.above, gains, np.zeros(len(gains)), chosen)
    return chosen


def totals(trees: Trees, values: np.ndarray) -> np.ndarray:
    """For each node, the sum of its cells' rows of `values`."""
    values = values.copy()
    _add_upwards(trees.order[trees.order >= 0], trees.above, values)
    return values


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


@inlined
def _sort_falling(
    cells: np.ndarray, count: int, keys: np.ndarray, spare: np.ndarray, places: np.ndarray
) -> None:
    """Radix sort of ``cells[:count]`` by three bytes of their `keys`, into ``spare[:count]``."""
    for shift in (0, 8, 16):
        for digit in range(_DIGITS + 1):
            places[digit] = 0
        for each in range(count):
            places[_DIGITS - (keys[cells[each]] >> shift & 255)] += 1
        for digit in range(_DIGITS):
            places[digit + 1] += places[digit]
        for each in range(count):
            digit = 255 - (keys[cells[each]] >> shift & 255)
            spare[places[digit]] = cells[each]
            places[digit] += 1
        cells, spare = spare, cells


@typed(
    types.void(
        *OBJECTIVE,
        types.NamedTuple((Indices, Indices, Indices, Vector, Vector, Indices, Indices), Stack),
        *(Matrix, Matrix, Vector, types.float64),
        types.NamedTuple((Matrix, Vector, Indices, Indices, Indices), _Scratch),
        types.NamedTuple((Indices, Indices, Matrix, Matrix), Trees),
    ),
    _nrt=False,
)
def _grow(
    score: Any,
    params: np.ndarray,
    sizing: Sizing,
    stack: Stack,
    own: np.ndarray,
    window: np.ndarray,
    least: np.ndarray,
    most_per_size: float,
    scratch: _Scratch,
    trees: Trees,
) -> None:
    """`most_per_size` bounds a reward over its interestingness and its size. Unsigned indices are faster."""
    firsts, starts, neighbours = stack.firsts, stack.starts, stack.neighbours
    totals, held, parent, unsorted, counts = scratch
    order, above, rewards, best = trees
    cell: Any
    weight, width = np.uint32(sizing.weight), np.uint32(own.shape[1])
    for level in range(len(least)):
        first, count = firsts[level], 0
        for cell in range(np.uint32(first), np.uint32(firsts[level + 1])):
            parent[cell] = order[cell] = -1
            value = score(window[cell], params) if own[cell, POINTS] > 0 else 0.0
            if value > 0:
                above[cell] = np.float32(value).view(np.int32) >> 7  # positive floats sort as their bits do
                unsorted[count] = cell
                count += 1
                possible = value * window[cell, weight] * most_per_size > best[WINDOWS, level]
                if possible and stack.window_sizes[cell] >= least[level]:
                    rewards[WINDOWS, cell] = sized(value, sizing, window[cell])
                    best[WINDOWS, level] = max(best[WINDOWS, level], rewards[WINDOWS, cell])
        _sort_falling(unsorted, count, above, order[first:], counts)
        for joining in order[first : first + count]:
            cell = np.uint32(joining)
            parent[cell], above[cell], held[cell] = cell, -1, stack.sizes[cell]
            for statistic in range(width):
                totals[cell, statistic] = own[cell, statistic]
            for link in range(np.uint32(starts[cell]), np.uint32(starts[cell + 1])):
                other = np.uint32(neighbours[link])
                while parent[other] >= 0 and other != cell:
                    following = np.uint32(parent[other])
                    if following == other:
                        above[other], following = cell, cell
                        held[cell] += held[other]
                        for statistic in range(width):
                            totals[cell, statistic] += totals[other, statistic]
                    parent[other], other = cell, following
            if held[cell] >= least[level]:
                value = score(totals[cell], params)
                if value * totals[cell, weight] * most_per_size > best[LEVEL_SETS, level]:
                    rewards[LEVEL_SETS, cell] = sized(value, sizing, totals[cell])
                    best[LEVEL_SETS, level] = max(best[LEVEL_SETS, level], rewards[LEVEL_SETS, cell])
