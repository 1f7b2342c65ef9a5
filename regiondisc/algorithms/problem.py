"""What an algorithm is given: locations with additive statistics, and the reward of any sum of them."""

from dataclasses import dataclass

import numpy as np

from ..core.objective import Objective
from ..inference.nulls import NullModel
from ..space.space import Space


@dataclass(frozen=True, eq=False)
class Problem:
    """One search.

    sums
        The statistics, with a row a location.
    plain_objective
        The `objective` as the user gave it, without the safeguards that a search adds.
    least
        The fewest points that the measure can score.
    min_points
        Regions of fewer locations are neither returned nor counted in chance data.
    sampling
        Whether ordinary regions are wanted, so that there is nothing to test.
    """

    space: Space
    sums: np.ndarray
    objective: Objective
    plain_objective: Objective
    null_model: NullModel
    least: int
    min_points: int
    sampling: bool
    seed: int

    def total(self, locations: np.ndarray) -> np.ndarray:
        """The sums of a set of locations."""
        return self.sums.take(locations, axis=0).sum(axis=0)

    def interestingness(self, locations: np.ndarray, side: int) -> float:
        """The score of a set of locations on one side of the measure."""
        return float(self.objective.interestingness(self.total(locations)[None], side)[0])

    def reward(self, locations: np.ndarray, side: int) -> float:
        """The reward of a set of locations on one side of the measure."""
        return float(self.objective.rewards(self.total(locations)[None], side)[0])
