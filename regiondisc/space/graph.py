"""Undirected graphs in the compressed form that kernels walk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.compiled import inlined, jit


class Graph(NamedTuple):
    """Node i's neighbours are ``neighbours[starts[i]:starts[i + 1]]``, in rising order."""

    starts: np.ndarray
    neighbours: np.ndarray

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray, nodes: int) -> "Graph":
        """The graph with the given edges, less loops and repeats."""
        return cls(*_linked(first.astype(np.int32, copy=False), second.astype(np.int32, copy=False), nodes))

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return len(self.starts) - 1

    def matrix(self) -> sparse.csr_array:
        """The adjacency matrix."""
        links = np.ones(len(self.neighbours), bool)
        return sparse.csr_array((links, self.neighbours, self.starts), shape=(self.nodes, self.nodes))

    def sources(self) -> np.ndarray:
        """The node that each entry of `neighbours` belongs to."""
        return np.repeat(np.arange(self.nodes, dtype=np.int32), np.diff(self.starts))

    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """The two ends of each edge, the lower first."""
        first, second = np.empty((2, len(self.neighbours) // 2 + 1), np.int32)
        count = _list_edges(*self, first, second)
        return first[:count], second[:count]

    def among(self, nodes: np.ndarray) -> "Graph":
        """The graph among some nodes in rising order, which are numbered by their positions."""
        if len(nodes) == self.nodes:
            return self
        return Graph(*_among(*self, nodes.astype(np.int32, copy=False)))

    def keeping(self, links: np.ndarray) -> "Graph":
        """The graph with only the entries of `neighbours` that the mask `links` marks, both ways round."""
        return Graph(*_keeping(*self, links))

    def contracted(self, group: np.ndarray) -> "Graph":
        """The graph of groups of nodes: two groups are neighbours if any of their nodes are."""
        first, second = self.edges()
        return Graph.of(group.take(first), group.take(second), int(group.max()) + 1)

    def neighbours_of(self, nodes: np.ndarray) -> np.ndarray:
        """The neighbours of each of some nodes, one list after another."""
        starts = self.starts[nodes]
        degrees = self.starts[nodes + 1] - starts
        return self.neighbours[
            np.repeat(starts - np.cumsum(degrees) + degrees, degrees) + np.arange(degrees.sum())
        ]

    def beside(self, nodes: np.ndarray) -> np.ndarray:
        """The far end of each link that leaves a set of nodes."""
        neighbours = self.neighbours_of(nodes)
        return neighbours[~np.isin(neighbours, nodes, kind="table")]

    def neighbour_sums(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of its neighbours' values."""
        sums = np.empty(self.nodes)
        _add_neighbours(*self, np.ascontiguousarray(values, float), sums)
        return sums

    def pieces(self, labels: np.ndarray) -> np.ndarray:
        """Number the connected pieces of each label from 0. Nodes labelled -1 stay so."""
        pieces = np.full(self.nodes, -1, np.int32)
        _flood(*self, labels.astype(np.int32, copy=False), pieces, np.empty(self.nodes, np.int32))
        return pieces

    def largest_piece(self, nodes: np.ndarray) -> np.ndarray:
        """The largest connected piece of some nodes in rising order."""
        piece = self.among(nodes).pieces(np.zeros(len(nodes), np.int32))
        return nodes[piece == np.bincount(piece, minlength=1).argmax()]

    def spread(self, labels: np.ndarray, through: np.ndarray) -> np.ndarray:
        """Give each node labelled -1 the nearest label, by way of the nodes that `through` marks."""
        labels = labels.astype(np.int32)
        _spread(*self, through, labels, np.empty(self.nodes + 1, np.int32))
        return labels


def labelled(sets: Sequence[np.ndarray], size: int) -> np.ndarray:
    """The reverse of `members`: for each of `size` positions, the set that holds it, or -1."""
    labels = np.full(size, -1, np.int32)
    for label, positions in enumerate(sets):
        labels[positions] = label
    return labels


def members(labels: np.ndarray, count: int) -> list[np.ndarray]:
    """The positions that carry each label from 0 to count - 1."""
    inside = np.flatnonzero(labels >= 0)
    inside = inside[np.argsort(labels[inside], kind="stable")]
    return np.split(inside, np.cumsum(np.bincount(labels[inside], minlength=count)))[:count]


@inlined
def root(parent: np.ndarray, node: int) -> int:
    """The root of a node in a union-find forest, whose paths it shortens."""
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


# Several loops here always write, and then advance or not. That is faster than a branch.


@jit
def _linked(first: np.ndarray, second: np.ndarray, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """List each node's links, and then read the lists in order and turn each link round, which sorts them."""
    starts = np.zeros(nodes + 1, np.int32)
    for edge in range(len(first)):
        starts[np.uint32(first[edge] + 1)] += 1
        starts[np.uint32(second[edge] + 1)] += 1
    for node in range(nodes):
        starts[node + 1] += starts[node]
    ends, listed = starts.copy(), np.empty(2 * len(first), np.int32)
    for edge in range(len(first)):
        for one, other in ((first[edge], second[edge]), (second[edge], first[edge])):
            listed[np.uint32(ends[np.uint32(one)])] = other
            ends[np.uint32(one)] += 1
    ends, ordered = starts.copy(), np.empty(2 * len(first), np.int32)
    for node in range(nodes):
        for link in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
            ordered[np.uint32(ends[np.uint32(listed[link])])] = node
            ends[np.uint32(listed[link])] += 1
    count = np.uint64(0)
    for node in range(nodes):
        start, starts[node], previous = starts[node], count, np.int32(-1)
        for link in range(np.uint32(start), np.uint32(ends[node])):
            listed[count] = ordered[link]
            count += np.uint64((ordered[link] != previous) & (ordered[link] != node))
            previous = ordered[link]
    starts[nodes] = count
    return starts, listed[:count].copy()


@inlined
def _list_edges(starts: np.ndarray, neighbours: np.ndarray, first: np.ndarray, second: np.ndarray) -> int:
    count = np.uint64(0)
    for node in range(len(starts) - 1):
        for link in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
            first[count], second[count] = node, neighbours[link]
            count += np.uint64(node < neighbours[link])
    return int(count)


@jit
def _among(starts: np.ndarray, neighbours: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    number, room = np.full(len(starts), -1, np.int32), 0
    for place, node in enumerate(nodes):
        number[node] = place
        room += starts[node + 1] - starts[node]
    kept_starts, kept, count = np.zeros(len(nodes) + 1, np.int32), np.empty(room, np.int32), np.uint64(0)
    for place, node in enumerate(nodes):
        for link in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
            kept[count] = other = number[np.uint32(neighbours[link])]
            count += np.uint64(other >= 0)
        kept_starts[place + 1] = count
    return kept_starts, kept[:count]


@jit
def _keeping(starts: np.ndarray, neighbours: np.ndarray, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    before, kept = np.zeros(len(links) + 1, np.int32), np.empty(len(links), np.int32)
    count = np.uint64(0)
    for link in range(len(links)):
        kept[count] = neighbours[link]
        count += np.uint64(links[link])
        before[link + 1] = count
    kept_starts = np.empty(len(starts), np.int32)
    for node in range(len(starts)):
        kept_starts[node] = before[starts[node]]
    return kept_starts, kept[:count]


@inlined
def _add_neighbours(starts: np.ndarray, neighbours: np.ndarray, values: np.ndarray, sums: np.ndarray) -> None:
    for node in range(len(sums)):
        total = 0.0
        for link in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
            total += values[np.uint32(neighbours[link])]
        sums[node] = total


@inlined
def _spread(
    starts: np.ndarray, neighbours: np.ndarray, through: np.ndarray, labels: np.ndarray, queue: np.ndarray
) -> None:
    count = 0
    for node in range(len(labels)):
        if labels[node] >= 0:
            queue[count] = node
            count += 1
    done = 0
    while done < count:
        here = np.uint32(queue[done])
        done += 1
        for link in range(np.uint32(starts[here]), np.uint32(starts[here + 1])):
            queue[count] = other = np.uint32(neighbours[link])
            reached = (labels[other] < 0) & through[other]
            labels[other] = max(labels[other], np.int32(reached) * (labels[here] + 1) - 1)
            count += reached


@inlined
def _flood(
    starts: np.ndarray, neighbours: np.ndarray, labels: np.ndarray, pieces: np.ndarray, stack: np.ndarray
) -> None:
    count = 0
    for seed in range(len(labels)):
        if labels[seed] < 0 or pieces[seed] >= 0:
            continue
        pieces[seed], stack[0], waiting = count, seed, 1
        while waiting:
            waiting -= 1
            node = stack[waiting]
            for link in range(starts[node], starts[node + 1]):
                other = neighbours[link]
                if pieces[other] < 0 and labels[other] == labels[seed]:
                    pieces[other], stack[waiting] = count, other
                    waiting += 1
        count += 1
