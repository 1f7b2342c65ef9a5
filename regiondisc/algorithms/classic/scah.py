"""SCAH: supervised clustering by agglomeration, in which a cluster may merge only with its nearest.

No distances are stored. The distance between two centroids is a lower bound on the average distance, so a
tree of boxes round the centroids rules out all but a few clusters. And a merged cluster is never nearer to a
third than both its parts were, so a merge sends only the *followers* of the two parts searching again.
"""

from typing import Any

import numba
import numpy as np
from numba import types
from scipy.spatial import cKDTree

from ...core.compiled import Indices, Matrix, inlined, jit, typed
from ...core.objective import OBJECTIVE, POINTS, Sizing
from ...core.parallel import Progress
from ..base import Algorithm, PartitionSearch, Search
from ..problem import Problem
from .merging import STATE, STEPS, apart, enter, gain_of, join, merge, touches
from .starts import MOST_SINGLES, Start, power_of_two, start_size, telling_size

# A starting cluster, and the lists that hang from it while it leads a merged one. `summed` is the sum of the
# distances from that cluster to the members of `seeker` up to `until`, kept because a seeker only grows.
_MEMBER = np.dtype(
    [(name, float) for name in ("x", "y", "z", "points", "summed")]
    + [
        (name, np.int32)
        for name in ("next", "last", "nearest", "follower", "next_follower", "seeker", "until")
    ],
    align=True,
)
_WORTH_KEEPING = 4  # a seeker with fewer members has its sum computed again rather than cached


class SCAH(Algorithm):
    """Of the pairs in which one cluster is the other's nearest, merges the one that raises q most."""

    key = "scah"
    title = "SCAH"
    about = "Grows regions by joining each to its nearest neighbour. It gives many small, pure regions."

    start_size: int | None = start_size(
        "single locations, or more on large data and where the measure cannot score single points"
    )

    def plan(self, problem: Problem) -> Search:
        singles = (
            problem.least == 1
            and problem.space.size <= MOST_SINGLES
            and problem.objective.rewards(
                problem.sums[problem.sums[:, POINTS] == problem.sums[:, POINTS].min()]
            ).any()
        )
        return _Search(problem, self.start_size or (1 if singles else power_of_two(telling_size(problem))))


class _Search(PartitionSearch):
    def __init__(self, problem: Problem, size: int) -> None:
        super().__init__(problem)
        self.size, self.start = size, Start.compact(problem, size)
        centres = self.start.centres
        own, two = np.arange(len(centres)), cKDTree(centres, balanced_tree=False).query(centres, 2)[1]
        self.members = members = np.zeros(len(centres), _MEMBER)
        members["x"], members["y"], members["z"] = centres.T
        members["nearest"] = np.where(two[:, 0] == own, two[:, 1], two[:, 0])
        members["last"], members["next"], members["follower"], members["seeker"] = own, -1, -1, -1
        self.boxes = _boxes(members, np.empty((2 * len(centres), 6)))

    def partition(self, sums: np.ndarray, progress: Progress) -> tuple[np.ndarray, dict[str, Any]]:
        labels = self.start.cluster
        if len(self.members) > 1:
            pooled, members = self.start.pooled(sums), self.members.view(np.uint8).copy().view(_MEMBER)
            members["points"] = pooled[:, POINTS]
            own = members, self.boxes.copy(), np.empty(64, np.int32)
            labels = merge(_merge_nearest, self.problem.objective, self.start, pooled, progress, *own)[labels]
        return labels, {"start_size": self.size}


@inlined
def _set_box(boxes: np.ndarray, node: int, at: Any, margin: float) -> None:
    """A box is its lowest x, y and z, then its highest. A margin of minus infinity makes it empty."""
    for axis, value in enumerate((at.x, at.y, at.z)):
        boxes[node, axis], boxes[node, 3 + axis] = value - margin, value + margin


@inlined
def _fit_box(boxes: np.ndarray, node: int) -> None:
    for axis in range(3):
        boxes[node, axis] = min(boxes[2 * node, axis], boxes[2 * node + 1, axis])
        boxes[node, 3 + axis] = max(boxes[2 * node, 3 + axis], boxes[2 * node + 1, 3 + axis])


