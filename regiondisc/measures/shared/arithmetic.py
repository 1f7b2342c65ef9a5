"""Small compiled steps that many scores take."""

from collections.abc import Callable

import numpy as np

from ...core.compiled import inlined

ROUNDING = 1e-12  # what equals a threshold on paper does not exceed it


@inlined
def raised(excess: float, exponent: float) -> float:
    """``excess ** exponent``, or 0 unless `excess` is positive. The usual exponents cost next to nothing."""
    if not excess > ROUNDING:
        return 0.0
    return power(excess, exponent)


@inlined
def power(base: float, exponent: float) -> float:
    """``base ** exponent``, or 0 for a base of 0 or less."""
    if not base > 0:
        return 0.0
    if exponent == 1:
        return base
    return base * base if exponent == 2 else base**exponent


def each_resample(kernel: Callable[[np.ndarray], float]) -> Callable[[np.ndarray], np.ndarray]:
    """Turn a compiled function of one region's sums into what a `Figure` takes."""
    return lambda resampled: np.array([kernel(sums) for sums in np.ascontiguousarray(resampled.T)])
