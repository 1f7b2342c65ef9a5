"""Maps with no regions in them, of the kinds that fool a careless shuffle."""

import geopandas as gpd
import numpy as np

import regiondisc as rd

from .suite import locations

KINDS = ("even", "co-location", "rare class", "uneven sampling", "repeat samples", "gaps in one area")


def noise(kind: str, size: int, seed: int) -> tuple[gpd.GeoDataFrame, rd.Measure]:
    """Points whose classes have nothing to do with where they are, and the measure to search them with."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    xy = locations(rng, size, "clustered" if kind == "uneven sampling" else "uniform")
    shared = rng.normal(size=(size, 1))
    values = (shared + rng.normal(size=(size, 4)) > (2.8 if kind == "rare class" else 0.9)).astype(float)
    if kind == "repeat samples":  # which agree within a site, and are more numerous in the west
        repeats = rng.geometric(np.where(xy[:, 0] < 0.3, 0.1, 0.7))
        xy, values = np.repeat(xy, repeats, axis=0), np.repeat(values, repeats, axis=0)
    if kind == "gaps in one area":
        values[rng.random(size) < np.where(xy[:, 0] < 0.4, 0.7, 0.03), :2] = np.nan
    points = gpd.GeoDataFrame(values, columns=list("abcd"), geometry=gpd.points_from_xy(*xy.T))
    return points, rd.Colocation(list("abcd")) if kind in ("co-location", "gaps in one area") else rd.Hotspot(
        "a"
    )
