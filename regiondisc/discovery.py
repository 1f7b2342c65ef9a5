"""The two entry points: search for regions, or score given ones."""

from concurrent.futures import Executor
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from . import columns
from .algorithms import Algorithm
from .core.parallel import Callback
from .errors import InputError, collect_notices, notify
from .measures import Measure
from .ranking import Scored
from .result import Result
from .settings import Settings
from .study import Study, objective


def discover(
    points: gpd.GeoDataFrame,
    measure: Measure,
    *,
    beta: float = 1.01,
    algorithm: str | Algorithm = "multiscale",
    alpha: float = 0.05,
    seed: int = 0,
    permutations: int | None = None,
    min_points: int | None = None,
    max_points: int | None = None,
    max_gap: float | None = None,
    null: str | None = None,
    progress: Callback | None = None,
    executor: Executor | None = None,
) -> Result:
    """Find disjoint, contiguous regions with a large reward, interestingness * points ** beta.

    points
        Points in any CRS. Without one they lie on a plain plane.
    algorithm
        A name or a configured algorithm. The default returns only regions with a p-value of `alpha` or less.
    permutations
        Shuffles behind the p-values: by default 999 on small data and 99 on large. 0 leaves them empty.
    min_points, max_points
        The fewest distinct locations, and the most points, in a region.
    max_gap
        The longest step within a region, in metres (on a plain plane, its own units).
    progress
        Called with the fraction done and the stage. If it returns False, `Cancelled` is raised.
    executor
        Where the shuffles run; by default on a thread for each core. The result is the same anywhere.

    To search one table many times, a `Study` is quicker.
    """
    chosen: Any = algorithm
    settings = Settings(
        measure, chosen, beta, alpha, seed, permutations, min_points, max_points, max_gap, null
    )
    return Study(points).run(settings, progress, executor)


def evaluate(points: gpd.GeoDataFrame, measure: Measure, labels: Any, beta: float = 1.01) -> Result:
    """Score given regions by the measure's plain formula: no size limits, no shuffles, zero rewards kept.

    `labels` has one entry a row, in row order, or names a column. Rows with -1 or a missing label are in
    no region. The result's regions are indexed by their labels.
    """
    settings, study = Settings(measure, beta=beta, permutations=0), Study(points)
    given = columns.column(points, labels) if isinstance(labels, str) else labels
    if np.shape(given) != (len(points),):
        raise InputError(
            f"There are {np.size(given):,} labels for {len(points):,} points. Give one label a point."
        )
    given = pd.Series(given).reset_index(drop=True).convert_dtypes()
    codes, names = pd.factorize(given.mask(given.isin([-1])))
    with collect_notices() as notices:
        tally, used = study.tally(settings.measure)
    for notice in notices:
        notify(notice)
    space, outlines, _ = study.geometry(used)
    scored = Scored(
        points, space, outlines, settings.measure, tally, objective(settings.measure, tally, settings.beta)
    )
    untested = {
        "p_value": np.full(len(names), np.nan),
        "significant": pd.array([None] * len(names), "boolean"),
    }
    labels = np.where(used, codes, -1)
    return Result.ranked(
        scored, settings, labels, np.full(len(labels), -1), untested, notices, {}, pd.Index(names.tolist())
    )
