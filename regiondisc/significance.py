"""p-values that allow for the whole search: every shuffle repeats it, and keeps only its best."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from .nulls import Null, seeds
from .parallel import Progress, run_tasks

_TASKS = 16


@dataclass(frozen=True, eq=False)
class Chance:
    """How strong the best region of a shuffle gets.

    A search has *strata*, such as scales and sides, whose rewards do not compare. A reward's *strength* is
    its distance above its stratum's usual maximum, in units of that maximum's spread. The data counts as one
    more shuffle in all of this, which makes the test exact.
    """

    usual: np.ndarray
    spread: np.ndarray
    best: np.ndarray

    @classmethod
    def of(cls, observed: np.ndarray, shuffled: np.ndarray) -> "Chance":
        """From the largest rewards of the data, shaped (families, strata), and those of each shuffle.

        A stratum in which chance hardly ever finds anything has no spread of its own to go by, so each gets
        at least a share of the widest in its family.
        """
        usual, upper = np.quantile(
            np.concatenate([observed[None], shuffled]), [0.5, 0.9], axis=0, method="lower"
        )
        spread = upper - usual
        spread = np.maximum(spread, np.where(usual > 0, 0.25, 0.5) * spread.max(axis=1, keepdims=True))
        largest = np.maximum(observed, shuffled.max(axis=0)).max(axis=1, keepdims=True)
        spread = np.where(spread > 0, spread, np.where(largest > 0, 0.01 * largest, 1))
        best = ((shuffled - usual) / spread).reshape(len(shuffled), -1).max(axis=1)
        return cls(usual.ravel(), spread.ravel(), np.sort(best))

    def strength(self, rewards: Any, strata: Any) -> np.ndarray:
        """Rewards on the scale that all strata share. `strata` index the flattened maxima."""
        return (rewards - self.usual[strata]) / self.spread[strata]

    def p_values(self, strength: np.ndarray) -> np.ndarray:
        """The share of shuffles, the data counted as one, whose best region is at least as strong."""
        weaker = np.searchsorted(self.best, strength - 1e-9 * (1 + np.abs(strength)))
        return (1 + len(self.best) - weaker) / (1 + len(self.best))

    def tolls(self, alpha: float) -> np.ndarray:
        """For each stratum, the reward that a region must exceed to have a p-value of `alpha` or less."""
        allowed = math.floor(alpha * (1 + len(self.best)) + 1e-9)
        if allowed > len(self.best):
            return np.zeros_like(self.usual)
        bar = self.best[-allowed] if allowed else np.inf
        return np.maximum(self.usual + (bar + 2e-9 * (1 + abs(bar))) * self.spread, 0)


def fewest_shuffles(alpha: float) -> int:
    """How many shuffles it takes for a p-value to be able to reach `alpha`; at least 19."""
    return max(19, math.ceil(1 / alpha - 1e-9) - 1)


class Shuffles:
    """The maxima of one search's shuffles. They are kept, so that asking for more runs only the new ones."""

    def __init__(self, maxima: Callable[[np.ndarray, Progress], np.ndarray], null: Null, seed: int) -> None:
        self._job, self._seed = (maxima, null), seed
        self._done: list[np.ndarray] = []

    def chance(
        self, observed: np.ndarray, count: int, alpha: float, executor: Executor | None, progress: Progress
    ) -> Chance:
        """Run `count` shuffles, or stop at a tenth of them if the data is by then plainly ordinary."""
        early = count // 10
        if early >= 49:
            chance = Chance.of(observed, self._first(early, executor, progress.part(0, 0.1)))
            best = chance.strength(observed.ravel(), slice(None)).max(keepdims=True)
            if chance.p_values(best)[0] > 0.25 + 2 * alpha:
                return chance
            progress = progress.part(0.1, 1)
        return Chance.of(observed, self._first(count, executor, progress))

    def _first(self, count: int, executor: Executor | None, progress: Progress) -> np.ndarray:
        done = self._done
        if len(done) < count:
            wanted = seeds(self._seed, count)[len(done) :]
            size = math.ceil(len(wanted) / _TASKS)
            batches = [wanted[start : start + size] for start in range(0, len(wanted), size)]
            answers = dict(run_tasks(_shuffle_and_search, self._job, batches, executor, progress))
            self._done = done = done + [maxima for batch in sorted(answers) for maxima in answers[batch]]
        return np.array(done[:count])


def _shuffle_and_search(job: tuple[Any, Null], batch: list[int], check: Progress) -> list[np.ndarray]:
    maxima, null = job
    return [maxima(null.draw(seed), check) for seed in batch]
