"""Nearest features, from a tree of boxes round their segments. A point is one of length 0."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ....core.compiled import inlined, jit
from ..placing import near_together

LEAF = 8
CHUNK = 50_000


class SegmentTree(NamedTuple):
    """A complete binary tree: node 1 is the root, and the second half of the nodes are the leaves.

    `segments` has both ends of each in a row of six, and `feature` its owner. For each node, `boxes` has
    two corners and `runs` the range of segments under it.
    """

    segments: np.ndarray
    feature: np.ndarray
    boxes: np.ndarray
    runs: np.ndarray

    @classmethod
    def of(cls, starts: np.ndarray, ends: np.ndarray, feature: np.ndarray) -> "SegmentTree":
        """Index segments whose ends have three coordinates."""
        order = cKDTree(starts + ends, leafsize=LEAF // 2).indices
        starts, ends = starts[order], ends[order]
        runs = _halved(len(order))
        leaves = len(runs) // 2
        first = runs[leaves:, 0]
        boxes = np.empty((2 * leaves, 6))
        boxes[leaves:, :3] = np.minimum.reduceat(np.minimum(starts, ends), first)
        boxes[leaves:, 3:] = np.maximum.reduceat(np.maximum(starts, ends), first)
        while leaves := leaves // 2:
            left, right = boxes[2 * leaves : 4 * leaves : 2], boxes[2 * leaves + 1 : 4 * leaves : 2]
            boxes[leaves : 2 * leaves, :3] = np.minimum(left[:, :3], right[:, :3])
            boxes[leaves : 2 * leaves, 3:] = np.maximum(left[:, 3:], right[:, 3:])
        return cls(np.hstack([starts, ends]), feature[order].astype(np.int64), boxes, runs)

    def nearest(self, places: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
        """For each place, the nearest feature within reach (else -1) and the nearest spot on it.

        Of features equally near, the lowest-numbered wins.
        """
        found, spots = np.full(len(places), -1), np.full(places.shape, np.nan)
        in_chunks(places, lambda rows: _nearest(*self, places, rows, float(reach), found, spots))
        return found, spots


def _halved(size: int) -> np.ndarray:
    """The range under each node. Ranges are halved where cKDTree puts its medians, so boxes stay tight."""
    edges, runs = np.array([0, size]), [np.array([(0, 0), (0, size)])]
    while np.diff(edges).max() > LEAF:
        edges = np.sort(np.hstack([edges, (edges[:-1] + edges[1:]) // 2]))
        runs.append(np.column_stack([edges[:-1], edges[1:]]))
    return np.vstack(runs)


def in_chunks(places: np.ndarray, work: Callable[[np.ndarray], None]) -> None:
    """Hand threads the rows that have a place."""
    rows = np.flatnonzero(~np.isnan(places[:, 0]))
    rows = rows[near_together(places[rows])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(work, np.array_split(rows, 1 + len(rows) // CHUNK)))


@inlined
def squared_gap(boxes: np.ndarray, node: int, place: np.ndarray) -> float:
    """The squared distance to the nearest spot of a node's box."""
    total = 0.0
    for axis in range(3):
        total += max(boxes[node, axis] - place[axis], place[axis] - boxes[node, axis + 3], 0.0) ** 2
    return total


@inlined
def squared_span(boxes: np.ndarray, node: int, place: np.ndarray) -> float:
    """The squared distance to the farthest corner of a node's box."""
    total = 0.0
    for axis in range(3):
        total += max(place[axis] - boxes[node, axis], boxes[node, axis + 3] - place[axis]) ** 2
    return total


@inlined
def foot(segments: np.ndarray, row: int, place: np.ndarray) -> tuple[float, float]:
    """The squared distance to a segment, and how far along it the nearest spot lies, from 0 to 1."""
    dot = length = total = 0.0
    for axis in range(3):
        step = segments[row, axis + 3] - segments[row, axis]
        dot += (place[axis] - segments[row, axis]) * step
        length += step * step
    along = min(max(dot / length, 0.0), 1.0) if length > 0 else 0.0
    for axis in range(3):
        total += (segments[row, axis] * (1 - along) + segments[row, axis + 3] * along - place[axis]) ** 2
    return total, along


@jit
def _nearest(
    segments: np.ndarray,
    feature: np.ndarray,
    boxes: np.ndarray,
    runs: np.ndarray,
    places: np.ndarray,
    rows: np.ndarray,
    reach: float,
    found: np.ndarray,
    spots: np.ndarray,
) -> None:
    leaves, stack = len(boxes) // 2, np.empty(64, np.int64)
    for row in rows:
        place, best, stack[0], height = places[row], reach * reach, 1, 1
        while height:
            height -= 1
            node = stack[height]
            if squared_gap(boxes, node, place) > best:
                continue
            if node < leaves:
                left_first = squared_gap(boxes, 2 * node, place) < squared_gap(boxes, 2 * node + 1, place)
                stack[height], stack[height + 1] = 2 * node + left_first, 2 * node + 1 - left_first
                height += 2
                continue
            start, stop = runs[node, 0], runs[node, 1]
            for each in range(start, stop):
                squared, along = foot(segments, each, place)
                if squared < best or (squared == best and not 0 <= found[row] <= feature[each]):
                    best, found[row] = squared, feature[each]
                    for axis in range(3):
                        spots[row, axis] = (
                            segments[each, axis] * (1 - along) + segments[each, axis + 3] * along
                        )
