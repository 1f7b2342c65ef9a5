"""Each location's own evidence for belonging to a region, as a log-likelihood ratio. It suits any measure."""

from typing import Any, NamedTuple

import numpy as np

from ....core.objective import POINTS, Objective

STRONGEST = 6.0  # nats: no single location, however extreme, decides an edge
LEVELS = (0.2, 0.9)  # the lowest and the highest `Evidence.level`


def marginal_reward(objective: Objective, side: int, total: np.ndarray) -> np.ndarray:
    """The gradient of the reward at a region's sums, up to a positive factor.

    Its product with a location's sums is positive if adding that location would raise the reward.
    A pattern of several members is scored by their geometric mean here, so that each one's threshold is the
    edge, as it is for a single class.
    """
    score, gradient = _score_and_gradient(objective, side, total)
    members, sizing = len(_depended_on(objective, gradient)) or 1, objective.sizing
    gradient[sizing.weight] += members * sizing.beta * score / total[sizing.weight]
    return gradient


def pattern(objective: Objective, side: int, total: np.ndarray) -> list[int]:
    """Those of the objective's `members` on which a region's score depends."""
    if not objective.members:
        return []
    return _depended_on(objective, _score_and_gradient(objective, side, total)[1])


def _depended_on(objective: Objective, gradient: np.ndarray) -> list[int]:
    return [place for place in objective.members if gradient[place]]


def _score_and_gradient(objective: Objective, side: int, total: np.ndarray) -> tuple[float, np.ndarray]:
    steps = 1e-5 * (np.abs(total) + 1e-3 * total[objective.exposure])
    scores = objective.interestingness(np.vstack([total, total + np.diag(steps)]), side)
    return scores[0], (scores[1:] - scores[0]) / steps


class Evidence(NamedTuple):
    """A linear discriminant between some leads and the background.

    coefficients, exposure
        Their products with a location's mean statistics are its log-likelihood ratio and its weight. Repeat
        samples thus count as one, and a large population for more than a small one.
    background, contrast
        The mean ratio in the background, and how much higher it is in the leads, for a weight of 1.
    level
        Where the marginal reward is zero, from 0 at the background's mean to 1 at the leads'. Where values
        change gradually, this is where the edge belongs. It is how th, η and β move an edge.
    """

    coefficients: np.ndarray
    exposure: np.ndarray
    background: float
    contrast: float
    level: float

    @classmethod
    def of(
        cls, gradient: np.ndarray, exposure: int, inside: np.ndarray, outside: np.ndarray
    ) -> "Evidence | None":
        """Tell rows of sums `inside` from those `outside`, along a `gradient`. None if they are alike."""
        if not (inside[:, exposure].any() and outside[:, exposure].any()):
            return None
        inside, outside = _per_point(inside), _per_point(outside)
        weight = np.eye(len(gradient))[exposure] / inside[:, exposure].mean()
        means, variances = np.array(
            [_moments(rows @ gradient, rows @ weight) for rows in (inside, outside)]
        ).T
        gap = means[0] - means[1]
        if not gap > 1e-9 * abs(means[0]):
            return None
        # The slope is exact for normal means and variances. The floor keeps a pure lead from being certain.
        spreads = np.sqrt(variances + 0.05 * (variances.sum() + 0.1 * gap**2))
        even = means @ spreads[::-1] / spreads.sum()
        coefficients = gap / spreads.prod() * (gradient - even * weight)
        high, low = (_ratios(rows, coefficients).sum() / (rows @ weight).sum() for rows in (inside, outside))
        return (
            cls(coefficients, weight, low, high - low, np.clip(-means[1] / gap, *LEVELS))
            if high > low
            else None
        )

    @property
    def at_level(self) -> float:
        """The mean ratio at the `level`, for a weight of 1."""
        return self.background + self.level * self.contrast

    def at(self, sums: np.ndarray, blank: Any = False) -> tuple[np.ndarray, np.ndarray]:
        """The log-likelihood ratios and weights of rows of sums. Those marked `blank` count as background."""
        rows = _per_point(sums)
        weights = rows @ self.exposure
        return np.where(blank, weights * self.background, _ratios(rows, self.coefficients)), weights


def _per_point(sums: np.ndarray) -> np.ndarray:
    points = sums[:, POINTS]
    return sums if (points == 1).all() else sums / points[:, None]


def _ratios(rows: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    return np.clip(rows @ coefficients, -STRONGEST, STRONGEST)


def _moments(values: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The mean and variance for a weight of 1, where both are in proportion to the weight."""
    mean = values.sum() / weights.sum()
    return mean, np.sum((values - mean * weights) ** 2) / weights.sum()
