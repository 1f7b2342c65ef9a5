"""Undirected graphs in the compressed form that kernels walk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.compiled import inlined


class Graph(NamedTuple):
    """Node i's neighbours are ``neighbours[starts[i]:starts[i + 1]]``, in rising order."""

    starts: np.ndarray
    neighbours: np.ndarray

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray, nodes: int) -> "Graph":
        """The graph with the given edges, less loops and repeats."""
        real = first != second
        first, second = first[real], second[real]
        ends = np.concatenate([first, second]), np.concatenate([second, first])
        matrix = sparse.csr_array((np.ones(len(ends[0]), bool), ends), shape=(nodes, nodes))
        return cls(matrix.indptr.astype(np.int32, copy=False), matrix.indices.astype(np.int32, copy=False))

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
        first = self.sources()
        once = first < self.neighbours
        return first[once], self.neighbours[once]

    def among(self, nodes: np.ndarray) -> "Graph":
        """The graph among some nodes in rising order, which are numbered by their positions."""
        if len(nodes) == self.nodes:
            return self
        part = self.matrix()[nodes][:, nodes]
        return Graph(part.indptr.astype(np.int32, copy=False), part.indices.astype(np.int32, copy=False))

    def keeping(self, links: np.ndarray) -> "Graph":
        """The graph with only the entries of `neighbours` that the mask `links` marks, both ways round."""
        before = np.concatenate([np.zeros(1, np.int32), np.cumsum(links, dtype=np.int32)])
        return Graph(before[self.starts], self.neighbours[links])

    def contracted(self, group: np.ndarray) -> "Graph":
        """The graph of groups of nodes: two groups are neighbours if any of their nodes are."""
        first, second = self.edges()
        return Graph.of(group[first], group[second], int(group.max()) + 1)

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
        _spread(*self, through, labels, np.empty(self.nodes, np.int32))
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
        node = queue[done]
        done += 1
        for link in range(starts[node], starts[node + 1]):
            other = neighbours[link]
            if labels[other] < 0 and through[other]:
                labels[other], queue[count] = labels[node], other
                count += 1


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
