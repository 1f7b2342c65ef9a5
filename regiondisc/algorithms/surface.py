"""The smooth surface whose positive part best explains the locations' evidence.

The surface f is a sum of bell curves, one on each cell of several levels, with standard normal priors on
their heights. A location is inside with probability 1 / (1 + exp(-SHARPNESS * f)). Unlike a penalty on the
length of the edge, this prior does not eat thin arms.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from ..parallel import cores

BELLS = 12  # that reach each place
WIDTH = 1.4  # of a bell, squared, over the mean square distance to the six nearest centres
SHARPNESS = 7.0
DEPTH = 0.8  # the surface's mean below zero: without evidence, a place is outside
FINEST = 2.2  # gives the finest level, which is averaged over its neighbours, the variance of the others
STEPS = 40


def fit(
    xyz: np.ndarray, centres: Sequence[np.ndarray], log_odds: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """The most probable surface at `xyz`, climbing from the region `start`. `centres` go from fine to coarse.

    The coarse levels are drawn on the finest one's centres, so each location costs the same however many
    levels there are.
    """
    spread = _bells(centres[0], xyz, norm=1)
    levels = [FINEST * sparse.eye_array(len(centres[0]), format="csr", dtype=np.float32)]
    levels += [_bells(each, centres[0], norm=2) for each in centres[1:]]
    mix = sparse.hstack(levels, format="csr") / np.float32(np.sqrt(len(levels)))
    gather, unmix, odds = spread.T, mix.T, np.exp(log_odds, dtype=np.float32)

    heights = unmix @ (gather @ (start - start.mean()).astype(np.float32))
    heights *= 0.7 / ((spread @ (mix @ heights)).std() + 1e-9)
    momentum, energy = np.zeros_like(heights), np.zeros_like(heights)
    for step in range(STEPS):  # Adam, with a rate that falls to nothing
        prior_odds = np.exp(np.clip(SHARPNESS * (spread @ (mix @ heights) - DEPTH), -30, 30))
        pull = 1 / (1 + prior_odds) - 1 / (1 + prior_odds * odds)
        slope = SHARPNESS * (unmix @ (gather @ pull)) - heights
        momentum += 0.3 * (slope - momentum)
        energy += (slope**2 - energy) / min(step + 1, 10)
        heights += 0.5 * (1 - step / STEPS) * momentum / np.sqrt(energy + 1)
    return spread @ (mix @ heights) - DEPTH


def _bells(centres: np.ndarray, places: np.ndarray, norm: int) -> sparse.csr_array:
    """A row a place: the weights of its nearest centres, as wide as those are far, and of unit norm."""
    count, workers = min(BELLS, len(centres)), cores() if len(places) > 5000 else 1
    distances, nearest = cKDTree(centres, balanced_tree=False).query(
        places, range(1, count + 1), workers=workers
    )
    squares = (distances / (distances[:, -1:] + 1e-300)).astype(np.float32) ** 2
    weights = np.exp(-squares / (WIDTH * squares[:, :6].mean(axis=1, keepdims=True) + 1e-9))
    weights /= np.linalg.norm(weights, norm, axis=1, keepdims=True)
    starts = np.arange(0, weights.size + 1, count, dtype=np.int32)
    return sparse.csr_array(
        (weights.ravel(), nearest.ravel().astype(np.int32), starts), (len(places), len(centres))
    )
