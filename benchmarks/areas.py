"""Counts in areas of unequal population, beside Kulldorff's circular scan: ``python -m benchmarks.areas``."""

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy import optimize, stats
from scipy.spatial import distance_matrix
from scipy.special import xlogy

import regiondisc as rd
from regiondisc.errors import collect_notices

from .scores import jaccard
from .suite import rolling

AREAS, CASES, DRAWS, POWER = 245, 600, 199, 0.999


def make(counties: gpd.GeoDataFrame, seed: int) -> tuple[gpd.GeoDataFrame, np.ndarray]:
    """The counties round a random one, with cases, and a mask of the bent band where those are more likely.

    Populations are lognormal, with cities and empty country. The risk in the band is such that a test at 5%
    which knew the band would have this `POWER`.
    """
    rng, xy = np.random.default_rng([seed, AREAS]), counties.get_coordinates().to_numpy()
    chosen = np.argsort(np.hypot(*(xy - rng.choice(xy)).T))[:AREAS]
    xy = xy[chosen]
    shares = np.exp(rolling(rng, xy / xy.std(axis=0).mean(), 0.4) + 0.8 * rng.normal(size=AREAS))
    shares /= shares.sum()
    land, truth = shapely.MultiPoint(xy).convex_hull, np.ones(AREAS, bool)
    while shares[truth].sum() > 0.3:
        size = rng.integers(8, 31)
        heading = rng.uniform(0, 2 * np.pi) + rng.choice([-1, 1]) * rng.uniform(1, 3.5) * np.linspace(
            0, 1, 30
        )
        length = np.sqrt(land.area / AREAS) * size / rng.uniform(1, 2)  # one or two counties wide
        path = np.cumsum(np.column_stack([np.cos(heading), np.sin(heading)]), axis=0) * length / 30
        band = shapely.LineString(path - path[15] + rng.choice(xy))
        if land.contains(band):
            truth = stats.rankdata(shapely.distance(band, shapely.points(xy)), "ordinal") <= size
    share = shares[truth].sum()
    critical = stats.binom.isf(0.05, CASES, share)
    raised = optimize.brentq(lambda p: stats.binom.sf(critical, CASES, p) - POWER, share, 1)
    cases = rng.multinomial(CASES, shares * np.where(truth, raised / share, (1 - raised) / (1 - share)))
    return gpd.GeoDataFrame({"cases": cases, "people": shares}, geometry=gpd.points_from_xy(*xy.T)), truth


def circular_scan(xy: np.ndarray, cases: np.ndarray, shares: np.ndarray, seed: int) -> np.ndarray:
    """A mask of the significant circles that do not overlap, each with at most half of the population."""
    order = np.argsort(distance_matrix(xy, xy), axis=1)
    expected = np.minimum(np.cumsum(shares[order], axis=1), 1 - 1e-9) * CASES

    def ratios(counts: np.ndarray) -> np.ndarray:
        found = np.cumsum(counts[order], axis=1)
        ratio = xlogy(found, found / expected) + xlogy(CASES - found, (CASES - found) / (CASES - expected))
        return ratio * ((found > expected) & (expected <= CASES / 2))

    chance = np.sort(
        [ratios(each).max() for each in np.random.default_rng(seed).multinomial(CASES, shares, DRAWS)]
    )
    observed, marked = ratios(cases), np.zeros(len(xy), bool)
    while observed.max() > chance[-round(0.05 * (DRAWS + 1))]:
        centre, last = np.unravel_index(observed.argmax(), observed.shape)
        marked[order[centre, : last + 1]] = True
        observed[np.cumsum(marked[order], axis=1) > 0] = 0
    return marked


def overlaps(seeds: Sequence[int]) -> Iterator[dict[str, Any]]:
    """A row a map, with each scan's Jaccard index by population."""
    counties = rd.sample("counties").to_crs(5070)
    for seed in seeds:
        areas, truth = make(counties, seed)
        shares, measure = areas["people"].to_numpy(), rd.PoissonScan("cases", "people", direction="high")
        found = {
            "ours": rd.discover(areas, measure, permutations=DRAWS).labels >= 0,
            "circles": circular_scan(
                areas.get_coordinates().to_numpy(), areas["cases"].to_numpy(), shares, seed
            ),
        }
        yield {name: jaccard(each, truth, shares) for name, each in found.items()} | {
            f"{name} finds any": each.any() for name, each in found.items()
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", type=int, nargs=2, default=(1000, 1400), help="the first, and one past the last"
    )
    with collect_notices():
        maps = pd.DataFrame(overlaps(range(*parser.parse_args().seeds)))
    print(maps.astype(float).agg(["mean", "sem"]).round(3).to_string())


if __name__ == "__main__":
    main()