@jit
def _boxes(members: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """A binary tree over the clusters, whose numbering keeps neighbours together. Node 1 is its root."""
    for each in range(len(members)):
        _set_box(boxes, len(members) + each, members[each], 0.0)
    for node in range(len(members) - 1, 0, -1):
        _fit_box(boxes, node)
    return boxes


@inlined
def _move_box(boxes: np.ndarray, clusters: np.ndarray, each: int) -> None:
    node = len(clusters) + each
    _set_box(boxes, node, clusters[each], 0.0 if clusters[each].into == each else -np.inf)
    while node > 1:
        node //= 2
        _fit_box(boxes, node)


@inlined
def _squared_to_box(boxes: np.ndarray, node: int, at: Any) -> float:
    total = 0.0
    for axis, value in enumerate((at.x, at.y, at.z)):
        total += max(boxes[node, axis] - value, value - boxes[node, 3 + axis], 0.0) ** 2
    return total


@inlined
def _summed_distance(members: np.ndarray, seeker: int, other: int) -> float:
    """The sum of the distances between the points of two clusters."""
    memo = members[other]
    one, total, walked = seeker, 0.0, 0
    if memo.seeker == seeker:
        one, total, walked = members[memo.until].next, memo.summed, _WORTH_KEEPING
    while one >= 0:
        two = other
        while two >= 0:
            total += members[one].points * members[two].points * apart(members[one], members[two])
            two = members[two].next
        one, walked = members[one].next, walked + 1
    if walked >= _WORTH_KEEPING:
        memo.summed, memo.seeker, memo.until = total, seeker, members[seeker].last
    return total


@inlined
def _find_nearest(state: Any, members: np.ndarray, boxes: np.ndarray, stack: np.ndarray, each: int) -> None:
    clusters, sums, cluster = state[0], state[1], state[0][each]
    cluster.partner, cluster.distance, stack[0], height = -1, np.inf, 1, 1
    while height:
        height -= 1
        node = stack[height]
        other = node - len(clusters)
        if other == each or not _squared_to_box(boxes, node, cluster) < cluster.distance**2:
            continue
        if other < 0:
            right = _squared_to_box(boxes, 2 * node + 1, cluster) < _squared_to_box(boxes, 2 * node, cluster)
            stack[height], stack[height + 1] = 2 * node + 1 - right, 2 * node + right
            height += 2
            continue
        distance = _summed_distance(members, each, other) / (sums[each, POINTS] * sums[other, POINTS])
        if distance < cluster.distance:
            cluster.partner, cluster.distance = other, distance


@inlined
def _follow(score: Any, terms: Any, state: Any, members: np.ndarray, each: int) -> None:
    """Join the followers of the nearest cluster, and propose to it if the two touch."""
    clusters, sums, links, tournament = state
    cluster, nearest = clusters[each], clusters[each].partner
    cluster.gain = -np.inf
    if nearest >= 0:
        members[each].next_follower, members[nearest].follower = members[nearest].follower, each
        smaller, larger = (each, nearest) if sums[each, POINTS] < sums[nearest, POINTS] else (nearest, each)
        gain = gain_of(score, terms, clusters, sums, each, nearest)
        if gain > 0 and touches(clusters, links, smaller, larger):
            cluster.gain = gain
    enter(clusters, tournament, each)


@inlined
def _unfollow(members: np.ndarray, each: int, leader: int) -> None:
    before = members[leader].follower
    if before == each:
        members[leader].follower = members[each].next_follower
        return
    while members[before].next_follower != each:
        before = members[before].next_follower
    members[before].next_follower = members[each].next_follower


@typed(types.boolean(*OBJECTIVE, *STATE, *STEPS, numba.from_dtype(_MEMBER)[::1], Matrix, Indices), _nrt=False)
def _merge_nearest(
    score: Any,
    params: np.ndarray,
    sizing: Sizing,
    clusters: np.ndarray,
    sums: np.ndarray,
    links: np.ndarray,
    tournament: np.ndarray,
    start: int,
    stop: int,
    members: np.ndarray,
    boxes: np.ndarray,
    stack: np.ndarray,
) -> bool:
    terms, state = (params, sizing), (clusters, sums, links, tournament)
    for step in range(start, stop):
        if step < len(clusters):
            nearest = clusters[step].partner = members[step].nearest
            clusters[step].distance = apart(members[step], members[nearest])
            _follow(score, terms, state, members, step)
            continue
        if not clusters[tournament[1]].gain > 0:
            return False
        kept, gone = join(score, terms, state, tournament[1], step)
        for each in (kept, gone):
            _unfollow(members, each, clusters[each].partner)
            _move_box(boxes, clusters, each)
        leader = members[kept]
        members[leader.last].next, leader.last, leader.seeker = gone, members[gone].last, -1
        leader.next_follower, leader.follower = leader.follower, -1
        for seeker in (np.int64(kept), np.int64(members[gone].follower)):
            while seeker >= 0:
                following = members[seeker].next_follower
                _find_nearest(state, members, boxes, stack, seeker)
                _follow(score, terms, state, members, seeker)
                seeker = following
    return True
