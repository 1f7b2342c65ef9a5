"""Several levels of cells in one set of arrays, so that a kernel can search all scales in one call."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...core.compiled import inlined
from ...space.draws import Draws
from ...space.graph import Graph
from ...space.space import Space

_CACHED, _FEWEST_CELLS = 2**14, 128  # numbers and cells in a stretch of windows


class Stack(NamedTuple):
    """Cells are numbered through all levels: level l starts at cell ``firsts[l]``.

    base, parent
        Each location's cell on the first level, and each cell's cell on the next; -1 for none.
    sizes, window_sizes
        The locations in each cell, and in its *window*: the cell and its neighbours.
    starts, neighbours
        The graph of the cells.
    """

    base: np.ndarray
    parent: np.ndarray
    firsts: np.ndarray
    sizes: np.ndarray
    window_sizes: np.ndarray
    starts: np.ndarray
    neighbours: np.ndarray

    @classmethod
    def of(cls, space: Space, depths: range) -> "Stack":
        """The stack of these levels of the space."""
        levels = [space.level(depth) for depth in depths]
        firsts = np.cumsum([0] + [level.graph.nodes for level in levels], dtype=np.int32)
        degrees = np.concatenate([[0], *(np.diff(level.graph.starts) for level in levels)])
        parents = [level.parent + first for level, first in zip(levels[1:], firsts[1:], strict=False)]
        neighbours = [level.graph.neighbours + first for level, first in zip(levels, firsts, strict=False)]
        graph = Graph(np.cumsum(degrees, dtype=np.int32), np.concatenate(neighbours))
        return cls._sized(
            space.cells(depths[0]), np.concatenate([np.empty(0, np.int32), *parents]), firsts, graph
        )

    @classmethod
    def _sized(cls, base: np.ndarray, parent: np.ndarray, firsts: np.ndarray, graph: Graph) -> "Stack":
        stack = cls(base, parent, firsts, np.empty(0), np.empty(0), *graph)
        sizes, window_sizes = stack.pooled(np.ones((len(base), 1)))
        return stack._replace(sizes=sizes[:, 0], window_sizes=window_sizes[:, 0])

    def only(self, counted: np.ndarray) -> "Stack":
        """The same cells with the same sizes, whose sums leave out the locations that are not `counted`."""
        return self._replace(base=np.where(counted, self.base, -1))

    def pooled(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sums of each cell, and of its window."""
        own = self.pooled_draws(Draws.single(sums))[:, 0]
        window = np.empty_like(own)
        _add_neighbours(self.starts, self.neighbours, own, 0, window)
        return own, window

    def pooled_draws(self, draws: Draws, room: np.ndarray | None = None) -> np.ndarray:
        """The sums of each cell, shaped (cells, data sets, statistics), in `room` if that is given."""
        cells, width = len(self.starts) - 1, draws.rows.shape[1]
        size = cells * draws.size * width
        own = (np.empty(size) if room is None else room[:size]).reshape(cells, -1)
        begun = np.zeros(cells, bool)
        _add_stretches(draws.rows.ravel(), draws.places, width, self.base, begun, own)
        own[: self.firsts[1]][~begun[: self.firsts[1]]] = 0
        for first, end, above in zip(self.firsts, self.firsts[1:], self.firsts[2:], strict=False):
            below = np.arange(first, end, dtype=np.int32)
            _add_stretches(own.ravel(), below, own.shape[1], self.parent[first:end], begun, own)
            own[end:above][~begun[end:above]] = 0
        return own.reshape(cells, -1, width)

    def window_sums(self, own: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Given `pooled_draws`, those of the windows: for a stretch of cells at a time, with its first cell.

        Each stretch overwrites the last, so that it stays in the processor's cache.
        """
        flat = own.reshape(len(own), -1)
        stretch = np.empty((max(_FEWEST_CELLS, _CACHED // flat.shape[1]), flat.shape[1]))
        for first in range(0, len(own), len(stretch)):
            window = stretch[: len(own) - first]
            _add_neighbours(self.starts, self.neighbours, flat, first, window)
            yield first, window.reshape(-1, *own.shape[1:])

    def windows(self, cells: np.ndarray) -> np.ndarray:
        """Some cells and their neighbours, some of them repeatedly."""
        return np.append(cells, Graph(self.starts, self.neighbours).neighbours_of(cells))

    def covered(self, cells: np.ndarray) -> np.ndarray:
        """A mask of the locations in any of some cells, of whatever levels."""
        marked = np.zeros(len(self.sizes) + 1, bool)  # the last is for the -1 of a part that has no cell
        marked[cells] = True
        for first, end in reversed(list(pairwise(self.firsts[:-1]))):
            marked[first:end] |= marked.take(self.parent[first:end])
        return marked.take(self.base)

    def cells(self, level: int) -> np.ndarray:
        """Each location's cell on a level of an undivided stack."""
        cell = np.arange(self.firsts[1], dtype=np.int32)
        for _ in range(level):
            cell = self.parent.take(cell)
        return cell.take(self.base)

    def level_of(self, cells: Any) -> Any:
        """The level of a cell, or of each of several."""
        return np.searchsorted(self.firsts, cells, "right") - 1

    def holding(self, locations: np.ndarray) -> np.ndarray:
        """The cells, of all levels, that hold any of these locations."""
        held = np.zeros(len(self.sizes), bool)
        held[self.base.take(locations)] = True
        for first, end in pairwise(self.firsts[:-1]):
            held[self.parent[first:end][held[first:end]]] = True
        return np.flatnonzero(held)

    def touching(self, locations: np.ndarray) -> np.ndarray:
        """The cells whose windows hold any of these locations, some of them repeatedly."""
        return self.windows(self.holding(locations))

    def divided(self, locations: np.ndarray, territory: np.ndarray) -> tuple["Stack", np.ndarray]:
        """The stack of some locations, cut along the borders of their territories; and each cell's territory.

        A cell goes to the territory of one of its parts, and loses those that lie in others.
        """
        cells = self.holding(locations)
        firsts, number = (
            np.searchsorted(cells, self.firsts).astype(np.int32),
            np.empty(len(self.sizes), np.int32),
        )
        number[cells] = np.arange(len(cells))
        base, parent = (
            number.take(self.base.take(locations)),
            number.take(self.parent.take(cells[: firsts[-2]])),
        )
        owner = np.full(len(cells), -1, np.int32)
        lower_levels = [(owner[first:end], parent[first:end]) for first, end in pairwise(firsts[:-1])]
        for below, above in [(territory, base), *lower_levels]:
            owner[above[below >= 0]] = below[below >= 0]
            above[(owner.take(above) != below) | (below < 0)] = -1
        graph = Graph(self.starts, self.neighbours).among(cells)
        graph = graph.keeping(np.repeat(owner, np.diff(graph.starts)) == owner.take(graph.neighbours))
        return self._sized(base, parent, firsts, graph), owner


@inlined
def _add_stretches(
    values: np.ndarray,
    places: np.ndarray,
    step: int,
    labels: np.ndarray,
    begun: np.ndarray,
    totals: np.ndarray,
) -> None:
    """A label's first stretch overwrites its total, which spares a pass that sets them all to zero."""
    for each in range(len(labels)):
        if labels[each] >= 0:
            label, start = np.uint32(labels[each]), np.uint64(places[each]) * np.uint64(step)
            if begun[label]:
                for column in range(np.uint64(totals.shape[1])):
                    totals[label, column] += values[start + column]
            else:
                begun[label] = True
                for column in range(np.uint64(totals.shape[1])):
                    totals[label, column] = values[start + column]


@inlined
def _add_neighbours(
    starts: np.ndarray, neighbours: np.ndarray, own: np.ndarray, first: int, window: np.ndarray
) -> None:
    for row in range(len(window)):
        cell = np.uint32(first + row)  # unsigned is faster
        for column in range(np.uint64(own.shape[1])):
            window[row, column] = own[cell, column]
        for link in range(np.uint32(starts[cell]), np.uint32(starts[cell + 1])):
            other = np.uint32(neighbours[link])
            for column in range(np.uint64(own.shape[1])):
                window[row, column] += own[other, column]
