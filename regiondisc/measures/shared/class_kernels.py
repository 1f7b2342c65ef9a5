"""How the params of a measure on classes start, and the compiled functions that read them.

First come the number of classes and the least support. Then each class has three entries: its prior, and the
places in the sums of its known values and of its exposure. The measure's own params follow. The exposure is
the expected count over the prior, which without adjustment is simply the number of known values.
"""

from collections.abc import Sequence

import numpy as np

from ...core.compiled import inlined

CLASSES, SUPPORT = 0, 1
_PRIOR, _KNOWN, _EXPOSURE = 2, 3, 4  # of the first class
_PER_CLASS = 3


def layout(priors: Sequence[float], support: int = 0, places: np.ndarray | None = None) -> list[float]:
    """The start of the params. `places` has a row a class: those of its known values and exposure."""
    places = np.zeros((len(priors), 2)) if places is None else places
    return [len(priors), support, *np.column_stack([priors, places]).ravel()]


@inlined
def class_count(params: np.ndarray) -> int:
    """The number of classes."""
    return int(params[CLASSES])


@inlined
def own_params(params: np.ndarray) -> int:
    """Where a measure's own params start."""
    return _PRIOR + _PER_CLASS * class_count(params)


@inlined
def prior_of(params: np.ndarray, each: int) -> float:
    """A class's share in the whole table."""
    # Unsigned indices spare the check for negative ones, here and below.
    return params[np.uintp(_PRIOR + _PER_CLASS * each)]


@inlined
def exposure_of(sums: np.ndarray, params: np.ndarray, each: int) -> float:
    """A region's expected count of a class, over the class's prior."""
    return sums[np.uint32(params[np.uintp(_EXPOSURE + _PER_CLASS * each)])]


@inlined
def multiplier(sums: np.ndarray, params: np.ndarray, each: int) -> float:
    """λ of one class. NaN if it has no known values here or, under a support rule, under half of them."""
    known = sums[np.uint32(params[np.uintp(_KNOWN + _PER_CLASS * each)])]
    ratio = sums[np.uintp(1 + each)] / (exposure_of(sums, params, each) * prior_of(params, each))
    return ratio if (known > 0) & ((params[SUPPORT] == 0) | (2 * known >= sums[0])) else np.nan


@inlined
def supported_multiplier(sums: np.ndarray, params: np.ndarray, each: int) -> float:
    """λ of a class that is to count as raised: NaN also if too few points hold it."""
    ratio = multiplier(sums, params, each)
    return ratio if sums[np.uintp(1 + each)] >= params[SUPPORT] else np.nan


@inlined
def missed_multiplier(sums: np.ndarray, params: np.ndarray, each: int) -> float:
    """λ of a class that is to count as rare: NaN also if chance would give it too few points."""
    expected = exposure_of(sums, params, each) * prior_of(params, each)
    return multiplier(sums, params, each) if expected >= params[SUPPORT] else np.nan
