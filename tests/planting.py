"""Points with a planted region, whose answer is known."""

import geopandas as gpd
import numpy as np

import regiondisc as rd


def table(xy, crs=None, **columns):
    return gpd.GeoDataFrame(columns, geometry=gpd.points_from_xy(*np.asarray(xy, float).T), crs=crs)


def f1(found, truth):
    return 2 * (found & truth).sum() / max(1, found.sum() + truth.sum())


def disc(xy, centre=(0.35, 0.6), radius=0.15):
    return np.hypot(*(xy - centre).T) < radius


def raised(rng, truth, inside=0.6, outside=0.2):
    return rng.random(len(truth)) < np.where(truth, inside, outside)


def planted(n=2000, seed=0, shape=disc, inside=0.7, outside=0.15):
    """Points in the unit square, and the truth. Classes a and b are raised in it; c and d are noise."""
    rng = np.random.default_rng(seed)
    xy = rng.random((n, 2))
    truth = shape(xy)
    columns = {name: raised(rng, truth & (name in "ab"), inside, outside) for name in "abcd"}
    return table(xy, **columns), truth


def is_contiguous(points, result):
    """Whether each region is connected in the contiguity graph of all the points."""
    space = rd.Study(points).geometry(max_gap=result.settings.max_gap).space
    labels = np.full(space.size, -1)
    labels[space.location] = result.labels
    return space.graph.pieces(labels).max() + 1 == len(result.regions)
