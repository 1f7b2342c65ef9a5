"""The covariance of the Gaussian field whose ranks would give a column its geography."""

import math
from functools import cached_property

import numpy as np
from numpy.polynomial import hermite_e, polynomial
from scipy.optimize import nnls
from scipy.special import factorial, ndtr, ndtri
from scipy.stats import rankdata

from ..core.compiled import inlined
from ..core.recent import Recent, fingerprint
from ..space.space import Space
from .fields import Covariance, correlations, flattened

_NEAR_PAIRS, _FAR_PAIRS = 30_000, 90_000
_BINS_PER_OCTAVE = 2
_CLOSE_HOLES = 0.3  # the share of the links between drill holes that are too short to be used
_FEWEST_PAIRS = 10  # in a bin
_AMPLE_PAIRS = 2000  # more in a bin give it no more weight: their locations repeat
_LEAST_SEMIVARIANCE = 0.003  # of the variance: smaller ones weigh no more
_MOST_STEPS = 10_000  # SciPy's own limit is too low for very smooth fields, whose models are much alike
_TRIALS = 3  # surrogates by which a fit is corrected
_SHORT_RANGE = 0.8  # the semivariance up to which it is; beyond that, a few surrogates say too little
_WHITE_NOISE = Covariance(1.0, np.empty(0), np.empty(0))
_LATENT = np.linspace(-6, 6, 1201)
_ORDERS = np.arange(41)
_HERMITE = hermite_e.hermevander(_LATENT, _ORDERS[-1]) / np.sqrt(factorial(_ORDERS))
_DENSITY = np.exp(-(_LATENT**2) / 2) * (_LATENT[1] - _LATENT[0]) / math.sqrt(2 * math.pi)


def normal_scores(values: np.ndarray) -> np.ndarray:
    """The normal quantiles of the values' ranks. Ties share one score, and NaN stays NaN."""
    ranks = rankdata(values, nan_policy="omit")
    return ndtri((ranks - 0.5) / max(1, np.count_nonzero(~np.isnan(values))))


