"""p-values beyond the strongest chance data set, from a tail that is fitted to the strongest few.

References
----------
Hill (1975). A simple general approach to inference about the tail of a distribution. Ann. Statist. 3.
"""

import math

import numpy as np

SMALLEST_P = 0.001  # to which a fitted tail is trusted
TAIL = 0.2  # the share of the draws that it is fitted to
# The least mean excess of the tail's logarithms. Where rewards take few values, many draws tie, and the next
# value up would otherwise look impossible.
_LEAST_EXCESS = 0.15


def tail_chance(strengths: np.ndarray, strength: float) -> float:
    """The chance that one more draw reaches a strength, if the highest of these fall off as a power.

    The power is Hill's estimate, and the formula allows for its error. Lighter tails make it conservative.
    """
    count = math.ceil(TAIL * len(strengths))
    logs = np.log1p(np.sort(strengths)[-count - 1 :].clip(0))
    excess = max((logs - logs[0]).sum(), _LEAST_EXCESS * count)
    beyond = max(0.0, math.log1p(max(0.0, strength)) - logs[0])
    return (count + 1) / (len(strengths) + 1) * (1 + beyond / excess) ** -count
