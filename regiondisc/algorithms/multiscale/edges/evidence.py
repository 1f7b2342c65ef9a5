"""How strongly each location, by itself, speaks for belonging to a region. It works for any measure."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ....core.objective import Objective

STRONGEST = 5.0  # nats: no single location, however extreme, decides an edge


class Odds(NamedTuple):
    """`of` turns rows of sums into log-likelihood ratios, inside against outside.

    `usual` is their mean outside, and `contrast` how much higher the mean is inside.
    """

    of: Callable[[np.ndarray], np.ndarray]
    usual: float
    contrast: float


def direction(objective: Objective, side: int, total: np.ndarray) -> np.ndarray:
    """The gradient of interestingness at a region's sums: which statistics it lives on, and how."""
    steps = 1e-5 * (np.abs(total) + 1e-3 * total[0])
    scores = objective.interestingness(np.vstack([total, total + np.diag(steps)]), side)
    return (scores[1:] - scores[0]) / steps


def odds(towards: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> Odds | None:
    """How to tell the rows of sums `inside` from those `outside`, or None if nothing does.

    Each row is reduced to one number along `towards`, and a logistic regression turns that into a ratio. For
    shares, normal means, variances and correlations this is the exact form.
    """

    def reduced(rows: np.ndarray) -> np.ndarray:
        return rows[:, 1:] @ towards[1:] / rows[:, 0]

    inner, outer = reduced(inside), reduced(outside)
    both = np.concatenate([inner, outer])
    centre, spread = both.mean(), both.std()
    if not (len(outer) and spread > 1e-9 * abs(centre) and inner.mean() > outer.mean()):
        return None
    slope, intercept = _logistic((both - centre) / spread, len(inner))

    def ratios(rows: np.ndarray) -> np.ndarray:
        return np.clip(slope * (reduced(rows) - centre) / spread + intercept, -STRONGEST, STRONGEST)

    usual = float(ratios(outside).mean())
    contrast = float(ratios(inside).mean()) - usual
    return Odds(ratios, usual, contrast) if contrast > 0 else None


def _logistic(values: np.ndarray, inside: int) -> tuple[float, float]:
    """Newton's method, with Platt's softened labels so that a perfect split stays finite."""
    outside = len(values) - inside
    labels = np.repeat([(inside + 1) / (inside + 2), 1 / (outside + 2)], [inside, outside])
    design, prior, ridge = (
        np.array([values, np.ones(len(values))]),
        np.log(inside / outside),
        np.array([1, 1e-6]),
    )
    fit = np.array([0, prior])
    for _ in range(15):
        chance = expit(fit @ design)
        curvature = (design * (chance * (1 - chance))) @ design.T + np.diag(ridge)
        step = np.linalg.solve(curvature, design @ (labels - chance) - ridge * fit)
        fit += step / max(1, np.abs(step).max() / 1.5)
        if np.abs(step).max() < 0.01:
            break
    return fit[0], fit[1] - prior
