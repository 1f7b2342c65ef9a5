"""What a measure can ask of the covariates and the regional trend that a search allows for."""

from typing import NamedTuple, Protocol

import numpy as np


class Residuals(NamedTuple):
    """Each point's `fitted` value, and its departure from that over the usual size of such departures."""

    fitted: np.ndarray
    standardised: np.ndarray


class Baseline(Protocol):
    """What is expected at each point. All arrays have one value a point, with NaN where unknown."""

    def residuals(self, values: np.ndarray) -> Residuals:
        """For numbers."""

    def shares(self, holds: np.ndarray, cut_from: Residuals | None = None) -> np.ndarray:
        """The chance of a 1 among 0s and 1s. `cut_from` are the residuals that they were cut from, if any."""

    def counts(self, cases: np.ndarray, population: np.ndarray) -> np.ndarray:
        """The expected number of cases among each point's population."""
