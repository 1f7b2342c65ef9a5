"""Maps with planted regions. Settings are tuned on one set of shapes and seeds, and reported on another."""

import itertools
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import shapely
from shapely import affinity

import regiondisc as rd

SIZES = (500, 2_000, 10_000, 100_000)
CONTRASTS = {"strong": (0.8, 0.1), "medium": (0.6, 0.2), "weak": (0.4, 0.2)}
SAMPLINGS = ("uniform", "clustered")


def _disc(x: float, y: float, radius: float) -> shapely.Geometry:
    return shapely.Point(x, y).buffer(radius, quad_segs=32)


def _stroke(width: float, *lines: Sequence[tuple[float, float]] | np.ndarray) -> shapely.Geometry:
    return shapely.MultiLineString([np.asarray(line) for line in lines]).buffer(width / 2)


def _polar(turns: np.ndarray, radii: np.ndarray) -> np.ndarray:
    return 0.5 + radii[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])


_ALONG = np.linspace(0, 1, 200)
_ROUND = 2 * np.pi * _ALONG

# A map is a list of regions. Where they touch, they are told apart by their patterns.
TUNING = {
    "disc": [_disc(0.6, 0.4, 0.16)],
    "ring": [_disc(0.5, 0.5, 0.32) - _disc(0.5, 0.5, 0.25)],
    "meander": [_stroke(0.08, np.column_stack([0.1 + 0.8 * _ALONG, 0.5 + 0.22 * np.cos(9 * _ALONG)]))],
    "cross": [shapely.box(0.15, 0.45, 0.85, 0.54) | shapely.box(0.45, 0.15, 0.54, 0.85)],
    "three sizes": [_disc(0.3, 0.3, 0.17), _disc(0.75, 0.7, 0.08), _disc(0.25, 0.8, 0.045)],
    "flower": [shapely.Polygon(_polar(_ROUND, 0.19 + 0.08 * np.cos(5 * _ROUND))).buffer(0)],
    "two halves": [shapely.box(0.25, 0.35, 0.5, 0.6), shapely.box(0.5, 0.35, 0.72, 0.6)],
}
REPORTING = {
    "ellipse": [affinity.rotate(affinity.scale(_disc(0.45, 0.55, 0.15), 1.7, 0.7), 35)],
    "wedge": [shapely.Polygon([(0, 0.1), (0.7, 0.35), (0, 0.4)])],
    "crescent": [_disc(0.5, 0.5, 0.3) - _disc(0.6, 0.55, 0.28)],
    "spiral": [_stroke(0.06, _polar(1.4 * _ROUND, 0.1 + 0.28 * _ALONG))],
    "tree": [
        _stroke(
            0.07,
            [(0.5, 0.08), (0.5, 0.45), (0.2, 0.85)],
            [(0.5, 0.45), (0.85, 0.75)],
            [(0.66, 0.59), (0.6, 0.9)],
        )
    ],
    "frame": [shapely.box(0.25, 0.2, 0.8, 0.7) - shapely.box(0.33, 0.28, 0.72, 0.62)],
    "large and small": [
        shapely.box(0.1, 0.55, 0.45, 0.85),
        _stroke(0.05, [(0.6, 0.15), (0.9, 0.5)]),
        _disc(0.25, 0.2, 0.06),
        _disc(0.75, 0.8, 0.04),
    ],
    "core and rim": [
        _disc(0.5, 0.5, 0.13),
        (_disc(0.5, 0.5, 0.25) - _disc(0.5, 0.5, 0.13)) & shapely.box(0, 0, 1, 0.55),
    ],
}


@dataclass(frozen=True)
class Case:
    """One map. `truth` is each point's planted region, or -1; `signal` is what one-variable peers get."""

    shape: str
    size: int
    contrast: str
    sampling: str
    points: gpd.GeoDataFrame
    measure: rd.Measure
    truth: np.ndarray
    signal: np.ndarray


def locations(rng: np.random.Generator, size: int, sampling: str) -> np.ndarray:
    """Points in the unit square. If clustered, seven in ten lie round 25 centres."""
    xy = rng.random((size, 2))
    if sampling == "clustered":
        near = rng.random(size) < 0.7
        centre = rng.integers(25, size=near.sum())
        spread = rng.uniform(0.02, 0.07, 25)[centre, None]
        xy[near] = (rng.random((25, 2))[centre] + spread * rng.normal(size=(near.sum(), 2))) % 1
    return xy


def rolling(rng: np.random.Generator, xy: np.ndarray, reach: float) -> np.ndarray:
    """A Gaussian random field of variance 1, whose correlation falls to 0.6 at a distance of `reach`."""
    return np.cos(xy @ rng.normal(0, 1 / reach, (2, 200)) + rng.uniform(0, 2 * np.pi, 200)).sum(axis=1) / 10


def make(shape: str, size: int, contrast: str, sampling: str, seed: int) -> Case:
    """A hot spot or, where regions touch, a different pair of co-located classes among six in each."""
    regions = (TUNING | REPORTING)[shape]
    rng = np.random.default_rng([seed, zlib.crc32(f"{shape}{size}{contrast}{sampling}".encode())])
    xy, truth = locations(np.random.default_rng([seed, size]), size, sampling), np.full(size, -1)
    for number, region in enumerate(regions):
        truth[shapely.contains_xy(region, *xy.T)] = number

    def raised(where: np.ndarray) -> np.ndarray:
        return rng.random(size) < np.where(where, *CONTRASTS[contrast])

    measure: rd.Measure
    if len(regions) == 2 and regions[0].distance(regions[1]) < 1e-3:
        columns = {name: raised(truth == place // 2) for place, name in enumerate("abcdef")}
        measure, signal = rd.Colocation(list(columns)), sum(columns[name].astype(float) for name in "abcd")
    else:
        columns = {"a": raised(truth >= 0)}
        measure, signal = rd.Hotspot("a", r_cold=0), columns["a"].astype(float)
    points = gpd.GeoDataFrame(columns, geometry=gpd.points_from_xy(*xy.T))
    return Case(shape, size, contrast, sampling, points, measure, truth, np.asarray(signal))


def cases(shapes: Sequence[str], seeds: Sequence[int], sizes: Sequence[int] = SIZES) -> Iterator[Case]:
    """Every combination. Maps of one size, sampling and seed follow each other, and share their locations."""
    for size, sampling, seed, shape, contrast in itertools.product(
        sizes, SAMPLINGS, seeds, shapes, CONTRASTS
    ):
        yield make(shape, size, contrast, sampling, seed)


def f1(found: np.ndarray, truth: np.ndarray) -> float:
    """The harmonic mean of precision and recall, over points."""
    return float(2 * (found & truth).sum() / max(1, found.sum() + truth.sum()))
