"""Statistics with gaps need counts of their known values. Those that share their gaps share one count."""

from collections.abc import Sequence

import numpy as np


def known_counts(statistics: Sequence[np.ndarray], first: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """Where in the sums each statistic's count of known values is, and the extra statistics this takes.

    The extra ones follow from ``sums[first]`` on. A statistic with no gaps of its own uses ``sums[0]``.
    """
    gaps = [np.packbits(np.isnan(values)) for values in statistics]
    places, extra = {np.bitwise_and.reduce(gaps).tobytes(): 0}, list[np.ndarray]()
    for gap, values in zip(gaps, statistics, strict=True):
        if gap.tobytes() not in places:
            places[gap.tobytes()] = first + len(extra)
            extra.append(np.where(np.isnan(values), np.float32("nan"), np.float32(1)))
    return np.array([places[gap.tobytes()] for gap in gaps]), extra
