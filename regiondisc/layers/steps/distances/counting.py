"""How many features come within reach of each place, without a visit to each of them.

A feature that is one unbroken path is within reach if its first corner, its *anchor*, is; and else only if
it crosses the rim. Anchors are counted by whole boxes, so only the boxes on the rim are opened.
"""

import numpy as np

from ....core.compiled import inlined, jit
from .segments import SegmentTree, foot, in_chunks, squared_gap, squared_span


def count_near(
    starts: np.ndarray,
    ends: np.ndarray,
    feature: np.ndarray,
    places: np.ndarray,
    reach: float,
    pairs: tuple[np.ndarray, np.ndarray],
) -> np.ndarray:
    """For each place, how many features come within reach or are among its (place, feature) `pairs`.

    The segments of a path, given by their `starts` and `ends`, follow each other in order.
    """
    goes_on = np.append(False, (feature[1:] == feature[:-1]) & (starts[1:] == ends[:-1]).all(axis=1))
    unbroken = np.bincount(feature[~goes_on]) == 1
    first = np.flatnonzero(~goes_on & unbroken[feature])
    anchors, counts = np.full((len(unbroken), 3), np.nan), np.zeros(len(places), np.int64)
    anchors[feature[first]] = starts[first]
    if len(first):
        points = SegmentTree.of(starts[first], starts[first], feature[first])
        in_chunks(places, lambda rows: _add_anchors(*points, places, rows, reach, counts))
    if len(first) < len(feature) or (starts != ends).any():
        tree, order = SegmentTree.of(starts, ends, feature), np.argsort(pairs[0])
        broken = np.append(0, np.cumsum(~unbroken[tree.feature]))[tree.runs]
        any_broken = broken[:, 1] > broken[:, 0]
        given = np.searchsorted(pairs[0][order], np.arange(len(places) + 1)), pairs[1][order].astype(np.int64)
        in_chunks(
            places, lambda rows: _add_others(*tree, any_broken, anchors, places, rows, reach, *given, counts)
        )
    return counts


@inlined
def _squared_distance(points: np.ndarray, row: int, place: np.ndarray) -> float:
    total = 0.0
    for axis in range(3):
        total += (points[row, axis] - place[axis]) ** 2
    return total


@jit
def _add_anchors(
    anchors: np.ndarray,
    _: np.ndarray,
    boxes: np.ndarray,
    runs: np.ndarray,
    places: np.ndarray,
    rows: np.ndarray,
    reach: float,
    counts: np.ndarray,
) -> None:
    leaves, stack, limit = len(boxes) // 2, np.empty(64, np.int64), reach * reach
    for row in rows:
        place, stack[0], height = places[row], 1, 1
        while height:
            height -= 1
            node = stack[height]
            if squared_gap(boxes, node, place) > limit:
                continue
            if squared_span(boxes, node, place) <= limit:
                counts[row] += runs[node, 1] - runs[node, 0]
            elif node < leaves:
                stack[height], stack[height + 1] = 2 * node, 2 * node + 1
                height += 2
            else:
                for each in range(runs[node, 0], runs[node, 1]):
                    counts[row] += _squared_distance(anchors, each, place) <= limit


@jit
def _add_others(
    segments: np.ndarray,
    feature: np.ndarray,
    boxes: np.ndarray,
    runs: np.ndarray,
    any_broken: np.ndarray,
    anchors: np.ndarray,
    places: np.ndarray,
    rows: np.ndarray,
    reach: float,
    first: np.ndarray,
    given: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Count the features that have no anchor within reach. Those of several paths have NaN for one."""
    leaves, stack, limit = len(boxes) // 2, np.empty(64, np.int64), reach * reach
    counted_for = np.full(len(anchors), -1)
    for row in rows:
        place, stack[0], height = places[row], 1, 1
        for owner in given[first[row] : first[row + 1]]:
            counts[row] += counted_for[owner] != row and not _squared_distance(anchors, owner, place) <= limit
            counted_for[owner] = row
        while height:
            height -= 1
            node = stack[height]
            if squared_gap(boxes, node, place) > limit:
                continue
            if not any_broken[node] and squared_span(boxes, node, place) <= limit:
                continue
            if node < leaves:
                stack[height], stack[height + 1] = 2 * node, 2 * node + 1
                height += 2
                continue
            for each in range(runs[node, 0], runs[node, 1]):
                owner = feature[each]
                if counted_for[owner] != row and foot(segments, each, place)[0] <= limit:
                    counted_for[owner] = row
                    counts[row] += not _squared_distance(anchors, owner, place) <= limit