class Variography:
    """Pairs of locations at all distances, from which the variogram of any column is estimated."""

    def __init__(self, space: Space) -> None:
        self.coordinates = np.ascontiguousarray(flattened(space.locations.xyz).T)
        self._graph, self._holes, self._fits = space.graph, space.clusters, Recent(2000)

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Both ends of each pair, the logarithm of its length, and its bin.

        Locations with near numbers lie near each other, so steps of all sizes in number give all distances.
        """
        size, rng = self._graph.nodes, np.random.default_rng(0)
        near = np.array(self._graph.edges())
        near = near[:, :: near.shape[1] // _NEAR_PAIRS + 1]
        first = rng.integers(size, size=min(_FAR_PAIRS, 40 * size))
        second = (first + (size ** rng.random(len(first))).astype(int)) % size
        first, second = np.hstack([near, [first, second]])
        lengths = np.linalg.norm(self.coordinates[:, first] - self.coordinates[:, second], axis=0)
        kept = lengths > 0
        if self._holes is not None and self._holes[-1] + 1 < size:
            # What is a hole's own must count as nugget. So must what only the few closest holes could show.
            between = self._holes[first] != self._holes[second]
            linked = lengths[: near.shape[1]][between[: near.shape[1]]]
            kept = between & (lengths > (np.quantile(linked, _CLOSE_HOLES) if len(linked) else 0))
        first, second, octaves = first[kept], second[kept], np.log2(lengths[kept])
        shortest = np.quantile(octaves, 0.002) if len(octaves) else 0
        return first, second, octaves, (_BINS_PER_OCTAVE * (octaves - shortest)).astype(int).clip(0)

    @cached_property
    def _distances(self) -> np.ndarray:
        """Those between random locations."""
        first, second = np.random.default_rng(0).integers(self._graph.nodes, size=(2, _AMPLE_PAIRS))
        return np.linalg.norm(self.coordinates[:, first] - self.coordinates[:, second], axis=0)

    def covariance(self, scores: np.ndarray) -> Covariance:
        """For the locations' `normal_scores`: a nugget and lattices whose spacings double.

        Their variances are fitted to the variogram by non-negative least squares on the relative errors.
        """
        return self._fits.get(fingerprint(scores), lambda: self._fit(scores))

    def _fit(self, scores: np.ndarray) -> Covariance:
        known = np.flatnonzero(~np.isnan(scores))
        ordered = np.sort(scores[known])
        if not len(known) or ordered[0] == ordered[-1]:
            return _WHITE_NOISE
        first, second, octaves, bins = self._pairs
        if len(known) < len(scores):
            usable = ~np.isnan(scores.take(first) + scores.take(second))
            first, second, octaves, bins = (each[usable] for each in self._pairs)
        full = np.bincount(bins) >= _FEWEST_PAIRS
        if full.sum() < 3:
            return _WHITE_NOISE
        pairs = np.bincount(bins)[full]
        lags = 2 ** (np.bincount(bins, octaves)[full] / pairs)

        def variogram(values: np.ndarray) -> np.ndarray:
            totals = np.zeros(len(full))
            _add_squared_differences(values, first, second, bins, totals)
            return totals[full] / (2 * pairs * ordered.var())

        observed, rng = variogram(scores), np.random.default_rng(0)
        target = _latent_semivariances(observed, ordered)
        covariance, drawn, surrogate = self._nested(lags, pairs, target), [], scores.copy()
        for _ in range(_TRIALS):  # on a map of limited size, surrogates come out rougher than their model
            surrogate[known[np.argsort(covariance.simulate(self.coordinates, rng)[known])]] = ordered
            drawn.append(variogram(surrogate))
        achieved = _latent_semivariances(np.mean(drawn, axis=0), ordered)
        shortfall = np.clip(target / np.maximum(achieved, _LEAST_SEMIVARIANCE**2), 0.25, 1)
        return self._nested(lags, pairs, target * np.where(target < _SHORT_RANGE, shortfall, 1))

    def _nested(self, lags: np.ndarray, pairs: np.ndarray, semivariances: np.ndarray) -> Covariance:
        """The nested model that fits a variogram best."""
        spacings = 2 ** np.arange(np.log2(lags[0]) + 1, np.log2(lags[-1]) + 1)
        models = np.column_stack([np.ones(len(lags)), 1 - correlations(lags, spacings)])
        weights = np.sqrt(np.minimum(pairs, _AMPLE_PAIRS))
        fitted = semivariances
        for _ in range(3):  # errors relative to the estimates themselves would favour those that are too low
            relative = weights / np.maximum(fitted, _LEAST_SEMIVARIANCE)
            variances = nnls(models * relative[:, None], semivariances * relative, maxiter=_MOST_STEPS)[0]
            fitted = models @ variances
        variances[1:] *= 1 - correlations(self._distances, spacings).mean(axis=0)  # what lies within the map
        if not variances.any():
            return _WHITE_NOISE
        variances /= variances.sum()
        return Covariance(variances[0], spacings[variances[1:] > 0], variances[1:][variances[1:] > 0])


@inlined
def _add_squared_differences(
    values: np.ndarray, first: np.ndarray, second: np.ndarray, bins: np.ndarray, totals: np.ndarray
) -> None:
    for pair in range(len(bins)):
        totals[np.uint32(bins[pair])] += (
            values[np.uint32(first[pair])] - values[np.uint32(second[pair])]
        ) ** 2


def _latent_semivariances(observed: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Ties, as in a yes/no class, make the scores rougher than the field behind them. This undoes that.

    If the field has the correlation r, the scores have the sum of a[k] ** 2 * r ** k, where a[k] are the
    Hermite coefficients of the function from field to scores.
    """
    scores = ordered[np.minimum((ndtr(_LATENT) * len(ordered)).astype(int), len(ordered) - 1)]
    scores = scores - _DENSITY @ scores
    shares = ((_DENSITY * scores) @ _HERMITE) ** 2 / (_DENSITY @ scores**2)
    latent = np.linspace(0.01, 1.6, 160)
    semivariances = np.maximum.accumulate(1 - polynomial.polyval(1 - latent, shares))
    return np.maximum(np.interp(observed, [0, *semivariances], [0, *latent]), observed * (observed > 1))
