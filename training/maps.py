"""Simulate maps, search them, and save what the network would read, with the truth.

``python -m training.maps FOLDER [--surveys 3300] [--first 0]``
"""

import argparse
import contextlib
import pickle
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import cast

import geopandas as gpd
import numpy as np
import shapely
from scipy import ndimage

import regiondisc as rd
from regiondisc.algorithms.multiscale.edges.evidence import Evidence
from regiondisc.algorithms.multiscale.edges.groups import Group, grouped
from regiondisc.algorithms.multiscale.edges.raster import Window
from regiondisc.algorithms.multiscale.leads import leads
from regiondisc.algorithms.multiscale.search import MultiscaleSearch
from regiondisc.core.parallel import InlineExecutor, Progress
from regiondisc.errors import collect_notices
from regiondisc.study import Prepared

from . import shapes
from .planting import Planted, plant
from .shapes import Field, log_uniform

MAPS = 24  # on each survey's locations
SIDES = (48, 48, 48, 48, 48, 80)  # pixels: larger windows are cropped to one of these
POINTS = 768  # kept of each window
NEAR = 3  # pixels round a region that count as its ground
_CROSS = ndimage.generate_binary_structure(2, 1)
Example = tuple[np.ndarray, np.ndarray]


def examples(seed: int) -> Iterator[Example]:
    """The windows of one survey."""
    rng = np.random.default_rng([seed, 2718])
    least, most = rng.choice([(250, 3000), (3000, 15_000), (15_000, 100_000)], p=[0.76, 0.22, 0.02])
    xy = shapes.places(rng, round(log_uniform(rng, least, most)))
    maps = [plant(rng, xy, f"v{number}") for number in range(MAPS)]
    columns = {name: values for each in maps for name, values in each.columns.items()}
    study = rd.Study(gpd.GeoDataFrame(columns, geometry=gpd.points_from_xy(*xy.T)))
    for planted in maps:
        beta = 1.01 if planted.field is None else rng.choice([1.01, 1.01, 1.2, 1.5])
        with contextlib.suppress(rd.InputError):  # a class that holds nowhere, or everywhere
            yield from _searched(rng, study.prepare(rd.Settings(planted.measure, beta=beta)), planted)


def _searched(rng: np.random.Generator, prepared: Prepared, planted: Planted) -> Iterator[Example]:
    """The window of one group of the leads that a quick test at a level of 0.1 finds."""
    search, problem, quiet = cast(MultiscaleSearch, prepared.search), prepared.problem, Progress()
    null = prepared.test.null_distribution(search.observed(quiet), 9, 0.1, InlineExecutor(), quiet)
    ordinary = np.ones(problem.space.size, bool)
    found = leads(search.candidates, null, 0.1, ordinary)
    if not found:
        return
    groups = grouped(problem, found)
    group = groups[0 if planted.field is None else rng.integers(min(2, len(groups)))]
    for lead in found:
        ordinary[lead.locations] &= lead.side != group.side
    if evidence := group.evidence(group.gradient, np.flatnonzero(ordinary)):
        field = planted.field and _from_level(planted.field, group, ordinary, evidence)
        yield _cropped(rng, group, group.window(evidence.contrast), evidence, planted.outlines, field)


def _from_level(field: Field, group: Group, ordinary: np.ndarray, evidence: Evidence) -> Field:
    """The field, shifted and signed so that it is positive where the mean evidence is over its level."""
    values, (ratios, weights) = field(group.problem.space.locations.xy), evidence.at(group.problem.sums)
    sign = np.sign(values[group.locations].mean() - values[ordinary].mean())
    excess = ratios - weights * evidence.at_level
    order = np.argsort(-sign * values)
    cut = values[order[np.cumsum(excess[order]).argmax()]]
    return lambda xy: sign * (field(xy) - cut)


def _cropped(
    rng: np.random.Generator,
    group: Group,
    window: Window,
    evidence: Evidence,
    outlines: np.ndarray | None,
    field: Field | None,
) -> Example:
    """The image round a random location of the leads, and a row a point: its place, features and truth.

    The image's last two channels are the truth and the weight of each pixel.
    """
    (image, features), places = window.inputs(evidence), window.grid.places
    image = np.moveaxis(image, 0, -1)
    xy = group.problem.space.locations.xy[window.locations]
    sides = np.minimum(image.shape[:2], rng.choice(SIDES))
    middle = places[np.searchsorted(window.locations, rng.choice(group.locations))]
    low = np.clip(middle.astype(int) - sides // 2, 0, image.shape[:2] - sides)
    some = rng.integers(len(xy), size=20)
    to_map = np.linalg.lstsq(np.column_stack([places[some] - low, np.ones(len(some))]), xy[some])[0]
    pixels = np.indices(tuple(sides)).reshape(2, -1).T @ to_map[:2] + to_map[2]
    places = 2 * (places - low) / (sides - 1) - 1
    kept = rng.permutation(np.flatnonzero((abs(places) <= 1).all(axis=1)))[:POINTS]
    if field is None:
        truth, regions = _numbered(outlines, xy[kept]) > 0, _numbered(outlines, pixels).reshape(sides)
    else:
        truth, regions = field(xy[kept]) > 0, ndimage.label(field(pixels).reshape(sides) > 0)[0]
    on_map = ((pixels >= 0) & (pixels <= 1)).all(axis=1).reshape(sides)
    ground, weight = _ground(regions * on_map)
    image = np.dstack(
        [image[low[0] : low[0] + sides[0], low[1] : low[1] + sides[1]], ground, weight * on_map]
    )
    return image.astype(np.float16), np.column_stack([places[kept], features[kept], truth]).astype(np.float16)


def _numbered(outlines: np.ndarray | None, xy: np.ndarray) -> np.ndarray:
    """The outline that each place is in, from 1, or else 0."""
    assert outlines is not None
    return np.max(
        [number * shapely.contains_xy(each, *xy.T) for number, each in enumerate(outlines, 1)], axis=0
    )


def _ground(regions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pixels in or near just one region, and each pixel's weight: most for those that part two."""
    if not regions.any():
        return np.zeros(regions.shape), np.full(regions.shape, 0.2)
    distance, nearest = ndimage.distance_transform_edt(regions == 0, return_indices=True)
    owner = regions[tuple(nearest)]
    border = ndimage.grey_dilation(owner, footprint=_CROSS) != ndimage.grey_erosion(owner, footprint=_CROSS)
    between = ndimage.distance_transform_edt(~border) <= distance / 2 if border.any() else border
    near = distance <= NEAR
    return near & ~between, np.select([near & between, distance <= 2 * NEAR], [3, 1], 0.2)


def _save(folder: Path, seed: int) -> None:
    with collect_notices():
        (folder / f"{seed}.pickle").write_bytes(pickle.dumps(list(examples(seed))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--surveys", type=int, default=3300)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first survey")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(_save, options.folder), range(options.first, options.first + options.surveys)))


if __name__ == "__main__":
    main()
