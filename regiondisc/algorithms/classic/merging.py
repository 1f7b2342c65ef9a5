"""The merge engine: clusters that each propose a partner, and a tournament that picks the best proposal.

The best proposal has the largest gain in fitness; of equal gains, the shortest distance. Algorithms differ
only in how a cluster finds its partner, which is a kernel of their own over the helpers here.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types

from ...core.compiled import Indices, Matrix, inlined, jit, typed
from ...core.objective import OBJECTIVE, POINTS, Objective, Sizing, reward
from ...core.parallel import Progress
from .starts import Start

ROUNDING = 1e-11  # rewards that differ by less than this share count as equal; exact ties are common at β = 1
CLUSTER = np.dtype(
    [(name, float) for name in ("x", "y", "z", "reward", "gain", "distance", "partner_points", "gained")]
    + [(name, np.int32) for name in ("into", "step", "partner", "first_link", "last_link", "seen")],
    align=True,
)
STATE = (numba.from_dtype(CLUSTER)[::1], Matrix, types.int32[:, ::1], Indices)
STEPS = (types.int64, types.int64)
_TARGET, _NEXT = 0, 1  # the columns of a link
_CHUNK = 512


def merge_neighbours(
    objective: Objective, start: Start, sums: np.ndarray, progress: Progress, *, to_the_end: bool = False
) -> np.ndarray:
    """Merge the two touching clusters that raise fitness most, until none do or else `to_the_end`.

    `sums` has one row a starting cluster. Gives each one's label in the best result seen.
    """
    return merge(_merge_neighbours, objective, start, sums, progress, -np.inf if to_the_end else 0.0)


def merge(
    kernel: Callable[..., bool],
    objective: Objective,
    start: Start,
    sums: np.ndarray,
    progress: Progress,
    *own: Any,
) -> np.ndarray:
    """Call ``kernel(*OBJECTIVE, *STATE, *STEPS, *own)`` in chunks of steps, for as long as it returns True.

    With n clusters, each of the first n steps makes one's first proposal, and each later step is a merge.
    """
    count, arguments = len(sums), objective.arguments()
    clusters, links = np.zeros(count, CLUSTER), np.empty((2 * len(start.first), 2), np.int32)
    _set_up(clusters, links, start.centres, start.first, start.second, objective.rewards(sums))
    with_spare_row = np.concatenate([sums, sums[:1]])
    tournament = np.zeros(2 * count, np.int32)
    tournament[count:] = np.arange(count)
    for step in range(0, 2 * count, _CHUNK):
        progress(step / (2 * count))
        if not kernel(*arguments, clusters, with_spare_row, links, tournament, step, step + _CHUNK, *own):
            break
    return _best_seen(clusters)


@jit
def _set_up(
    clusters: np.ndarray,
    links: np.ndarray,
    centres: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    rewards: np.ndarray,
) -> None:
    for each, cluster in enumerate(clusters):
        cluster.x, cluster.y, cluster.z = centres[each]
        cluster.reward, cluster.gain, cluster.into = rewards[each], -np.inf, each
        cluster.first_link = cluster.last_link = -1
    for link in range(len(links)):
        one, other = first[link // 2], second[link // 2]
        source, links[link, _TARGET] = (one, other) if link % 2 else (other, one)
        links[link, _NEXT] = -1
        _append(clusters[source], links, link, link)


@jit
def _best_seen(clusters: np.ndarray) -> np.ndarray:
    """Labels as they stood at the last step with the highest fitness."""
    gains = np.zeros(2 * len(clusters))
    for cluster in clusters:
        gains[cluster.step] += cluster.gained
    fitness = best = 0.0
    until = 0
    for step, gain in enumerate(gains):
        fitness += gain
        if fitness >= best:
            best, until = fitness, step
    labels = np.empty(len(clusters), np.int32)
    for each in range(len(clusters)):
        label = each
        while 0 < clusters[label].step <= until:
            label = clusters[label].into
        labels[each] = label
    return labels


@inlined
def _append(cluster: Any, links: np.ndarray, first: int, last: int) -> None:
    if cluster.first_link < 0:
        cluster.first_link = first
    else:
        links[cluster.last_link, _NEXT] = first
    cluster.last_link = last


@inlined
def _root(clusters: np.ndarray, each: int) -> int:
    while clusters[each].into != each:
        each = clusters[each].into
    return each


@inlined
def apart(one: Any, other: Any) -> float:
    """The distance between two records with an x, y and z."""
    return np.sqrt((one.x - other.x) ** 2 + (one.y - other.y) ** 2 + (one.z - other.z) ** 2)


@inlined
def touches(clusters: np.ndarray, links: np.ndarray, one: int, other: int) -> bool:
    """Whether two clusters are neighbours. It is quickest with the smaller first."""
    link = clusters[one].first_link
    while link >= 0 and _root(clusters, links[link, _TARGET]) != other:
        link = links[link, _NEXT]
    return link >= 0


@inlined
def reward_of(score: Any, terms: Any, sums: np.ndarray) -> float:
    """`reward`, with the rest of the objective in one tuple. numba warns if the score is put in it too."""
    return reward(score, terms[0], terms[1], sums)


@inlined
def gain_of(score: Any, terms: Any, clusters: np.ndarray, sums: np.ndarray, one: int, other: int) -> float:
    """The change in fitness if two clusters were merged."""
    for statistic in range(sums.shape[1]):
        sums[-1, statistic] = sums[one, statistic] + sums[other, statistic]
    before = clusters[one].reward + clusters[other].reward
    gain = reward_of(score, terms, sums[-1]) - before
    return gain if abs(gain) > ROUNDING * before else 0.0


@inlined
def _beats(gain: float, distance: float, rival: Any) -> bool:
    return gain > rival.gain or (gain == rival.gain and distance < rival.distance)


@inlined
def enter(clusters: np.ndarray, tournament: np.ndarray, each: int) -> None:
    """Update the tournament tree after a cluster's proposal has changed. The best is ``tournament[1]``."""
    node = (len(clusters) + each) // 2
    while node:
        left, right = tournament[2 * node], tournament[2 * node + 1]
        wins = _beats(clusters[right].gain, clusters[right].distance, clusters[left])
        tournament[node] = right if wins else left
        node //= 2


