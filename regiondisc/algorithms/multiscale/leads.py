"""Leads: promising candidates, which say where to look for regions."""

from typing import NamedTuple

import numpy as np

from ...inference.significance import NullDistribution
from ...space.graph import members
from ..base import renumbered
from .candidates import Candidates
from .level_sets import LEVEL_SETS, WINDOWS, Trees, choose

MOST_WINDOWS = 32  # taken as leads in one pass; each costs a pass over all locations


class Lead(NamedTuple):
    """Some locations that stand out on one side of the measure, at one scale."""

    locations: np.ndarray
    side: int
    scale: int


def leads(candidates: Candidates, null: NullDistribution, alpha: float, free: np.ndarray) -> list[Lead]:
    """Disjoint promising candidates among the `free` locations: level sets by gain, then windows.

    A side has leads only if its best candidates are significant together. A candidate is promising from half
    the score that would be significant by itself, or half the best score if that is less. Its gain is its
    reward less its stratum's null median. The scale whose level sets gain most together comes first.
    """
    stack, ranked, windows = candidates.stack, [], {}
    levels = stack.level_of(np.arange(len(stack.sizes)))
    scales = candidates.scales[levels]
    for side, trees in candidates.trees(stack.only(free), candidates.problem.sums).items():
        best = np.maximum.reduceat(trees.rewards, stack.firsts[:-1], axis=1)
        if null.p_values(candidates.on_side(best, side)) > alpha:
            continue
        gains = trees.rewards - null.median[side].take(levels, axis=1)
        scores = np.where(trees.rewards > 0, gains / null.spread[side].take(levels, axis=1), -np.inf)
        enough = min(null.critical_strength(alpha), scores.max())
        promising = (trees.rewards > 0) & (scores >= enough - abs(enough) / 2)
        gains = np.maximum(gains, trees.rewards / 1e6)[LEVEL_SETS] * promising[LEVEL_SETS]
        chosen = _level_sets(candidates, trees, gains, free)
        of_scale = np.bincount(levels[list(chosen)], gains[list(chosen)], len(candidates.scales))[levels]
        ranked += [
            ((of_scale[node], gains[node]), Lead(each, side, scales[node])) for node, each in chosen.items()
        ]
        windows[side] = np.where(promising[WINDOWS], scores[WINDOWS], -np.inf)
    found, left = [], free.copy()
    for _, lead in sorted(ranked, key=lambda each: each[0], reverse=True):
        if left[lead.locations].all():
            found.append(lead)
            left[lead.locations] = False
    for side, scores in windows.items():
        done = 0
        for _ in range(MOST_WINDOWS if np.isfinite(scores).any() else 0):
            if done < len(found):
                scores[stack.touching(np.concatenate([each.locations for each in found[done:]]))] = -np.inf
            done = len(found)
            if not np.isfinite(scores[cell := int(scores.argmax())]):
                break
            window = stack.covered(stack.windows(np.array([cell])))
            found.append(Lead(np.flatnonzero(free & window), side, scales[cell]))
    return found


def _level_sets(
    candidates: Candidates, trees: Trees, gains: np.ndarray, free: np.ndarray
) -> dict[int, np.ndarray]:
    """The `free` locations of the disjoint level sets with the largest sum of `gains`, by node."""
    stack, chosen, found = candidates.stack, choose(trees, gains), {}
    nodes = np.flatnonzero(chosen == np.arange(len(chosen)))
    for level in np.unique(levels := stack.level_of(nodes)):
        here = nodes[levels == level]
        labels = renumbered(chosen, here, len(chosen)).take(stack.cells(level))
        for node, locations in zip(here, members(np.where(free, labels, -1), len(here)), strict=True):
            if len(locations) >= candidates.least[level]:  # the tree counts locations that are not free too
                found[node] = locations
    return found
