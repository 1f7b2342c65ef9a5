"""Chance data in which each class or column keeps its own geography, but knows nothing of the others'."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..measures.base import Parts
from ..space.shuffle import Shuffle, location_means
from ..space.space import Space
from .fields import Covariance
from .surrogates import Surrogates

_AREAS = 32  # about so many, over which the breadth of the patches is judged
_PROBES, _TRIALS = 3000, 4  # locations and fields for that
_BROAD = 1 / 16  # of the map's length: the spacing from which a lattice is broad
_BOOSTS = 1.25 ** np.arange(7)


@dataclass(frozen=True, eq=False)
class _Part:
    """One class or column. `rows` have a known value, in order of `location`; `counts` add them up."""

    surrogates: Surrogates
    values: np.ndarray
    rows: np.ndarray
    location: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, space: Space, values: np.ndarray, expected: Sequence[np.ndarray]) -> "_Part":
        rows = np.flatnonzero((space.location >= 0) & ~np.isnan(values))
        rows = rows[np.argsort(space.location[rows], kind="stable")]
        location = space.location[rows]
        counts = np.bincount(location, minlength=space.size)
        shuffle = Shuffle.of(space, counts[:, None], (), expected)
        surrogates = Surrogates.of(space, shuffle, [values])
        broadened = _broadened(space, surrogates, location_means(space, values))
        return cls(dataclasses.replace(surrogates, covariances=(broadened,)), values, rows, location, counts)

    def moved(self, seed: Sequence[int]) -> np.ndarray:
        """The values of one surrogate. Gaps stay, and a location with more rows than it gets repeats some."""
        source = self.surrogates.order(seed)
        if len(self.rows) > np.count_nonzero(self.counts):
            starts, source = np.cumsum(self.counts) - self.counts, source[self.location]
            source = (
                starts[source] + (np.arange(len(self.rows)) - starts[self.location]) % self.counts[source]
            )
        elif len(self.rows) < len(self.counts):
            source = (np.cumsum(self.counts) - 1)[source[self.location]]
        values = self.values.copy()
        values[self.rows] = self.values[self.rows[source]]
        return values


@dataclass(frozen=True, eq=False)
class IndependentParts:
    """Draws a surrogate for each part, and makes the measure's statistics from them again."""

    sums: np.ndarray
    slots: np.ndarray  # each row's location plus 1, so that 0 takes the rows that are set aside
    parts: Sequence[_Part]
    statistics: Callable[[list[np.ndarray]], list[np.ndarray]]

    @classmethod
    def of(
        cls, space: Space, sums: np.ndarray, parts: Parts, expected: Sequence[np.ndarray]
    ) -> "IndependentParts":
        """For the locations' `sums` of a tally with these `parts`, and what it has `expected`."""
        each = [_Part.of(space, values, expected) for values in parts.values]
        return cls(sums, space.location.astype(np.intp) + 1, each, parts.statistics)

    def draw(self, seed: int) -> np.ndarray:
        """The locations' sums."""
        moved, sums = [part.moved([seed, place]) for place, part in enumerate(self.parts)], self.sums.copy()
        for place, values in enumerate(self.statistics(moved), 1):
            sums[:, place] = np.bincount(self.slots, np.where(np.isnan(values), 0, values), len(sums) + 1)[1:]
        return sums


def _broadened(space: Space, surrogates: Surrogates, values: np.ndarray) -> Covariance:
    """The fitted covariance, with its broad lattices raised until areas differ as the data's do.

    Real maps have provinces. For the same variogram, these are raised over more ground than the patches of
    a Gaussian field are, and so overlap more often.
    """
    [fitted], known = surrogates.covariances, np.flatnonzero(~np.isnan(values))
    probes = known[:: len(known) // _PROBES + 1]
    coordinates, ordered = np.ascontiguousarray(surrogates.coordinates[:, probes]), np.sort(values[probes])
    areas = space.cells(max(0, round(np.log2(space.size / _AREAS))))[probes]
    broad = fitted.spacings > np.ptp(coordinates, axis=1).max() * _BROAD

    def departure(values: np.ndarray, order: Any = slice(None)) -> float:
        return np.abs(np.bincount(areas[order], values - values.mean())).sum()

    for boost in _BOOSTS if broad.any() else [1]:
        variances, rng = fitted.variances * np.where(broad, boost, 1), np.random.default_rng(0)
        total = fitted.nugget + variances.sum()
        trial = Covariance(fitted.nugget / total, fitted.spacings, variances / total)
        drawn = [departure(ordered, np.argsort(trial.simulate(coordinates, rng))) for _ in range(_TRIALS)]
        if np.mean(drawn) >= departure(values[probes]):
            break
    return trial
