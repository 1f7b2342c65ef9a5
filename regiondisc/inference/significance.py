"""p-values that allow for the whole search: each chance data set is searched, and keeps only its best.

This is the maximum-statistic test of Westfall and Young (1993), *Resampling-based multiple testing*.
"""

import itertools
import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.parallel import Progress, run_tasks
from ..space.draws import Draws
from ..space.shuffle import Sampler
from .chance import BLOCK, drawn
from .tails import SMALLEST_P, tail_chance

_TASKS = 16
_UPPER_QUANTILE = 0.9  # a stratum's spread runs from its median to this
# A stratum in which chance hardly finds anything has no spread to go by. Its spread is at least this share of
# the widest on its side, and the larger share if its median is 0.
_LEAST_SPREAD, _LEAST_SPREAD_IF_EMPTY = 0.25, 0.5
_SPREAD_IF_NONE = 0.01  # of the largest reward, on a side where no stratum has any spread
_NOTHING = -1e9  # the score of no reward at all
_TIE = 1e-9  # values that differ by less, relatively, count as equal
_FEWEST_DRAWS = 19  # with which a p-value can reach 0.05
# The draws stop at this share of their number, if that makes at least so many, and the data's p-value is then
# over twice alpha by this margin.
_EARLY_SHARE, _FEWEST_EARLY, _EARLY_MARGIN = 0.1, 49, 0.25


@dataclass(frozen=True, eq=False)
class NullDistribution:
    """How strong the best region of a chance data set gets.

    A search's *maxima* are its largest rewards in each *stratum*: by side of the measure, kind of candidate
    and scale. Rewards of different strata do not compare, so each becomes a *score*: its distance above the
    `median` of its stratum's maxima, in units of their `spread`. `strengths` are those of the chance data
    sets, in rising order. The real data counts as one more draw in the medians and spreads, which makes the
    test exact.
    """

    median: np.ndarray
    spread: np.ndarray
    strengths: np.ndarray

    @classmethod
    def of(cls, observed: np.ndarray, chance: np.ndarray) -> "NullDistribution":
        """From the maxima of the data, shaped (sides, kinds, scales), and those of each chance data set."""
        every = np.concatenate([observed[None], chance])
        median, upper = np.quantile(every, [0.5, _UPPER_QUANTILE], axis=0, method="lower")
        spread = upper - median
        least = np.where(
            median > 0,
            _LEAST_SPREAD * spread.max(axis=2, keepdims=True),
            _LEAST_SPREAD_IF_EMPTY * spread.max(axis=(1, 2), keepdims=True),
        )
        spread, largest = np.maximum(spread, least), every.max(axis=(0, 2, 3))[:, None, None]
        spread = np.where(spread > 0, spread, np.where(largest > 0, _SPREAD_IF_NONE * largest, 1))
        return cls(median, spread, np.sort(cls(median, spread, np.empty(0)).strength(chance)))

    @property
    def draws(self) -> int:
        """The number of chance data sets."""
        return len(self.strengths)

    def scores(self, maxima: np.ndarray) -> np.ndarray:
        """Maxima on the scale that all strata share. A stratum with no reward has the lowest possible."""
        return np.where(maxima > 0, (maxima - self.median) / self.spread, _NOTHING)

    def strength(self, maxima: np.ndarray) -> np.ndarray:
        """The root of the sum of the squares of the positive scores, on the side where that is largest.

        A real region shows at several scales, so this finds more than the best score alone would. Where no
        score is positive, it is the best score.
        """
        scores = self.scores(maxima)
        together = np.sqrt(np.square(scores.clip(0)).sum(axis=(-2, -1))).max(axis=-1)
        return together + scores.max(axis=(-3, -2, -1)).clip(None, 0)

    def p_values(self, maxima: np.ndarray) -> np.ndarray:
        """The share of the draws, the data counted as one, that are at least as strong as some maxima."""
        strength = self.strength(maxima)
        weaker = np.searchsorted(self.strengths, strength - _TIE * (1 + np.abs(strength)))
        return (1 + self.draws - weaker) / (1 + self.draws)

    def extrapolated_p_values(self, maxima: np.ndarray) -> np.ndarray:
        """The `p_values` of several maxima, but for those beyond all the draws, by a fitted tail.

        Where chance mostly finds nothing there is no tail: its few rewards do not show how large the next
        may be.
        """
        p_values = self.p_values(maxima)
        if not self.median.any():
            return p_values
        by_tail = [max(SMALLEST_P, tail_chance(self.strengths, each)) for each in self.strength(maxima)]
        rounded_up = np.ceil(np.array(by_tail) * 10_000 - _TIE) / 10_000
        return np.where(p_values * (1 + self.draws) < 1.5, np.minimum(p_values, rounded_up), p_values)

    def critical_strength(self, alpha: float) -> float:
        """The strength that a region must exceed to have a p-value of `alpha` or less."""
        allowed = math.floor(alpha * (1 + self.draws) + _TIE)
        if allowed > self.draws:
            return -np.inf
        strength = self.strengths[-allowed] if allowed else np.inf
        return strength + 2 * _TIE * (1 + abs(strength))


def fewest_shuffles(alpha: float) -> int:
    """How many chance data sets it takes for a p-value to be able to reach `alpha`; at least 19."""
    return max(_FEWEST_DRAWS, math.ceil(1 / alpha - _TIE) - 1)


class MonteCarloTest:
    """Runs one search on chance data. The maxima are kept, so that asking for more runs only the new ones."""

    def __init__(self, maxima: Callable[[Draws, Progress], np.ndarray], sampler: Sampler, seed: int) -> None:
        self._job = maxima, sampler, seed
        self._done: list[np.ndarray] = []

    def null_distribution(
        self, observed: np.ndarray, count: int, alpha: float, executor: Executor | None, progress: Progress
    ) -> NullDistribution:
        """Make `count` draws, or stop early if the data is plainly ordinary."""
        early = int(count * _EARLY_SHARE)
        if early >= _FEWEST_EARLY:
            null = NullDistribution.of(observed, self._first(early, executor, progress.part(0, _EARLY_SHARE)))
            if null.p_values(observed) > _EARLY_MARGIN + 2 * alpha:
                return null
            progress = progress.part(_EARLY_SHARE, 1)
        return NullDistribution.of(observed, self._first(count, executor, progress))

    def _first(self, count: int, executor: Executor | None, progress: Progress) -> np.ndarray:
        done = self._done
        if len(done) < count:
            size = math.ceil((count - len(done)) / _TASKS)
            size = math.ceil(size / BLOCK) * BLOCK if size > BLOCK / 4 else BLOCK // 4
            cuts = [len(done), *range(len(done) - len(done) % size + size, count, size), count]
            batches = [range(first, end) for first, end in itertools.pairwise(cuts)]
            answers = dict(run_tasks(_draw_and_search, self._job, batches, executor, progress))
            self._done = done = done + [maxima for batch in sorted(answers) for maxima in answers[batch]]
        return np.array(done[:count])


def _draw_and_search(job: tuple[Any, Sampler, int], batch: range, check: Progress) -> np.ndarray:
    maxima, sampler, seed = job
    return np.concatenate([maxima(draws, check) for draws in drawn(sampler, seed, batch)])