@inlined
def join(score: Any, terms: Any, state: Any, proposer: int, step: int) -> tuple[int, int]:
    """Carry out a proposal. Gives the cluster that goes on, which is the larger, and the one it took in."""
    clusters, sums, links, tournament = state
    partner = clusters[proposer].partner
    larger, smaller = (
        (proposer, partner) if sums[proposer, POINTS] >= sums[partner, POINTS] else (partner, proposer)
    )
    kept, gone = clusters[larger], clusters[smaller]
    gone.gained, gone.step, gone.into = clusters[proposer].gain, step, larger
    for statistic in range(sums.shape[1]):
        sums[larger, statistic] += sums[smaller, statistic]
    share = sums[smaller, POINTS] / sums[larger, POINTS]
    kept.x += share * (gone.x - kept.x)
    kept.y += share * (gone.y - kept.y)
    kept.z += share * (gone.z - kept.z)
    kept.reward = reward_of(score, terms, sums[larger])
    if gone.first_link >= 0:
        _append(kept, links, gone.first_link, gone.last_link)
    sums[smaller, POINTS], gone.gain = 0, -np.inf
    enter(clusters, tournament, smaller)
    return larger, smaller


@inlined
def _propose(score: Any, terms: Any, state: Any, each: int) -> None:
    """Propose the best neighbour, and drop the links that have become loops or repeats."""
    clusters, sums, links, tournament = state
    cluster = clusters[each]
    link, cluster.first_link, cluster.gain, cluster.seen = cluster.first_link, -1, -np.inf, 1
    while link >= 0:
        other, following = _root(clusters, links[link, _TARGET]), links[link, _NEXT]
        if not clusters[other].seen:
            clusters[other].seen, links[link, _TARGET], links[link, _NEXT] = 1, other, -1
            _append(cluster, links, link, link)
            gain, distance = (
                gain_of(score, terms, clusters, sums, each, other),
                apart(cluster, clusters[other]),
            )
            if _beats(gain, distance, cluster):
                cluster.gain, cluster.distance = gain, distance
                cluster.partner, cluster.partner_points = other, sums[other, POINTS]
        link = following
    link, cluster.seen = cluster.first_link, 0
    while link >= 0:
        clusters[links[link, _TARGET]].seen, link = 0, links[link, _NEXT]
    enter(clusters, tournament, each)


@typed(types.boolean(*OBJECTIVE, *STATE, *STEPS, types.float64), _nrt=False)
def _merge_neighbours(
    score: Any,
    params: np.ndarray,
    sizing: Sizing,
    clusters: np.ndarray,
    sums: np.ndarray,
    links: np.ndarray,
    tournament: np.ndarray,
    step: int,
    stop: int,
    floor: float,
) -> bool:
    """Of two neighbours, the one that changed last has weighed their merge as it now stands. So a proposal
    to a cluster that has since changed need be renewed only if it wins."""
    terms, state = (params, sizing), (clusters, sums, links, tournament)
    while step < stop:
        each = tournament[1]
        if step < len(clusters):
            each, step = step, step + 1
        elif not clusters[each].gain > floor:
            return False
        elif clusters[each].partner_points == sums[clusters[each].partner, POINTS]:
            each, step = join(score, terms, state, each, step)[0], step + 1
        _propose(score, terms, state, each)
    return True
