"""Varied regions for a user to judge."""

import itertools
from typing import Any

import geopandas as gpd
import numpy as np

from ..core.parallel import Callback, Progress
from ..errors import collect_notices
from ..measures import Measure
from ..settings import Settings
from ..study import Study
from .numeric_parameters import as_settings, with_values
from .sweep import default_parameters, default_values

MOST_SPECIMENS = 40
_FROM_EACH = 8
_ALIKE = 0.7  # Jaccard index


def specimens(
    points: gpd.GeoDataFrame, settings: Settings | Measure, progress: Callback | None = None
) -> gpd.GeoDataFrame:
    """Small and large, strong and mild regions, found along the sliders. They may overlap, but none repeats.

    Parameters
    ----------
    points
        The table to search.
    settings
        Those to vary, or a measure alone.
    progress
        As in `discover`.

    Returns
    -------
    GeoDataFrame
        A row a region: ``pattern``, ``n_points``, ``sentence``, its ``rows`` in `points`, and its hull.
    """
    settings, study = as_settings(settings).replace(permutations=0), Study(points)
    first, second = default_parameters(settings)
    grid = list(itertools.product(default_values(settings, first, 6), default_values(settings, second, 3)))
    overall = Progress(progress, "Looking for examples")
    found: list[tuple[Any, ...]] = []
    for done, (x, y) in enumerate(grid):

        def report(share: float, _: str, done: int = done) -> None:
            overall((done + share) / len(grid))

        with collect_notices():
            result = study.run(with_values(settings, {first: x, second: y}), report)
        for rank, region in enumerate(result.regions.head(_FROM_EACH).itertuples()):
            rows = np.flatnonzero(result.labels == region.Index)
            if all(_jaccard(rows, each[-2]) < _ALIKE for each in found):
                found.append(
                    (rank, region.pattern, len(rows), result.sentence(region.Index), rows, region.geometry)
                )
    best = [each[1:] for each in sorted(found, key=lambda each: each[0])[:MOST_SPECIMENS]]
    return gpd.GeoDataFrame(
        best, columns=["pattern", "n_points", "sentence", "rows", "geometry"], crs=points.crs
    )


def _jaccard(first: np.ndarray, second: np.ndarray) -> float:
    shared = len(np.intersect1d(first, second, assume_unique=True))
    return shared / (len(first) + len(second) - shared)
