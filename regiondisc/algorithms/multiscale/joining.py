"""The inner loop of the search: cells join their neighbours in falling order of their windows' scores."""

from typing import NamedTuple

import numpy as np

from ...core.compiled import inlined
from ...core.objective import POINTS
from .stack import Stack

_DIGITS = 256  # of the radix sort
_FEW = 40  # cells, which are quicker to sort by insertion


class Nodes(NamedTuple):
    """The nodes of several data sets' trees, by level and then by data set, as they joined.

    ends
        Where the nodes of each level and data set end.
    cell, above, held, totals
        Each node's cell, the next node to hold it or -1, and its number of locations and sums.
    """

    ends: np.ndarray
    cell: np.ndarray
    above: np.ndarray
    held: np.ndarray
    totals: np.ndarray


class _Scratch(NamedTuple):
    """Each data set's cells to sort and their number; the sort's result and counts; a union-find forest."""

    waiting: np.ndarray
    counts: np.ndarray
    ordered: np.ndarray
    places: np.ndarray
    parent: np.ndarray
    latest: np.ndarray


def nodes_of(stack: Stack, own: np.ndarray, scores: np.ndarray) -> Nodes:
    """From the cells' sums, shaped (cells, data sets, statistics), and the scores of their windows."""
    cells, draws, width = own.shape
    room, widest = np.count_nonzero(scores > 0), stack.firsts[1] + 1
    ends, (cell, above) = np.empty((len(stack.firsts) - 1, draws), np.int64), np.empty((2, room), np.int32)
    nodes = Nodes(ends, cell, above, np.empty(room), np.empty((room, width)))
    waiting, counts, ordered = (np.empty(shape, np.int64) for shape in ((draws, widest), draws, widest))
    parent, latest = np.full((2, cells), -1, np.int32)
    scratch = _Scratch(waiting, counts, ordered, np.empty(_DIGITS + 1, np.int32), parent, latest)
    _join(stack, own, scores, scratch, nodes)
    return Nodes(ends, *(each[: ends[-1, -1]] for each in nodes[1:]))


@inlined
def _join(stack: Stack, own: np.ndarray, scores: np.ndarray, scratch: _Scratch, nodes: Nodes) -> None:
    waiting, counts, ordered, places, parent, latest = scratch
    ends, order, above, held, totals = nodes
    first = 0
    for level in range(len(ends)):
        _scoring(scores, stack.firsts[level], stack.firsts[level + 1], waiting, counts)
        for draw in range(len(counts)):
            _sort_falling(waiting[draw], counts[draw], ordered, places)
            end = first
            for place in range(counts[draw]):
                cell = np.uint32(ordered[place] & 0xFFFFFFFF)
                if own[cell, draw, POINTS] > 0:
                    order[end], held[end] = cell, stack.sizes[cell]
                    for statistic in range(own.shape[2]):
                        totals[end, statistic] = own[cell, draw, statistic]
                    end += 1
            _link(stack.starts, stack.neighbours, first, end, order, parent, latest, above, held, totals)
            ends[level, draw] = first = end


@inlined
def _scoring(scores: np.ndarray, first: int, end: int, waiting: np.ndarray, counts: np.ndarray) -> None:
    """List each data set's cells that score. Above each cell's 32 bits stand the leading 24 of its score."""
    for draw in range(len(counts)):
        counts[draw] = 0
    for start in range(first, end, 128):  # a stretch whose scores stay in the processor's cache
        for draw in range(len(counts)):
            count = np.uint64(counts[draw])
            for cell in range(np.uint32(start), np.uint32(min(start + 128, end))):
                score = scores[cell, draw]
                bits = np.int64(np.float32(score).view(np.int32) >> 7)
                waiting[draw, count] = bits << 32 | np.int64(cell)
                count += np.uint64(score > 0)
            counts[draw] = count


@inlined
def _sort_falling(keys: np.ndarray, count: int, result: np.ndarray, places: np.ndarray) -> None:
    """Stable sort of ``keys[:count]`` by their bits 32 to 55, into `result`. It overwrites the `keys`."""
    if count <= _FEW:
        for each in range(count):
            place = each
            while place and result[place - 1] >> 32 < keys[each] >> 32:
                result[place] = result[place - 1]
                place -= 1
            result[place] = keys[each]
        return
    for shift in (32, 40, 48):
        for digit in range(_DIGITS + 1):
            places[digit] = 0
        for each in range(count):
            places[np.uint32(_DIGITS - (keys[each] >> shift & 255))] += 1
        for digit in range(_DIGITS):
            places[digit + 1] += places[digit]
        for each in range(count):
            slot = np.uint32(255 - (keys[each] >> shift & 255))
            result[np.uint32(places[slot])] = keys[each]
            places[slot] += 1
        keys, result = result, keys


@inlined
def _link(
    starts: np.ndarray,
    neighbours: np.ndarray,
    first: int,
    end: int,
    order: np.ndarray,
    parent: np.ndarray,
    latest: np.ndarray,
    above: np.ndarray,
    held: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Each node from `first` to `end` takes in the sets of its earlier neighbours, by union-find.

    `parent` is the forest of the cells that have joined, and -1 for the others. `latest` gives each root's
    latest node. Unsigned indices are faster.
    """
    for node in range(np.uint32(first), np.uint32(end)):
        cell = np.uint32(order[node])
        links = range(np.uint32(starts[cell]), np.uint32(starts[cell + 1]))
        highest, lowest = np.int32(-1), np.uint32(0xFFFFFFFF)
        for link in links:
            other = parent[np.uint32(neighbours[link])]
            highest, lowest = max(highest, other), min(lowest, np.uint32(other))
        above[node] = -1
        if highest < 0:
            joined = np.int32(cell)
        elif lowest == np.uint32(highest) and parent[lowest] == highest:  # most cells touch just one set
            joined = highest
            _take_in(node, np.uint32(latest[lowest]), above, held, totals)
        else:
            joined, most = np.int32(-1), -1.0
            for link in links:
                neighbour = np.uint32(neighbours[link])
                other = parent[neighbour]
                if other < 0 or other == joined:
                    continue
                while parent[np.uint32(other)] != other:
                    other = parent[np.uint32(other)]
                parent[neighbour] = other
                if other != joined:
                    earlier = np.uint32(latest[np.uint32(other)])
                    _take_in(node, earlier, above, held, totals)
                    if held[earlier] > most:  # the largest set keeps its root, so that paths stay short
                        joined, other, most = other, joined, held[earlier]
                    if other >= 0:
                        parent[np.uint32(other)] = joined
        parent[cell], latest[np.uint32(joined)] = joined, node
    for node in range(np.uint32(first), np.uint32(end)):
        parent[np.uint32(order[node])] = -1


@inlined
def _take_in(node: int, earlier: int, above: np.ndarray, held: np.ndarray, totals: np.ndarray) -> None:
    above[earlier] = node
    held[node] += held[earlier]
    for statistic in range(np.uint32(totals.shape[1])):
        totals[node, statistic] += totals[earlier, statistic]
