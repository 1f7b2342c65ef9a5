"""The tree of connected upper level sets of local interestingness, at every scale at once."""

from typing import Any, NamedTuple

import numpy as np
from numba import types

from ...core.compiled import Indices, Matrix, Vector, inlined, typed
from ...core.objective import OBJECTIVE, Objective, Sizing, add_rows, reward
from ...space.space import Space


class Stack(NamedTuple):
    """Several levels of cells, numbered through: level l starts at cell ``firsts[l]``.

    `base` is each location's cell on the first level, and `parent` each cell's cell on the next.
    """

    base: np.ndarray
    parent: np.ndarray
    firsts: np.ndarray
    sizes: np.ndarray
    starts: np.ndarray
    neighbours: np.ndarray

    @classmethod
    def of(cls, space: Space, depths: range) -> "Stack":
        """The stack of these levels of the space."""
        levels = [space.level(depth) for depth in depths]
        firsts = np.cumsum([0] + [level.graph.nodes for level in levels], dtype=np.int32)
        degrees = np.concatenate([[0], *(np.diff(level.graph.starts) for level in levels)])
        parents = [level.parent + first for level, first in zip(levels[1:], firsts[1:], strict=False)]
        return cls(
            space.cells(depths[0]),
            np.concatenate([np.empty(0, np.int32), *parents]),
            firsts,
            np.concatenate([level.sizes for level in levels]),
            np.cumsum(degrees, dtype=np.int32),
            np.concatenate(
                [level.graph.neighbours + first for level, first in zip(levels, firsts, strict=False)]
            ),
        )

    def pooled(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's own sums, and those of its window: the cell and its neighbours."""
        own = np.zeros((len(self.sizes), sums.shape[1]))
        window = np.empty_like(own)
        _pool(sums, self.base, self.parent, self.starts, self.neighbours, own, window)
        return own, window


class Trees(NamedTuple):
    """Cells join in falling order of the field. The node of a cell is its connected set as it joins.

    `order` lists each level's cells as they joined, padded with -1. `above` is the next node to hold a
    node, or -1. `best` is each level's largest reward.
    """

    order: np.ndarray
    above: np.ndarray
    rewards: np.ndarray
    best: np.ndarray


class _Scratch(NamedTuple):
    totals: np.ndarray
    held: np.ndarray
    root: np.ndarray
    lit: np.ndarray
    places: np.ndarray


def grow(
    stack: Stack, own: np.ndarray, window: np.ndarray, objective: Objective, side: int, least: np.ndarray
) -> Trees:
    """The trees of one side. On level l, nodes of under ``least[l]`` locations get no reward."""
    cells = len(own)
    trees = Trees(np.empty(cells, np.int32), np.empty(cells, np.int32), np.zeros(cells), np.zeros(len(least)))
    links = np.empty((3, max(cells, 257)), np.int32)
    scratch = _Scratch(np.empty_like(own), np.empty(cells), *links)
    _grow(*objective.arguments(side), stack, own, window, least, scratch, trees)
    return trees


def choose(trees: Trees, gains: np.ndarray) -> np.ndarray:
    """The disjoint nodes with the largest sum of `gains`. Gives each cell's chosen node, or -1."""
    chosen = np.full(len(gains), -1, np.int32)
    _choose(trees.order[trees.order >= 0], trees.above, gains, np.zeros(len(gains)), chosen)
    return chosen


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
def _pool(
    sums: np.ndarray,
    base: np.ndarray,
    parent: np.ndarray,
    starts: np.ndarray,
    neighbours: np.ndarray,
    own: np.ndarray,
    window: np.ndarray,
) -> None:
    add_rows(sums, base, own)
    add_rows(own, parent, own)
    for cell in range(len(own)):
        for statistic in range(own.shape[1]):
            total = own[cell, statistic]
            for link in range(starts[cell], starts[cell + 1]):
                total += own[neighbours[link], statistic]
            window[cell, statistic] = total


@inlined
def _sort_falling(
    cells: np.ndarray, count: int, keys: np.ndarray, spare: np.ndarray, places: np.ndarray
) -> None:
    """Radix sort of ``cells[:count]`` by three bytes of their `keys`, into ``spare[:count]``."""
    for shift in (0, 8, 16):
        for digit in range(257):
            places[digit] = 0
        for each in range(count):
            places[256 - (keys[cells[each]] >> shift & 255)] += 1
        for digit in range(256):
            places[digit + 1] += places[digit]
        for each in range(count):
            digit = 255 - (keys[cells[each]] >> shift & 255)
            spare[places[digit]] = cells[each]
            places[digit] += 1
        cells, spare = spare, cells


@typed(
    types.void(
        *OBJECTIVE,
        types.NamedTuple((Indices, Indices, Indices, Vector, Indices, Indices), Stack),
        *(Matrix, Matrix, Vector),
        types.NamedTuple((Matrix, Vector, Indices, Indices, Indices), _Scratch),
        types.NamedTuple((Indices, Indices, Vector, Vector), Trees),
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
    scratch: _Scratch,
    trees: Trees,
) -> None:
    firsts, sizes, starts, neighbours = stack.firsts, stack.sizes, stack.starts, stack.neighbours
    totals, held, root, lit, places = scratch
    order, above, rewards, best = trees
    for level in range(len(least)):
        first, count = firsts[level], 0
        for cell in range(first, firsts[level + 1]):
            root[cell] = order[cell] = -1
            field = score(window[cell], params) if own[cell, 0] > 0 else 0.0
            if field > 0:
                above[cell] = np.float32(field).view(np.int32) >> 7  # positive floats sort as their bits do
                lit[count] = cell
                count += 1
        _sort_falling(lit, count, above, order[first:], places)
        for cell in order[first : first + count]:
            root[cell], above[cell], held[cell] = cell, -1, sizes[cell]
            for statistic in range(own.shape[1]):
                totals[cell, statistic] = own[cell, statistic]
            for link in range(starts[cell], starts[cell + 1]):
                other = neighbours[link]
                while root[other] >= 0 and other != cell:
                    if root[other] == other:
                        above[other] = cell
                        held[cell] += held[other]
                        for statistic in range(own.shape[1]):
                            totals[cell, statistic] += totals[other, statistic]
                    following = cell if root[other] == other else root[other]
                    root[other], other = cell, following
            if held[cell] >= least[level]:
                rewards[cell] = reward(score, params, sizing, totals[cell])
                best[level] = max(best[level], rewards[cell])
