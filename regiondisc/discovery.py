"""The two entry points: search for regions, or score given ones."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from . import columns
from .algorithms import Algorithm
from .core.parallel import Callback
from .errors import InputError, collect_notices, notify
from .inference.scored import Scored
from .measures import Measure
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
    adjust_for: Sequence[str] = (),
    background: float | None = None,
    test_together: bool = True,
    time: str | None = None,
    time_step: str | None = None,
    time_scale: float | None = None,
    depth: str | None = None,
    vertical_scale: float | None = None,
    depth_direction: str | None = None,
    progress: Callback | None = None,
    executor: Executor | None = None,
) -> Result:
    """Find disjoint, contiguous regions with a large reward, interestingness * points ** beta.

    Parameters
    ----------
    points
        Points in any CRS. Without one they lie on a plain plane.
    measure
        What is interesting, such as ``Hotspot(above("As", 50))``.
    beta
        The weight of size, at least 1. A larger one gives fewer, larger regions.
    algorithm
        A name or a configured algorithm. The default returns only regions with a p-value of `alpha` or less.
    alpha
        The significance level: how often data with nothing to find may give a region.
    seed
        Fixes the chance data, and with it the result.
    permutations
        How many chance data sets: by default 999, or on larger data fewer, with a fitted tail for p-values
        down to 0.001. 0 gives none.
    min_points, max_points
        The fewest distinct locations, and the most points, in a region.
    max_gap
        The longest step within a region, in metres (on a plain plane, its own units).
    null
        The null model, one of the measure's ``null_models``; by default the first.
    adjust_for
        Columns to allow for. Regions must stand out from what these lead one to expect.
    background
        The width of a regional trend to allow for, in the unit of `max_gap`.
    test_together
        Whether a measure of several classes or columns also fills in ``p_together``.
    time
        A column of dates, or of numbers such as years. Regions gain a ``start`` and an ``end``.
    time_step
        The periods into which dates are grouped: "hour", "day", "week", "month", "quarter" or "year".
    time_scale
        The distance that counts as one day, or as one unit of such a number; by default from the spacing.
    depth
        A column of depths or elevations. Regions gain a ``top`` and a ``bottom``, in that column's units.
    vertical_scale
        The distance sideways that counts as one unit of depth; by default from the spacing.
    depth_direction
        Whether that column's numbers rise "down" or "up"; by default told from its name and values.
    progress
        Called with the fraction done and the stage. If it returns False, `Cancelled` is raised.
    executor
        Where chance data is searched; by default on a thread for each core. It does not change the result.

    Returns
    -------
    Result
        The regions, best first, with their p-values and explanations.

    See Also
    --------
    Study : quicker for many searches of one table.

    References
    ----------
    Eick, Vaezian, Jiang and Wang (2006). Discovery of interesting regions in spatial data sets using
    supervised clustering. *PKDD 2006*.

    Westfall and Young (1993). *Resampling-based multiple testing*. Wiley.
    """
    chosen: Any = algorithm
    search = beta, alpha, seed, permutations, min_points, max_points, max_gap
    axes = time, time_step, time_scale, depth, vertical_scale, depth_direction
    settings = Settings(measure, chosen, *search, null, adjust_for, background, test_together, *axes)
    return Study(points).run(settings, progress, executor)


def evaluate(
    points: gpd.GeoDataFrame,
    measure: Measure,
    labels: Any,
    beta: float = 1.01,
    *,
    adjust_for: Sequence[str] = (),
    background: float | None = None,
    time: str | None = None,
    time_step: str | None = None,
    depth: str | None = None,
    depth_direction: str | None = None,
) -> Result:
    """Score given regions by the measure's plain formula: no size limits, no shuffles, zero rewards kept.

    Parameters
    ----------
    points, measure, beta, adjust_for, background, time, time_step, depth, depth_direction
        As in `discover`.
    labels
        One entry a row, in row order, or a column's name. Rows with -1 or a missing label are in no region.

    Returns
    -------
    Result
        Its regions are indexed by their labels, and have no p-values or intervals.
    """
    settings = Settings(measure, beta=beta, permutations=0, adjust_for=adjust_for, background=background)
    settings = settings.replace(time=time, time_step=time_step, depth=depth, depth_direction=depth_direction)
    study = Study(points)
    given = columns.column(points, labels) if isinstance(labels, str) else labels
    if np.shape(given) != (len(points),):
        raise InputError(
            f"There are {np.size(given):,} labels for {len(points):,} points. Give one label a point."
        )
    given = pd.Series(given).reset_index(drop=True).convert_dtypes()
    codes, names = pd.factorize(given.mask(given.isin([-1])))
    with collect_notices() as notices:
        tally, geometry = study.applied(settings, settings.measure)
    for notice in notices:
        notify(notice)
    scored = Scored(
        points, geometry, settings.measure, tally, objective(settings.measure, tally, settings.beta)
    )
    untested = {
        "p_value": np.full(len(names), np.nan),
        "significant": pd.array([None] * len(names), "boolean"),
    }
    labels = np.where(geometry.space.location >= 0, codes, -1)
    return Result.ranked(
        scored, settings, labels, np.full(len(labels), -1), untested, notices, {}, pd.Index(names.tolist())
    )
