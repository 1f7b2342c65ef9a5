"""Chance data in which each class or column keeps its own geography, but knows nothing of the others'."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.compiled import inlined
from ..core.objective import summed_statistics
from ..measures.base import Parts
from ..space.draws import Draws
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

    def moved(self, seeds: Sequence[Any]) -> np.ndarray:
        """A row a surrogate. Gaps stay, and a location with more rows than it gets repeats some."""
        orders, starts = self.surrogates.orders(seeds), np.cumsum(self.counts) - self.counts
        values = np.tile(self.values, (len(seeds), 1))
        _move(orders, self.values[self.rows], self.rows, self.location, starts, self.counts, values)
        return values


@inlined
def _move(
    orders: np.ndarray,
    known: np.ndarray,
    rows: np.ndarray,
    location: np.ndarray,
    starts: np.ndarray,
    counts: np.ndarray,
    values: np.ndarray,
) -> None:
    for draw in range(len(orders)):
        for each in range(len(rows)):
            source, visit = np.uint32(orders[draw, location[each]]), each - starts[location[each]]
            values[draw, rows[each]] = known[starts[source] + (visit % counts[source] if visit else 0)]


@dataclass(frozen=True, eq=False)
class IndependentParts:
    """Draws a surrogate for each part, and makes the measure's statistics from them again."""

    sums: np.ndarray
    location: np.ndarray
    parts: Sequence[_Part]
    statistics: Callable[[list[np.ndarray]], list[np.ndarray]]

    @classmethod
    def of(
        cls, space: Space, sums: np.ndarray, parts: Parts, expected: Sequence[np.ndarray]
    ) -> "IndependentParts":
        """For the locations' `sums` of a tally with these `parts`, and what it has `expected`."""
        each = [_Part.of(space, values, expected) for values in parts.values]
        return cls(sums, space.location, each, parts.statistics)

    def draw(self, seed: int) -> np.ndarray:
        """The locations' sums."""
        return self.draws([seed]).sums(0)

    def draws(self, seeds: Sequence[int]) -> Draws:
        """Several at once, which is quicker."""
        moved = [part.moved([[seed, place] for seed in seeds]) for place, part in enumerate(self.parts)]
        sums = np.repeat(self.sums[:, None], len(seeds), axis=1)
        for draw in range(len(seeds)):
            statistics = self.statistics([values[draw] for values in moved])
            sums[:, draw, : 1 + len(statistics)] = summed_statistics(statistics, self.location, len(sums))
        return Draws.side_by_side(sums)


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
