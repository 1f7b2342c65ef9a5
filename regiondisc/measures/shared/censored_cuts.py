"""Cuts on numbers of which some are only limits, such as ``<20`` against a cut of 10."""

import numpy as np


def undecided_shares(values: np.ndarray, limits: np.ndarray, holds: np.ndarray) -> np.ndarray:
    """`holds`, with an estimate from 0 to 1 for each of the upper `limits` that leave the class undecided.

    To drop those rows would keep only the high values of a batch with a high limit, and so make a hot spot
    of it. Instead each takes the class's share among the values that are known to lie under its limit.
    Limits are taken in rising order, as in the Kaplan-Meier estimator for left-censored data.

    >>> values, limits = np.array([2, 4, 6, 15, 30, 20]), np.arange(6) == 5
    >>> undecided_shares(values, limits, np.array([0, 0, 0, 1, 1, np.nan])).tolist()
    [0.0, 0.0, 0.0, 1.0, 1.0, 0.25]
    """
    undecided, decided = limits & np.isnan(holds), ~np.isnan(holds)
    levels, level = np.unique(values[undecided], return_inverse=True)
    if not len(levels):
        return holds
    band = np.searchsorted(levels, values[decided], "right")
    in_band, true_in_band = (np.bincount(band, each, len(levels)) for each in (None, holds[decided]))
    shares, known, true = np.full(len(levels), np.nan), 0.0, 0.0
    for place, censored in enumerate(np.bincount(level)):
        known, true = known + in_band[place], true + true_in_band[place]
        if known:
            shares[place] = true / known
            known, true = known + censored, true + censored * shares[place]
    estimated = holds.copy()
    estimated[undecided] = shares[level]
    return estimated
