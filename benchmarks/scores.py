"""Scores for regions that count places, or that need no planted truth. Labels are -1 outside all regions."""

import numpy as np
import shapely
from scipy import sparse


def jaccard(one: np.ndarray, other: np.ndarray, weights: np.ndarray | float = 1.0) -> float:
    """The overlap of two masks over their union; 1 if both are empty."""
    union = np.sum(weights * (one | other))
    return float(np.sum(weights * (one & other)) / union) if union else 1.0


def panoptic_quality(found: np.ndarray, truth: np.ndarray) -> float:
    """The sum of the Jaccard indices over 0.5 of found and planted regions, over the mean of their numbers.

    After Kirillov and others (2019), *Panoptic segmentation*.
    """
    shared = sparse.coo_array((np.ones(len(found)), (found + 1, truth + 1))).toarray()
    sizes, planted = shared.sum(axis=1)[1:], shared.sum(axis=0)[1:]
    indices = shared[1:, 1:] / np.maximum(sizes[:, None] + planted - shared[1:, 1:], 1)
    return float(2 * indices[indices > 0.5].sum() / (np.count_nonzero(sizes) + np.count_nonzero(planted)))


def hull_fill(xy: np.ndarray, labels: np.ndarray) -> float:
    """The points in regions over the points under their convex hulls; NaN if there is no region."""
    hulls = [shapely.MultiPoint(xy[labels == each]).convex_hull for each in np.unique(labels[labels >= 0])]
    under = sum(shapely.intersects_xy(hull, *xy.T).sum() for hull in hulls)
    return np.count_nonzero(labels >= 0) / under if under else np.nan
