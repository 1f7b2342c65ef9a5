"""The numbered chance data sets of a run. A draw depends only on the run's seed and its own number."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from ..space.draws import Draws
from ..space.shuffle import Sampler, Shuffle

BLOCK = 16  # shuffles that are made together
_STACKED_SUMS = 2**21  # other draws are searched together while they hold no more numbers than this


@runtime_checkable
class BlockSampler(Protocol):
    """A `Sampler` that makes several draws in one go. Few long calls leave other threads more room."""

    sums: np.ndarray

    def draws(self, seeds: Sequence[int]) -> Draws:
        """The same as each seed's own draw."""


def seeds(seed: int, count: int) -> list[int]:
    """The seeds of a run's first `count` draws. Asking for more leaves the first ones as they were."""
    return np.random.SeedSequence(seed).generate_state(count, np.uint64).tolist()


def drawn(sampler: Sampler, seed: int, numbers: range) -> Iterator[Draws]:
    """The draws with these numbers, in order, and as many at a time as the sampler can make together."""
    every = seeds(seed, numbers.stop)
    if isinstance(sampler, Shuffle):
        for first in range(numbers.start - numbers.start % BLOCK, numbers.stop, BLOCK):
            end = min(BLOCK, numbers.stop - first)
            yield sampler.shifts(every[first], end).part(max(0, numbers.start - first), end)
    elif isinstance(sampler, BlockSampler):
        size = max(1, min(BLOCK, _STACKED_SUMS // sampler.sums.size))
        for first in range(numbers.start, numbers.stop, size):
            yield sampler.draws(every[first : first + size])
    else:
        yield from _stacked(sampler, every[numbers.start :])


def _stacked(sampler: Sampler, wanted: list[int]) -> Iterator[Draws]:
    block: list[np.ndarray] = []
    for count, seed in enumerate(wanted, 1):
        block.append(sampler.draw(seed))
        if count == len(wanted) or len(block) == BLOCK or (len(block) + 1) * block[0].size > _STACKED_SUMS:
            yield Draws.stacked(block)
            block = []
