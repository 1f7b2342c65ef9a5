"""One scale for regions of every measure: how much better "different inside" explains the values than "the
same everywhere". It is a natural log of a likelihood ratio, less Schwarz's penalty for what is fitted."""

from collections.abc import Sequence

import numpy as np
from scipy.special import rel_entr, xlogy

_LEAST_VARIANCE = 0.01  # as a share of the overall one
_MOST_CORRELATION = 0.995


def of_classes(holds: Sequence[np.ndarray], inside: np.ndarray) -> float:
    """For classes, given as 1, 0 or NaN a point. Their combinations are counted, so that two copies of
    one column are no more evidence than one."""
    values, inside = _known(holds, inside)
    cell = (2 ** np.arange(len(values)) @ values).astype(int)
    within, overall = (np.bincount(each, minlength=2 ** len(values)) for each in (cell[inside], cell))
    gain = _fit(within) + _fit(overall - within) - _fit(overall)
    return _penalised(gain, int(np.count_nonzero(overall)) - 1, inside)


def of_adjusted_class(holds: np.ndarray, expected: np.ndarray, inside: np.ndarray) -> float:
    """For one class with an `expected` share at each point: each side's count against its expected count."""
    values, inside = _known([holds, expected], inside)
    sides = np.array([[*values[:, side].sum(axis=1), side.sum()] for side in (inside, ~inside)])
    observed, fitted, sizes = sides.T
    return _penalised(
        np.sum(rel_entr(observed, fitted) + rel_entr(sizes - observed, sizes - fitted)), 1, inside
    )


def of_variance(values: np.ndarray, inside: np.ndarray) -> float:
    """For the spread of normal scores. Each side has its own mean, so a mere shift is no evidence."""
    (values,), inside = _known([values], inside)
    sides = [side for side in (values[inside], values[~inside]) if len(side)]
    sizes = np.array([len(side) for side in sides])
    variances = np.maximum([side.var() for side in sides], _LEAST_VARIANCE * values.var())
    return _penalised(sizes @ np.log(np.average(variances, weights=sizes) / variances) / 2, 1, inside)


def of_correlation(first: np.ndarray, second: np.ndarray, inside: np.ndarray) -> float:
    """For the correlation of two columns of normal scores. Each side has its own means and spreads."""
    values, inside = _known([first, second], inside)
    sides = values[:, inside], values[:, ~inside]
    sizes, own = np.array([side.shape[1] for side in sides]), np.array([_correlation(side) for side in sides])
    common = np.average(own, weights=sizes)
    gain = sizes @ np.log((1 - common * own) / np.sqrt((1 - own**2) * (1 - common**2)))
    return _penalised(gain, 1, inside)


def _known(columns: Sequence[np.ndarray], inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values = np.array(columns, float)
    known = ~np.isnan(values).any(axis=0)
    return values[:, known], inside[known]


def _fit(counts: np.ndarray) -> float:
    return xlogy(counts, counts / max(1, counts.sum())).sum()


def _correlation(pair: np.ndarray) -> float:
    if pair.shape[1] < 3 or not np.ptp(pair, axis=1).all():
        return 0.0
    return np.clip(np.corrcoef(pair)[0, 1], -_MOST_CORRELATION, _MOST_CORRELATION)


def _penalised(gain: float, fitted: int, inside: np.ndarray) -> float:
    return float(gain - fitted / 2 * np.log(max(1, int(inside.sum()))))
