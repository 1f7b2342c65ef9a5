"""Random permutations of the data among like locations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from ..core.compiled import jit
from .averages import autocorrelation
from .draws import Draws
from .space import Space

_CLUSTERED = 2.0  # standard scores of Moran's I from which a column's gaps count as geographic
_UNLIKE = 0.35  # the standard deviation of expectations from which a group is split
_FEWEST_TO_SPLIT = 80  # locations
_MOST_SPLITS = 4
_MANY_SUMS = 5_000_000


class Sampler(Protocol):
    """A source of chance data. It is pickled to run on other machines."""

    def draw(self, seed: int) -> np.ndarray:
        """The sums of each location under the null hypothesis, the same for the same seed."""


@dataclass(frozen=True, eq=False)
class Shuffle:
    """Moves each location's rows, together, to another location of its kind.

    Locations are of one kind if they have about as many rows, and miss the same columns among those whose
    gaps are geographic. Scattered gaps travel with their rows: holding them too would, in a wide table,
    leave each location in a kind of its own. In an adjusted search they must also be of like expectation.
    """

    sums: np.ndarray
    by_kind: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(
        cls,
        space: Space,
        sums: np.ndarray,
        statistics: Sequence[np.ndarray],
        expected: Sequence[np.ndarray] = (),
    ) -> "Shuffle":
        """For the locations' `sums` of the points' `statistics`, which are NaN where unknown.

        `expected` is that of a `Tally`.
        """
        kind = np.frexp(np.maximum(2 * sums[:, 0] - 1, 0))[1].astype(np.int64)  # 0, 1, 2, 3-4, 5-8 rows...
        for known in _geographic_gaps(space, statistics):
            kind = pd.factorize(2 * kind + known, sort=True)[0]
        if expected:
            kind = split_kinds(kind, np.array([location_means(space, each) for each in expected]))
        return cls.within(kind, sums)

    @classmethod
    def within(cls, kind: np.ndarray, sums: np.ndarray) -> "Shuffle":
        """For locations whose kinds are given, as numbers from 0."""
        return cls(sums, np.argsort(kind, kind="stable").astype(np.int32), np.cumsum(np.bincount(kind)))

    def order(self, seed: int) -> np.ndarray:
        """For each location, the location whose rows it gets."""
        order = np.empty_like(self.by_kind)
        order[self.by_kind] = _permuted(self.by_kind.copy(), self.ends, np.uint64(seed))
        return order

    def draw(self, seed: int) -> np.ndarray:
        """The sums in that order."""
        return self.sums.take(self.order(seed), axis=0)

    def shifts(self, seed: int, count: int) -> Draws:
        """`count` shuffles for the price of two.

        The rows of each kind are put in a ring in random order, and its locations get random places on that
        ring. Each draw turns the rings one step further. So each is a uniform shuffle, and is the one before
        it rearranged in a random cycle.
        """
        seeds = np.random.SeedSequence(seed).generate_state(2, np.uint64)
        rows, locations = (_permuted(self.by_kind.copy(), self.ends, each) for each in seeds)
        ring, places = _rings(rows, locations, self.ends, count - 1)
        return Draws(self._rows.take(ring, axis=0), places, count)

    @cached_property
    def _rows(self) -> np.ndarray:
        """Reading very many sums takes most of a draw's time, and single precision halves it."""
        return self.sums.astype(np.float32) if self.sums.size > _MANY_SUMS else self.sums


SurrogatesOf = Callable[[Shuffle, Sequence[np.ndarray]], Sampler]  # makes a shuffle keep variables' geography


def location_means(space: Space, values: np.ndarray) -> np.ndarray:
    """The mean of each location's known values, or NaN."""
    known = (space.location >= 0) & ~np.isnan(values)
    totals, counts = (np.bincount(space.location[known], each, space.size) for each in (values[known], None))
    return totals / np.where(counts > 0, counts, np.nan)


def split_kinds(
    kind: np.ndarray, expected: np.ndarray, fewest: int = _FEWEST_TO_SPLIT, rounds: int = _MOST_SPLITS
) -> np.ndarray:
    """Cut each large kind in two at the mean of the expectation that varies most in it, and repeat."""
    expected = np.where(np.isnan(expected), np.nanmean(expected, axis=1, keepdims=True), expected)
    for _ in range(rounds):
        kind = pd.factorize(kind, sort=True)[0]
        sizes = np.bincount(kind)
        centred = np.array([each - (np.bincount(kind, each) / sizes)[kind] for each in expected])
        variances = np.array([np.bincount(kind, each**2) / sizes for each in centred])
        is_split = (variances.max(axis=0) > _UNLIKE**2) & (sizes >= fewest)
        kind = 2 * kind + (
            is_split[kind] & (centred[variances.argmax(axis=0)[kind], np.arange(len(kind))] > 0)
        )
    return kind


def _geographic_gaps(space: Space, statistics: Sequence[np.ndarray]) -> list[np.ndarray]:
    used, seen, found = space.location >= 0, set(), []
    for values in statistics:
        gaps = np.isnan(values) & used
        if not gaps.any() or (key := np.packbits(gaps).tobytes()) in seen:
            continue
        seen.add(key)
        known = np.zeros(space.size, bool)
        known[space.location[used & ~gaps]] = True
        if not known.all() and _clustered(space, known):
            found.append(known)
    return found


def _clustered(space: Space, known: np.ndarray) -> bool:
    moran, error = autocorrelation(space.graph, known)
    return bool(moran > _CLUSTERED * error)


@jit
def _rings(
    rows: np.ndarray, locations: np.ndarray, ends: np.ndarray, turns: int
) -> tuple[np.ndarray, np.ndarray]:
    """The `rows` of each kind, followed by the first few again; and each location's place among them."""
    ring, places = np.empty(len(rows) + turns * len(ends), np.int32), np.empty_like(locations)
    start = filled = 0
    for end in ends:
        for each in range(start, end):
            ring[filled], places[locations[each]] = rows[each], filled
            filled += 1
        for turn in range(turns if end > start else 0):
            ring[filled] = rows[start + turn % (end - start)]
            filled += 1
        start = end
    return ring[:filled], places


@jit
def _permuted(order: np.ndarray, ends: np.ndarray, state: np.uint64) -> np.ndarray:
    """Fisher-Yates within each kind, on SplitMix64."""
    start = 0
    for end in ends:
        for place in range(start + 1, end):
            state += np.uint64(0x9E3779B97F4A7C15)
            bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            pick = start + np.int64(((bits >> np.uint64(24)) * np.uint64(place - start + 1)) >> np.uint64(40))
            order[place], order[pick] = order[pick], order[place]
        start = end
    return order
