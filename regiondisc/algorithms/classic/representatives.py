"""Hill climbing over sets of representatives. A move is scored from the few sites that change owner.

A *site* is a starting cluster, and a representative is one of the sites. Each site knows its two nearest
representatives, and each block of sites knows how far away a change can still touch it.
"""

from typing import Any

import numba
import numpy as np
from numba import types
from scipy.spatial import cKDTree

from ...core.compiled import Indices, Matrix, Vector, inlined, typed
from ...core.objective import OBJECTIVE, Objective, Sizing
from .merging import ROUNDING, reward_of

_CHANGES = 3  # the most insertions, deletions and replacements in one move
_INSERT = _DELETE = 0.2  # the chance of each; the other changes are replacements
DRAWS = 1 + 3 * _CHANGES  # the random numbers that make a move
_BLOCK = 16
_SITE = np.dtype(
    [(name, float) for name in ("x", "y", "z", "to_owner", "to_second", "reward")]
    + [(name, np.int32) for name in ("owner", "second", "leads", "touched")],
    align=True,
)
_TALLY = np.dtype([("count", int), ("steps", int), ("tried", int), ("gain", float), ("fitness", float)])


def sites(centres: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The sites at these centres, with the `chosen` ones as representatives. Distances are kept squared."""
    found = np.zeros(len(centres), _SITE)
    distances, nearest = cKDTree(centres[chosen]).query(centres, 2)
    found["x"], found["y"], found["z"] = centres.T
    found["to_owner"], found["to_second"] = distances.T**2
    found["owner"], found["second"] = np.append(chosen, -1)[nearest.T]
    found["leads"][chosen] = True
    return found


class Climb:
    """One climb from the `first` representatives, among which there are never more than `most`."""

    def __init__(
        self, objective: Objective, sites: np.ndarray, first: np.ndarray, most: int, sums: np.ndarray
    ) -> None:
        self._sites, self._tally = sites.view(np.uint8).copy().view(_SITE), np.zeros(1, _TALLY)
        self._tally["count"], self._chosen = len(first), np.resize(first, most).astype(np.int32)
        self._arguments = (
            *objective.arguments(),
            *(self._sites, self._tally, self._chosen),
            *(sums, np.empty_like(sums), np.empty_like(sums), np.empty(-(-len(sums) // _BLOCK))),
            *(np.empty(most + _CHANGES, np.int32), np.empty((2, 2, _CHANGES), np.int32)),
        )

    def advance(self, draws: np.ndarray, samples: int, resamples: int) -> bool:
        """Try a move for each row of uniform `draws`, and say whether the climb goes on."""
        return _advance(*self._arguments, draws, samples, resamples)

    @property
    def chosen(self) -> np.ndarray:
        """The representatives."""
        return self._chosen[: self._tally["count"][0]]

    @property
    def steps(self) -> int:
        """How many moves have been made."""
        return int(self._tally["steps"][0])

    def owners(self) -> np.ndarray:
        """Each site's representative."""
        return self._sites["owner"].copy()


@inlined
def _squared(one: Any, other: Any) -> float:
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2 + (one.z - other.z) ** 2


@inlined
def _draw_move(sites: np.ndarray, chosen: np.ndarray, room: int, draws: np.ndarray, move: np.ndarray) -> None:
    """Fill the move's two rows: the representatives that go, and the sites that come. -1 is none."""
    added = 0
    for change in range(_CHANGES):
        kind = draws[1 + 3 * change]
        goes = chosen[int(draws[2 + 3 * change] * len(chosen))] if kind >= _INSERT else -1
        comes = int(draws[3 + 3 * change] * len(sites)) if kind < 1 - _DELETE else -1
        growth = int(comes >= 0) - int(goes >= 0)
        valid = change <= draws[0] * _CHANGES and -len(chosen) < added + growth <= room
        valid &= comes < 0 or not sites[comes].leads
        for earlier in range(change):
            valid &= not (0 <= goes == move[0, earlier] or 0 <= comes == move[1, earlier])
        move[0, change], move[1, change] = (goes if valid else -1), (comes if valid else -1)
        added += growth * valid


@inlined
def _set_leads(sites: np.ndarray, some: np.ndarray, leads: bool) -> None:
    for each in some:
        if each >= 0:
            sites[each].leads = leads


@inlined
def _nearest(sites: np.ndarray, chosen: np.ndarray, site: Any, but: int) -> tuple[int, float]:
    nearest, least = -1, np.inf
    for each in chosen:
        if sites[each].leads and each != but and _squared(site, sites[each]) < least:
            nearest, least = each, _squared(site, sites[each])
    return nearest, least


@inlined
def _new_owner(sites: np.ndarray, chosen: np.ndarray, site: Any, comers: np.ndarray) -> tuple[int, float]:
    """A site's nearest representative, leaving out those that the move deletes."""
    owner, least = site.owner, site.to_owner
    if not sites[owner].leads:
        if site.second >= 0 and sites[site.second].leads:
            owner, least = site.second, site.to_second
        else:
            owner, least = _nearest(sites, chosen, site, -1)
    for each in comers:
        if each >= 0 and _squared(site, sites[each]) < least:
            owner, least = each, _squared(site, sites[each])
    return owner, least


@inlined
def _in_reach(sites: np.ndarray, move: np.ndarray, block: int, reach: float) -> bool:
    near = False
    for change in range(_CHANGES):
        for each in (move[0, change], move[1, change]):
            near |= each >= 0 and _squared(sites[each], sites[block * _BLOCK]) <= reach
    return near


@inlined
def _gain(score: Any, terms: Any, state: Any, chosen: np.ndarray, move: np.ndarray) -> float:
    """The change in fitness that a move would bring."""
    sites, sums, totals, trial, reaches, touched = state
    count = 0
    _set_leads(sites, move[0], False)
    for block in range(len(reaches)):
        if not _in_reach(sites, move, block, reaches[block]):
            continue
        for each in range(block * _BLOCK, min((block + 1) * _BLOCK, len(sites))):
            old, new = np.int64(sites[each].owner), _new_owner(sites, chosen, sites[each], move[1])[0]
            if new == old:
                continue
            for owner, sign in ((old, -1.0), (new, 1.0)):
                if not sites[owner].touched:
                    sites[owner].touched, touched[count] = True, owner
                    count += 1
                    for statistic in range(sums.shape[1]):
                        trial[owner, statistic] = totals[owner, statistic]
                for statistic in range(sums.shape[1]):
                    trial[owner, statistic] += sign * sums[each, statistic]
    _set_leads(sites, move[0], True)
    gain = 0.0
    for owner in touched[:count]:
        gain += reward_of(score, terms, trial[owner]) - sites[owner].reward
        sites[owner].touched = False
    return gain


@inlined
def _make(sites: np.ndarray, chosen: np.ndarray, count: int, move: np.ndarray) -> int:
    """Make a move, and count the representatives after it."""
    _set_leads(sites, move[0], False)
    _set_leads(sites, move[1], True)
    kept = 0
    for some in (chosen[:count], move[1]):
        for each in some:
            if each >= 0 and sites[each].leads:
                chosen[kept] = each
                kept += 1
    for site in sites:
        stale = site.second < 0 or not (sites[site.owner].leads and sites[site.second].leads)
        for each in move[1]:
            stale |= each >= 0 and _squared(site, sites[each]) < site.to_second
        if stale:
            site.owner, site.to_owner = _new_owner(sites, chosen[:kept], site, move[1])
            site.second, site.to_second = _nearest(sites, chosen[:kept], site, site.owner)
    return kept


@inlined
def _take_stock(score: Any, terms: Any, state: Any) -> float:
    """Work out the totals, rewards and reaches afresh, so that no rounding builds up. Gives the fitness."""
    sites, sums, totals, _, reaches, _ = state
    for each in range(len(sites)):
        for statistic in range(sums.shape[1]):
            totals[each, statistic] = 0
    for each, site in enumerate(sites):
        for statistic in range(sums.shape[1]):
            totals[site.owner, statistic] += sums[each, statistic]
        block = each // _BLOCK
        reach = (np.sqrt(_squared(site, sites[block * _BLOCK])) + np.sqrt(site.to_owner)) ** 2 * 1.001
        reaches[block] = max(reach, reaches[block]) if each % _BLOCK else reach
    fitness = 0.0
    for each, site in enumerate(sites):
        site.reward = reward_of(score, terms, totals[each])
        fitness += site.reward
    return fitness


@typed(
    types.boolean(
        *OBJECTIVE,
        *(numba.from_dtype(_SITE)[::1], numba.from_dtype(_TALLY)[::1], Indices),
        *(Matrix, Matrix, Matrix, Vector, Indices, types.int32[:, :, ::1]),
        *(Matrix, types.int64, types.int64),
    ),
    _nrt=False,
)
def _advance(
    score: Any,
    params: np.ndarray,
    sizing: Sizing,
    sites: np.ndarray,
    tallies: np.ndarray,
    chosen: np.ndarray,
    sums: np.ndarray,
    totals: np.ndarray,
    trial: np.ndarray,
    reaches: np.ndarray,
    touched: np.ndarray,
    moves: np.ndarray,
    draws: np.ndarray,
    samples: int,
    resamples: int,
) -> bool:
    terms, state = (params, sizing), (sites, sums, totals, trial, reaches, touched)
    tally, move, best = tallies[0], moves[0], moves[1]
    tally.fitness = _take_stock(score, terms, state)
    for row in range(len(draws)):
        _draw_move(sites, chosen[: tally.count], len(chosen) - tally.count, draws[row], move)
        gain = _gain(score, terms, state, chosen[: tally.count], move)
        tally.tried += 1
        if gain > max(tally.gain, ROUNDING * tally.fitness):
            tally.gain = gain
            for change in range(_CHANGES):
                best[0, change], best[1, change] = move[0, change], move[1, change]
        last = tally.tried == samples + resamples
        if tally.gain > 0 and (last or tally.tried % samples == 0):
            tally.count = _make(sites, chosen, tally.count, best)
            before, tally.fitness = tally.fitness, _take_stock(score, terms, state)
            tally.steps, tally.tried, tally.gain = tally.steps + 1, 0, 0
            last = tally.fitness <= before  # the gain was only rounding
        if last:
            return False
    return True
