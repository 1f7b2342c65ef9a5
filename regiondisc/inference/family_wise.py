"""The Westfall-Young test of many searches at once, which controls the family-wise error rate.

Each draw from the null model repeats all the searches, and keeps only its most extreme result.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import rankdata

from .significance import NullDistribution
from .tails import SMALLEST_P, TAIL, tail_chance

_ROUNDING = 1e-7
_SPREAD_ERROR = 1.8  # the standard error of the log of a spread, times the root of the number of draws


@dataclass(frozen=True, eq=False)
class FamilyWiseTest:
    """Rewards become strengths within each search, which are then ranked within each family of searches.

    Ranks give each family the same share of the false alarms, however many searches it has and however heavy
    their tails. Equal ranks, and results beyond all the draws, are told apart by each family's fitted tail.

    Parameters
    ----------
    searches, families
        Each search's null distribution, and the number of its family.
    best
        The largest strength of each family (rows) in each draw (columns).

    References
    ----------
    Westfall and Young (1993). Resampling-based multiple testing. Wiley.
    """

    searches: list[NullDistribution]
    families: np.ndarray
    best: np.ndarray

    @classmethod
    def of(cls, maxima: Sequence[np.ndarray], families: Sequence[str]) -> "FamilyWiseTest":
        """Each search's `maxima` are those of the data, followed by those of the same draws."""
        searches = [NullDistribution.of(each[0], each[1:]) for each in maxima]
        alike = defaultdict(list)
        for place, (each, family) in enumerate(zip(maxima, families, strict=True)):
            alike[family, each.shape].append(place)
        for places in alike.values():
            spreads = _shrunk(np.array([searches[place].spread for place in places]), len(maxima[0]))
            for place, spread in zip(places, spreads, strict=True):
                searches[place] = dataclasses.replace(searches[place], spread=spread)
        names, codes = np.unique(families, return_inverse=True)
        best = np.full((len(maxima[0]), len(names)), -np.inf)
        for each, null, code in zip(maxima, searches, codes, strict=True):
            best[:, code] = np.maximum(best[:, code], null.strength(each))
        return cls(searches, codes, best[1:].T)

    def p_value(self, search: int, maxima: np.ndarray) -> float:
        """The share of the draws in which any of the searches found anything as extreme as these maxima.

        If there is none, it is the chance of that by the fitted tail, down to `SMALLEST_P`. A search in which
        chance mostly finds nothing gets no tail: its few rewards do not show how large the next may be.
        """
        strength = float(self.searches[search].strength(maxima)) - _ROUNDING
        own, draws = self.best[self.families[search]], self.best.shape[1]
        chance = tail_chance(own, strength)
        as_rare = np.count_nonzero(self._commonness <= np.count_nonzero(own >= strength) + chance)
        has_tail = not as_rare and self.searches[search].median.any()
        by_tail = max(SMALLEST_P, len(self.best) * chance) if has_tail else 1
        return float(min((1 + as_rare) / (1 + draws), by_tail))

    @cached_property
    def _commonness(self) -> np.ndarray:
        """For each draw, in its rarest family: how many others are as strong, plus its chance by their tail.

        The data is left out of the ranking, which is conservative.
        """
        ranks = rankdata(-self.best, "max", axis=1) - 1.0
        for family, draw in np.argwhere(ranks <= TAIL * ranks.shape[1]):
            ranks[family, draw] += tail_chance(np.delete(self.best[family], draw), self.best[family, draw])
        return ranks.min(axis=0)


def _shrunk(spreads: np.ndarray, draws: int) -> np.ndarray:
    """Pull the spreads of like searches together, as far as sampling error explains their differences.

    Among thousands of estimated spreads some come out far too small. Their standardised rewards would be
    the largest in most draws, and so raise the critical value of every search.
    """
    if len(spreads) < 4:
        return spreads
    logs = np.log(spreads)
    centre, error = logs.mean(axis=0), _SPREAD_ERROR**2 / draws
    return np.exp(centre + (logs - centre) * (1 - error / np.maximum(logs.var(axis=0, ddof=1), error)))
