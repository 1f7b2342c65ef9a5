"""Simulate maps, search them, and save the sketch of each core with the truth.

``python -m training.maps FOLDER [--surveys 4000]``
"""

import argparse
import contextlib
import pickle
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import geopandas as gpd
import numpy as np
import shapely
from scipy.special import expit, logit

import regiondisc as rd
from regiondisc.algorithms.multiscale.edges.raster import Sketch
from regiondisc.algorithms.multiscale.edges.refinement import Edges
from regiondisc.algorithms.multiscale.search import MultiscaleSearch
from regiondisc.core.parallel import InlineExecutor, Progress
from regiondisc.errors import collect_notices
from regiondisc.study import Prepared

from . import shapes
from .shapes import log_uniform

MAPS = 24  # on each survey's locations
SIDES = (56, 56, 56, 56, 96)  # pixels: larger sketches are cropped to one of these
POINTS = 768  # kept of each sketch
Example = tuple[np.ndarray, np.ndarray]


class Planted(NamedTuple):
    """`strength` is 0 in the background and about 1 in a region. It may have no `sharp` edge."""

    strength: np.ndarray
    sharp: bool
    columns: dict[str, np.ndarray]
    measure: rd.Measure


def plant(rng: np.random.Generator, xy: np.ndarray, name: str) -> Planted:
    """Regions with sharp or fading edges, or a smooth field, seen through one of several measures."""
    kind, clear = rng.choice(["sharp", "fading", "field"], p=[0.8, 0.06, 0.14]), rng.random() < 0.3
    if kind == "field":
        reach = log_uniform(rng, 0.04, 0.4)
        strength = shapes.waves(rng, xy, reach) + rng.uniform(0, 0.6) * shapes.waves(rng, xy, reach / 3)
    else:
        strength, uneven = np.zeros(len(xy)), rng.choice([0, 0.25], p=[0.7, 0.3])
        for outline in shapes.outlines(rng):
            if kind == "fading":
                part = shapes.faded(outline, xy, log_uniform(rng, 0.02, 0.12))
            else:
                part = shapely.contains_xy(outline, *xy.T)
            strength = np.maximum(strength, part * rng.lognormal(0, uneven))
    drift = shapes.waves(rng, xy, log_uniform(rng, 0.05, 0.4)) * rng.choice([0, 0.12], p=[0.8, 0.2])
    # The shift, in standard deviations, is drawn so that faint regions are common at every size.
    nats = log_uniform(rng, 250, 8000) if clear else log_uniform(rng, 10 if kind == "sharp" else 80, 250)
    shift = np.clip((2 * nats / max(1, np.sum(strength**2))) ** 0.5, 0.25, 6)
    return Planted(
        strength, kind == "sharp", *_observed(rng, shift * (strength + drift), name, kind == "field")
    )


def _observed(
    rng: np.random.Generator, shift: np.ndarray, name: str, both: bool
) -> tuple[dict[str, np.ndarray], rd.Measure]:
    """Columns that follow the `shift`, and a measure for them, which may look for `both` highs and lows."""
    kind, noise, share = rng.random(), rng.normal(size=len(shift)), log_uniform(rng, 0.04, 0.45)

    def raised(by: np.ndarray) -> np.ndarray:
        return rng.random(len(by)) < expit(logit(share) + by * (0.55 / share**0.5 + 0.8))

    if kind < 0.5:
        return {name: raised(shift)}, rd.Hotspot(name, gamma2=rng.uniform(1.2, 1.7), r_cold=float(both))
    if kind < 0.57:
        return {name: rng.random(len(shift)) < expit(rng.uniform(-2, 0.5) - 3 * shift)}, rd.Hotspot(
            name, r_hot=0
        )
    if kind < 0.6:
        return {name: raised(shift)}, rd.BernoulliScan(name, direction="high")
    if kind < 0.75:
        columns = {
            name + "a": raised(0.75 * shift),
            name + "b": raised(0.75 * shift),
            name: raised(0 * shift),
        }
        return columns, rd.Colocation(list(columns))
    if kind < 0.9:
        return {name: noise + shift}, rd.NormalScan(name, direction="high")
    if kind < 0.94:
        return {name: noise * (1 + 0.9 * np.maximum(shift, 0))}, rd.HighVariance(name)
    follower = (shift * noise + rng.normal(size=len(shift))) / np.hypot(1, shift)
    return {name: noise, name + "b": follower}, rd.Correlation(name, name + "b", sign="positive")


def examples(seed: int) -> Iterator[Example]:
    """The sketches of one survey."""
    rng = np.random.default_rng([seed, 2718])
    least, most = rng.choice([(250, 3000), (3000, 20_000), (20_000, 100_000)], p=[0.77, 0.2, 0.03])
    xy = shapes.places(rng, round(log_uniform(rng, least, most)))
    maps = [plant(rng, xy, f"v{number}") for number in range(MAPS)]
    columns = {name: values for each in maps for name, values in each.columns.items()}
    study = rd.Study(gpd.GeoDataFrame(columns, geometry=gpd.points_from_xy(*xy.T)))
    for planted in maps:
        beta = 1.01 if planted.sharp else rng.choice([1.01, 1.01, 1.2, 1.5])
        with contextlib.suppress(rd.InputError):  # a class that holds nowhere, or everywhere
            yield from _searched(rng, study.prepare(rd.Settings(planted.measure, beta=beta)), planted)


def _searched(rng: np.random.Generator, prepared: Prepared, planted: Planted) -> Iterator[Example]:
    search, space, quiet = cast(MultiscaleSearch, prepared.search), prepared.problem.space, Progress()
    null = prepared.test.null_distribution(search.observed(quiet), 19, 0.1, InlineExecutor(), quiet)
    cores, covered = search.cores(null, null.critical_values(0.1), np.ones(space.size, bool))
    strength, edges = np.bincount(space.location, planted.strength), Edges(prepared.problem)
    for place in sorted({0, int(rng.integers(len(cores)))}) if cores else ():
        if sketch := edges.sketch(cores[place], np.flatnonzero(~covered)):
            shown, (first, second) = strength[sketch.locations], sketch.graph.edges()
            rim = sketch.in_core[first] != sketch.in_core[second]
            if not planted.sharp and rim.any():  # the settings choose the level, by way of the core
                shown -= (shown[first] + shown[second])[rim].mean() / 2
                shown *= np.sign(shown[sketch.in_core].mean())
            yield _cropped(rng, sketch, shown > 0)


def _cropped(rng: np.random.Generator, sketch: Sketch, truth: np.ndarray) -> Example:
    """The image round a random location of the core, and a row a point: its place, clues and truth."""
    image, places = sketch.image(sketch.grid.shares()), sketch.grid.places
    sides = np.minimum(image.shape[:2], rng.choice(SIDES))
    low = np.clip(rng.choice(places[sketch.in_core]).astype(int) - sides // 2, 0, image.shape[:2] - sides)
    places = 2 * (places - low) / (sides - 1) - 1
    kept = rng.permutation(np.flatnonzero((abs(places) <= 1).all(axis=1)))[:POINTS]
    points = np.column_stack([places, sketch.clues(), truth])[kept]
    image = image[low[0] : low[0] + sides[0], low[1] : low[1] + sides[1]]
    return image.astype(np.float16), points.astype(np.float16)


def _save(folder: Path, seed: int) -> None:
    with collect_notices():
        (folder / f"{seed}.pickle").write_bytes(pickle.dumps(list(examples(seed))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--surveys", type=int, default=4000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(_save, options.folder), range(options.surveys)))


if __name__ == "__main__":
    main()
