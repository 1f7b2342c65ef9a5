"""The Westfall-Young test of many searches at once, which controls the family-wise error rate.

Each draw from the null model repeats all the searches, and keeps only its most extreme result.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import rankdata

from .significance import NullDistribution

_ROUNDING = 1e-7
_SPREAD_ERROR = 1.8  # the standard error of the log of a spread, times the root of the number of draws


@dataclass(frozen=True, eq=False)
class FamilyWiseTest:
    """Rewards are standardised within each search, and then ranked within each family of searches.

    Ranks give each family the same share of the false alarms, however many searches it has and however heavy
    their tails.

    Parameters
    ----------
    searches, families
        Each search's null distribution, and the number of its family.
    best
        The largest standardised reward of each family (rows) in each draw (columns).
    between
        The null distribution of those, which breaks ties between the families' ranks.

    References
    ----------
    Westfall and Young (1993). Resampling-based multiple testing. Wiley.
    """

    searches: list[NullDistribution]
    families: np.ndarray
    best: np.ndarray
    between: NullDistribution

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
        best = np.full((len(maxima[0]), len(names), 1), -np.inf)
        for each, null, code in zip(maxima, searches, codes, strict=True):
            strengths = null.strength(each.reshape(len(each), -1), slice(None))
            best[:, code, 0] = np.maximum(best[:, code, 0], strengths.max(axis=1))
        return cls(searches, codes, best[1:, :, 0].T, NullDistribution.of(best[0], best[1:]))

    def p_value(self, search: int, reward: float, stratum: int) -> float:
        """The share of the draws in which any of the searches found a region at least as extreme."""
        strength = self.searches[search].strength(np.array([reward]), stratum)
        family = self.families[search]
        stronger = np.count_nonzero(self.best[family] >= strength - _ROUNDING)
        rarity = self._rarity(stronger, strength - _ROUNDING, family)
        return float(1 + np.count_nonzero(self._rarest >= rarity)) / (1 + len(self._rarest))

    @cached_property
    def _rarest(self) -> np.ndarray:
        """Each draw's largest rarity. The data is left out of the ranking, which is conservative."""
        stronger = rankdata(-self.best, "max", axis=1) - 1
        return self._rarity(stronger, self.best, np.arange(len(self.best))[:, None]).max(axis=0)

    def _rarity(self, stronger: Any, strength: np.ndarray, family: Any) -> np.ndarray:
        """Minus the number of draws that are `stronger`, plus a fraction that breaks ties by strength."""
        return np.arctan(self.between.strength(strength, family)) / np.pi - stronger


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
