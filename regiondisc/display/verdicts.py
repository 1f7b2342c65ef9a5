"""Whether a region's classes lie together by more than coincidence, in the words of every map and report."""

import numpy as np

from ..ranking import Ranking
from .numbering import numbers_in_words, region_numbers

COINCIDENCE = "overlap may be coincidence"
TOGETHER = "together beyond coincidence"
_MOST_LISTED = 12


def overlap_verdicts(result: Ranking) -> np.ndarray:
    """For each region, `TOGETHER` or `COINCIDENCE` by its ``p_together``, or "" if it has none."""
    p = result.regions.reindex(columns=["p_together"])["p_together"].to_numpy(float, na_value=np.nan)
    return np.select([p <= result.settings.alpha, p > result.settings.alpha], [TOGETHER, COINCIDENCE], "")


def overlap_legend(result: Ranking) -> list[str]:
    """A line for each verdict that some region has, such as "Overlap may be coincidence: 2, 4"."""
    numbers, verdicts = region_numbers(result), overlap_verdicts(result)
    return [
        f"{verdict.capitalize()}: {numbers_in_words(list(numbers[verdicts == verdict]), _MOST_LISTED)}"
        for verdict in (TOGETHER, COINCIDENCE)
        if (verdicts == verdict).any()
    ]
