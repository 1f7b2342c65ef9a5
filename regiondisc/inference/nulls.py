"""Null models: what the data would look like if there were nothing to find."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..measures.base import Measure, Tally
from ..space.shuffle import Sampler, Shuffle
from ..space.space import Space


class NullModel:
    """A hypothesis of chance. Settings choose it by its `key`, and each measure lists those that suit it."""

    key: ClassVar[str]
    # For the methods text. It completes "The search was repeated on 99 random data sets, in which ...".
    description: ClassVar[str]

    def sampler(self, measure: Measure, tally: Tally, space: Space, sums: np.ndarray) -> Sampler:
        """The source of chance data like the locations' `sums` of the measure's `tally`."""
        raise NotImplementedError

    def of_residuals(self, space: Space, residuals: np.ndarray) -> Sampler:
        """The source of chance data for a second test, of what is left once some regions are taken out."""
        return Shuffle.of(space, residuals, ())


class Permutation(NullModel):
    """Any arrangement of the values among the locations is as likely as the real one."""

    key = "shuffle"
    description = "the locations stay in place and the values are redistributed among them"

    def sampler(self, measure: Measure, tally: Tally, space: Space, sums: np.ndarray) -> Sampler:
        return measure.null(tally, space, Shuffle.of(space, sums, tally.columns))


class Multinomial(NullModel):
    """Each case falls on a location independently, with a chance in proportion to its exposure."""

    key = "multinomial"
    description = "the cases are redistributed among the locations in proportion to their population"

    def sampler(self, measure: Measure, tally: Tally, space: Space, sums: np.ndarray) -> Sampler:
        return _Redistribution(sums, tally.exposure)


@dataclass(frozen=True, eq=False)
class _Redistribution:
    """Draws the first statistic, a count of cases, anew."""

    sums: np.ndarray
    exposure: int

    def draw(self, seed: int) -> np.ndarray:
        sums, shares = self.sums.copy(), self.sums[:, self.exposure]
        peopled = np.flatnonzero(shares)  # NumPy gives what rounding leaves over to the last place
        cases, chances = round(sums[:, 1].sum()), shares[peopled] / shares.sum()
        sums[peopled, 1] = np.random.default_rng(seed).multinomial(cases, chances)
        return sums


NULL_MODELS: dict[str, NullModel] = {model.key: model for model in (Permutation(), Multinomial())}
