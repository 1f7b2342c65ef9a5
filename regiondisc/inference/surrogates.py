"""Chance data that keeps each column's values and its variogram.

A Gaussian field with the column's covariance is simulated, and the values are handed out in its rank order.
With no geography to keep, this is the plain shuffle.

References
----------
Viladomat, Mazumder, McInturff, McCauley and Hastie (2014). Assessing the significance of global and local
correlations under spatial autocorrelation: a nonparametric approach. *Biometrics* 70.
"""

import math
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..core.compiled import inlined, jit
from ..space.draws import Draws
from ..space.shuffle import Sampler, Shuffle, location_means
from ..space.space import Space
from .fields import Covariance
from .holes import swapped_scores
from .variogram import Variography, normal_scores

_VALUE_BITS = 17  # of a sort key
_WIDEST_SCORE = 6.0
_PASSES_OF_TWO = 8  # two variables are ranked in turns, in ever smaller groups

_variographies: weakref.WeakKeyDictionary[Space, Variography] = weakref.WeakKeyDictionary()
_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class Surrogates:
    """A `Shuffle` whose order keeps the geography of one or two variables.

    Locations move whole, so two variables keep their joint distribution, and with it the whole map's
    correlation. The geographies kept are those of the smoother one, and of what it leaves unexplained in
    the other: the other way round, the rougher one would pass its noise on.

    `sources` are the locations in the order of their scores, and `groups` has, for each pass of the ranking,
    the ends of the groups within which it ranks. In drill holes, each field's nugget is drawn from `runs`:
    the variable's own scores with the holes swapped, which are as alike down a hole as the data is.
    """

    shuffle: Shuffle
    coordinates: np.ndarray
    covariances: tuple[Covariance, ...]
    groups: tuple[np.ndarray, ...]
    sources: np.ndarray
    runs: tuple[Sampler, ...] = ()

    @classmethod
    def of(cls, space: Space, shuffle: Shuffle, variables: Sequence[np.ndarray]) -> "Surrogates":
        """`variables` have a value for each row, or NaN."""
        with _lock:
            if space not in _variographies:
                _variographies[space] = Variography(space)
            variography = _variographies[space]
        scores = [normal_scores(location_means(space, each)) for each in variables]
        if len(scores) == 2:
            if np.array_equal(*np.isnan(scores)):
                scores.sort(key=partial(_roughness, space))
            scores[1] = normal_scores(_unexplained(*scores))
        groups = _nested_groups(shuffle.ends, 1 if len(scores) == 1 else _PASSES_OF_TWO)
        rng = np.random.default_rng(0)  # breaks ties, which the locations' numbers would give a geography
        untied = [np.nan_to_num(each) + rng.uniform(-0.005, 0.005, space.size) for each in scores]
        scored = [each.astype(np.float32)[None] for each in untied]
        [ranks] = _handed_out(shuffle.by_kind, groups, scored, np.arange(space.size, dtype=np.int32))
        sources = np.argsort(ranks).astype(np.int32)
        covariances = tuple(variography.covariance(each) for each in scores)
        # Matching in two dimensions is inexact, which acts as this much white noise.
        noise = space.size**-0.5 if len(scores) == 2 else 0.0
        covariances = tuple(each._replace(nugget=max(each.nugget - noise, 0.0)) for each in covariances)
        runs = swapped_scores(space, untied, noise)
        return cls(shuffle, variography.coordinates, covariances, groups, sources, runs)

    def orders(self, seeds: Sequence[Any]) -> np.ndarray:
        """A row a seed: for each location, the location whose rows it gets."""
        rngs = [np.random.default_rng(seed) for seed in seeds]
        fields = [self._fields(variable, rngs) for variable in range(len(self.covariances))]
        return _handed_out(self.shuffle.by_kind, self.groups, fields, self.sources)

    def _fields(self, variable: int, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        covariance = self.covariances[variable]
        if not self.runs:
            return covariance.simulate_each(self.coordinates, rngs)
        runs = np.array([self.runs[variable].draw(int(rng.integers(2**63))) for rng in rngs])
        smooth = covariance._replace(nugget=0.0).simulate_each(self.coordinates, rngs)
        return smooth + (math.sqrt(covariance.nugget) * runs).astype(smooth.dtype)

    def draw(self, seed: int) -> np.ndarray:
        """The sums in that order."""
        return self.draws([seed]).sums(0)

    def draws(self, seeds: Sequence[int]) -> Draws:
        """Several at once, which is quicker."""
        return Draws.side_by_side(self.shuffle.sums.take(self.orders(seeds).T, axis=0))

    @property
    def sums(self) -> np.ndarray:
        """Those of the data."""
        return self.shuffle.sums


def _roughness(space: Space, scores: np.ndarray) -> float:
    """The squared differences between neighbours, relative to the variance."""
    first, second = space.graph.edges()
    return np.nansum((scores[first] - scores[second]) ** 2) / (np.nanvar(scores) or 1)


def _unexplained(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The second's residuals from a straight line in the first."""
    both = ~np.isnan(first + second)
    if both.sum() < 2 or not np.ptp(first[both]):
        return second
    return second - first * np.mean((first[both] - first[both].mean()) * second[both]) / first[both].var()


def _nested_groups(ends: np.ndarray, passes: int) -> tuple[np.ndarray, ...]:
    """For each pass the ends of its groups. Each pass cuts those of the one before into equal parts."""
    groups = [ends]
    for left in range(passes, 1, -1):
        sizes = np.diff(groups[-1], prepend=0)
        parts = math.ceil(sizes.max() ** (1 / left) - 0.5)
        cuts = groups[-1][:, None] - (sizes[:, None] * np.arange(parts)) // parts
        groups.append(np.unique(cuts))
    return tuple(groups)


def _handed_out(
    locations: np.ndarray, groups: Sequence[np.ndarray], values: Sequence[np.ndarray], items: np.ndarray
) -> np.ndarray:
    """For each data set, the item that each location gets by its rank.

    The `locations` are sorted within the groups of each pass. The passes take the variables' `values` in
    turns, which have a row for each data set.
    """
    bits = len(locations).bit_length()
    keys = np.empty((len(values), *values[0].shape), np.uint32 if bits + _VALUE_BITS <= 32 else np.int64)
    for own, each in zip(keys, values, strict=True):
        _sort_keys(each, bits, own)
    keys.sort()  # NumPy sorts whole numbers several times as fast as it finds an order
    got, passes = np.empty(values[0].shape, np.int32), np.cumsum([0, *map(len, groups)])
    _deal(locations, np.concatenate(groups), passes, keys, 2**bits - 1, items, got)
    return got


@inlined
def _sort_keys(values: np.ndarray, bits: int, keys: np.ndarray) -> None:
    """Put each location's number in its key's lowest `bits`, and its value above them."""
    steps = 2**_VALUE_BITS
    for row in range(len(keys)):
        for location in range(keys.shape[1]):
            level = int((values[row, location] + _WIDEST_SCORE) * (steps / (2 * _WIDEST_SCORE)))
            keys[row, location] = min(max(level, 0), steps - 1) << bits | location


@jit
def _deal(
    locations: np.ndarray,
    ends: np.ndarray,
    passes: np.ndarray,
    keys: np.ndarray,
    index_mask: int,
    items: np.ndarray,
    got: np.ndarray,
) -> None:
    """Each pass deals all locations to their groups in the order of one variable, which sorts each group.

    The groups of pass p end at ``ends[passes[p]:passes[p + 1]]``.
    """
    group_of, free = np.empty(len(locations), np.uint32), np.empty(len(ends), np.uint32)
    for row in range(len(got)):
        ranked = locations.astype(np.uint32)  # unsigned indices are faster
        for turn in range(len(passes) - 1):
            start = 0
            for group in range(passes[turn], passes[turn + 1]):
                free[group] = start
                for place in range(np.uint32(start), np.uint32(ends[group])):
                    group_of[ranked[place]] = group
                start = ends[group]
            for key in keys[turn % len(keys), row]:
                location = np.uint32(key & index_mask)
                ranked[free[group_of[location]]] = location
                free[group_of[location]] += 1
        for place in range(len(ranked)):
            got[row, ranked[place]] = items[place]
