"""Chance data for counts of cases among a population."""

import math
from dataclasses import dataclass

import numpy as np

from ..space.graph import Graph

_CASES = 1  # their place in the sums
_ROUNDS = 5
_MOST_PAIRS = 100_000
_PAIRS_PER_SITE = 3  # in a triangulation; pairs that share a site are not independent
_CLEAR = 2.0  # standard errors: a smaller estimate is mostly noise, and would only cost the test its power
_SMALL = 0.1  # a dispersion up to which the first-order estimate holds


@dataclass(frozen=True, eq=False)
class Redistribution:
    """Each case falls on a location anew, with a chance in proportion to its exposure times its own rate.

    The rates are independent and lognormal, and `dispersion` is the variance of their logarithms.
    """

    sums: np.ndarray
    exposure: int
    dispersion: float = 0.0

    def draw(self, seed: int) -> np.ndarray:
        """The locations' sums."""
        sums, rng = self.sums.copy(), np.random.default_rng(seed)
        peopled = np.flatnonzero(sums[:, self.exposure])  # NumPy gives what rounding leaves over to the last
        chances = sums[peopled, self.exposure]
        if self.dispersion:
            chances *= rng.lognormal(0, math.sqrt(self.dispersion), len(chances))
        sums[peopled, _CASES] = rng.multinomial(round(sums[:, _CASES].sum()), chances / chances.sum())
        return sums


def dispersion(graph: Graph, sums: np.ndarray, exposure: int) -> tuple[float, float]:
    """The variance of the logarithms of the sites' true rates, and its standard error.

    It is estimated from how neighbours split their cases, so a region with a raised rate hardly adds to it.
    A large estimate is corrected by how far off the same estimator is on simulated cases, and
    one that is not clearly above zero counts as zero.
    """
    pairs = np.array(graph.edges())
    pairs = pairs[:, :: pairs.shape[1] // _MOST_PAIRS + 1]
    observed, error = _first_order(sums[:, _CASES][pairs], sums[:, exposure][pairs])
    estimate = observed if observed > _CLEAR * error else 0.0
    for seed in range(_ROUNDS if observed > max(_SMALL, _CLEAR * error) else 0):
        cases = Redistribution(sums, exposure, estimate).draw(seed)[:, _CASES]
        simulated = max(_first_order(cases[pairs], sums[:, exposure][pairs])[0], observed / 2)
        estimate *= (observed / simulated) ** (2 / (2 + seed))
    return estimate, error


def _first_order(cases: np.ndarray, exposures: np.ndarray) -> tuple[float, float]:
    """`dispersion` by the method of moments, from arrays with a column for each pair of sites.

    Of n cases, the site with the share p of the exposure gets a number whose variance is
    n p q (1 + 2 (n - 1) p q × dispersion), where q = 1 - p.
    """
    usable = (exposures > 0).all(axis=0) & (cases.sum(axis=0) > 1)
    if not usable.any():
        return 0.0, math.inf
    cases, exposures = cases[:, usable], exposures[:, usable]
    total, share = cases.sum(axis=0), exposures[0] / exposures.sum(axis=0)
    balance = exposures.prod(axis=0) / exposures.sum(axis=0) ** 2
    excess = (cases[0] - total * share) ** 2 / (total * balance) - 1
    slope, estimate = 2 * (total - 1) * balance, 0.0
    for _ in range(_ROUNDS):
        weights = slope / (1 + slope * estimate) ** 2
        estimate = max(0.0, weights @ excess / (weights @ slope))
    return estimate, math.sqrt(2 * _PAIRS_PER_SITE / (weights @ slope))
