"""How far regions survive other settings, or the loss of some of the samples."""

import contextlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd

from ..core.parallel import Callback, InlineExecutor, Progress, run_tasks
from ..core.parameters import Parameter
from ..errors import InputError, collect_notices
from ..result import Result
from ..settings import Settings
from ..study import Study
from .agreement import best_matches
from .sweep import Sweep

_ABSENT = -2  # the label of a point that a run did not see
_RUNS = Parameter("integer", "", "", low=2, high=1000)
_SHARE = Parameter("number", "", "", low=0.1, high=0.99)


@dataclass(frozen=True, eq=False)
class Stability:
    """The outcome of `stability`.

    points
        For each input row, the share of the runs that saw it in which it fell in a region.
    regions
        For each region, its mean Jaccard overlap with the most similar region of each run. 1 is unchanged
        throughout; under 0.5, the region mostly dissolves.
    """

    points: np.ndarray
    regions: pd.Series
    runs: int


def stability(
    result: Result,
    sweep: Sweep | None = None,
    *,
    subsamples: int = 20,
    share: float = 0.8,
    progress: Callback | None = None,
    executor: Executor | None = None,
) -> Stability:
    """Measure how well a result's regions come back under other settings, or with fewer samples.

    Parameters
    ----------
    result
        The regions to score.
    sweep
        A sweep of the same points, whose cells are the runs. Without one, subsamples are searched.
    subsamples, share
        How many subsamples, and the random share of the locations that each keeps.
    progress, executor
        As in `discover`.

    References
    ----------
    Hennig (2007). Cluster-wise assessment of cluster stability. Computational Statistics & Data Analysis 52,
    258-271.
    """
    if sweep is None:
        count, share = _RUNS.checked("subsamples", subsamples), _SHARE.checked("share", share)
        runs = _subsampled(result, count, share, executor, Progress(progress, f"{count} subsamples"))
        return compared(result, runs)
    if len(sweep.labels[0]) != len(result.labels):
        raise InputError(
            f"The sweep is of {len(sweep.labels[0]):,} points and the result of {len(result.labels):,}. "
            "Sweep the points that the result came from."
        )
    return compared(result, sweep.labels)


def compared(result: Result, runs: Iterable[np.ndarray]) -> Stability:
    """The stability of a result across the labels of other runs."""
    own, count = result.regions.index.get_indexer(result.labels), len(result.regions)
    inside, seen = np.zeros((2, len(own)))
    overlaps = []
    for labels in runs:
        present = labels != _ABSENT
        inside, seen = inside + (labels >= 0), seen + present
        overlaps.append(_best_overlaps(own[present], labels[present].astype(np.int64), count))
    scores = pd.DataFrame(overlaps, columns=result.regions.index).mean().rename("stability")
    return Stability(inside / np.where(seen > 0, seen, np.nan), scores, len(overlaps))


def _best_overlaps(own: np.ndarray, other: np.ndarray, count: int) -> np.ndarray:
    """For each own region, its largest Jaccard index with another; NaN if none of its points is here."""
    best = best_matches(own, other)[0]
    return np.where(
        np.bincount(own + 1, minlength=count + 1)[1:], np.pad(best, (0, count - len(best))), np.nan
    )


def _subsampled(
    result: Result, count: int, share: float, executor: Executor | None, progress: Progress
) -> Iterator[np.ndarray]:
    site = np.unique(Study(result.points).xy.view(complex).ravel(), return_inverse=True)[1]
    shared = result.points, result.settings.replace(test_together=False), site, share
    answers = dict(run_tasks(_run_subsample, shared, range(count), executor, progress))
    return (answers[number] for number in range(count))


def _run_subsample(
    shared: tuple[gpd.GeoDataFrame, Settings, np.ndarray, float], number: int, check: Progress
) -> np.ndarray:
    """A subsample in which the measure cannot be applied, as when a rare class is gone, finds nothing."""
    points, settings, site, share = shared
    sites = site.max() + 1
    kept = (np.random.default_rng([settings.seed, number]).permutation(sites) < share * sites)[site]
    labels = np.where(kept, -1, _ABSENT).astype(np.int32)
    with collect_notices(), contextlib.suppress(InputError):
        labels[kept] = Study(points[kept]).run(settings, lambda *_: check(), InlineExecutor()).labels
    return labels
