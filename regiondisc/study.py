"""One table of points, searched again and again. Only what a change of settings invalidates is redone."""

import dataclasses
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property

import geopandas as gpd
import numpy as np
import pandas as pd
from numba.core.errors import NumbaError

from .algorithms.base import Found, Search
from .algorithms.problem import Problem
from .core.compiled import compiled_scores
from .core.objective import Objective, Sizing, summed_statistics
from .core.parallel import Callback, Progress
from .core.recent import Recent
from .errors import InputError, collect_notices, notify
from .inference.nulls import NULL_MODELS
from .inference.scored import Scored
from .inference.significance import MonteCarloTest, NullDistribution, fewest_shuffles
from .inference.tallies import Tallies
from .measures.base import Measure, Tally
from .result import Result
from .settings import Settings
from .space.choice import Geometries, Layout
from .space.counting.counts import OBSERVED, CountSpace
from .space.geometry import Geometry
from .space.shuffle import Sampler

SMALL_DATA, LARGE_DATA = 2500, 100_000  # locations: the more there are, the fewer draws are the default
MANY_SUMS = 10_000_000  # locations times statistics, over which data counts as large too


@dataclass(frozen=True, eq=False)
class Prepared:
    """Settings applied to a table, ready to be run on its data and on shuffles."""

    measure: Measure
    tally: Tally
    geometry: Geometry
    search: Search
    notices: tuple[str, ...]

    @property
    def problem(self) -> Problem:
        """The locations, their sums and the objective."""
        return self.search.problem

    @cached_property
    def sampler(self) -> Sampler:
        """The source of chance data."""
        problem = self.problem
        return problem.null_model.sampler(self.measure, self.tally, problem.space, problem.sums)

    @cached_property
    def test(self) -> MonteCarloTest:
        """The test against chance, with the draws made so far."""
        return MonteCarloTest(self.search.maxima, self.sampler, self.problem.seed)

    @cached_property
    def overlap_sampler(self) -> Sampler:
        """The source of chance data whose patches are independent of each other."""
        problem = self.problem
        return NULL_MODELS["independent"].sampler(self.measure, self.tally, problem.space, problem.sums)

    @cached_property
    def overlap_test(self) -> MonteCarloTest:
        """The test behind ``p_together``."""
        if self.problem.null_model.key == "independent":
            return self.test
        return MonteCarloTest(self.search.maxima, self.overlap_sampler, self.problem.seed)


class Study:
    """Keeps the geometry of a table of points, and the latest shuffles, between searches.

    Parameters
    ----------
    points
        Points in any CRS. The table must not be changed in place while its study is in use.
    """

    def __init__(self, points: gpd.GeoDataFrame) -> None:
        self.points, self.geometries = points, Geometries(points)
        self.xy, self.frame = self.geometries.xy, self.geometries.frame
        self._prepared = Recent(1 if len(points) > 200_000 else 4)
        self.tally = Tallies(self.geometries).of

    def geometry(
        self, used: np.ndarray | None = None, max_gap: float | None = None, apart: np.ndarray | None = None
    ) -> Geometry:
        """The flat geometry of the `used` rows; by default, of all that have a location."""
        used = np.isfinite(self.xy).all(axis=1) if used is None else used
        return self.geometries.of(used, Layout(max_gap), apart)

    def applied(self, settings: Settings, measure: Measure) -> tuple[Tally, Geometry]:
        """A measure's statistics under some settings, and the geometry of the rows that take part."""
        settings.refuse_unsuited(self.geometries.kinds(settings.layout))
        tally, used = self.tally(measure, settings.adjust_for, settings.background, settings.layout)
        if tally.counting is None:
            geometry = self.geometries.of(used, settings.layout, tally.apart)
        else:
            geometry = self.geometries.counted(used, settings.layout, tally.counting)
        for notice in geometry.notices:
            notify(notice)
        return tally, geometry

    def prepare(self, settings: Settings) -> Prepared:
        """Everything that comes before the search itself."""
        return self._prepared.get(
            settings.replace(alpha=1, permutations=None, test_together=True), lambda: self._prepare(settings)
        )

    def _prepare(self, settings: Settings) -> Prepared:
        measure = settings.measure.for_search()
        with collect_notices() as notices:
            tally, geometry = self.applied(settings, measure)
            space, used = geometry.space, geometry.space.location >= 0
            most = settings.max_points or (
                _sample_size(used.sum(), settings.min_points) if measure.sampling else np.inf
            )
            fewest = settings.min_points or tally.least
            rewarded = objective(measure, tally, settings.beta, most)
            if isinstance(space, CountSpace):  # the limits of size count events, and not locations
                sizing = rewarded.sizing._replace(counted=OBSERVED, min_points=float(fewest))
                sums, fewest, rewarded = space.counts, 1, dataclasses.replace(rewarded, sizing=sizing)
            else:
                sums = summed_statistics(tally.columns, space.location, space.size)
            settings.null_model.report(tally, space, sums)
            problem = Problem(
                space,
                sums,
                rewarded,
                dataclasses.replace(
                    rewarded, params=np.array(settings.measure.plain_params(tally), float, ndmin=1)
                ),
                settings.null_model,
                tally.least,
                fewest,
                measure.sampling,
                settings.seed,
            )
            search = settings.algorithm.plan(problem)
        return Prepared(measure, tally, geometry, search, tuple(notices))

    def run(
        self,
        settings: Settings,
        progress: Callback | None = None,
        executor: Executor | None = None,
        provisional: Callable[[Result], object] | None = None,
    ) -> Result:
        """Search the table.

        Parameters
        ----------
        settings
            The measure, the algorithm and the other arguments of `discover`.
        progress, executor
            As in `discover`.
        provisional
            Called with the result as it is before the overlap is tested, if that is to follow.
        """
        whole = Progress(progress)
        whole.part(0, 0.1, "Preparing")(0)
        prepared = self.prepare(settings)
        count, reported = _shuffle_count(settings, prepared.problem)
        together = settings.has_p_together and settings.test_together and reported
        main, null = whole.part(0, 0.5 if together else 1), None
        if count:
            observed = prepared.search.observed(main.part(0.1, 0.15, "Searching"))
            shuffling = main.part(0.15, 0.9, "Testing against shuffled data")
            null = prepared.test.null_distribution(observed, count, settings.alpha, executor, shuffling)
        found = prepared.search.find(null, settings.alpha, main.part(0.9 if count else 0.1, 1, "Searching"))
        result = self.result(settings, prepared, found, null, reported)
        if together and len(result.regions):
            if provisional:
                provisional(result)
            draws, testing = (
                _overlap_count(settings, prepared.problem),
                whole.part(0.5, 1, "Testing the overlap"),
            )
            null = prepared.overlap_test.null_distribution(observed, draws, settings.alpha, executor, testing)
            result = _with_p_together(result, prepared, found, null)
        for notice in result.notices:
            notify(notice)
        whole.part(1, 1, "Done")(1)
        return result

    def result(
        self,
        settings: Settings,
        prepared: Prepared,
        found: Found,
        null: NullDistribution | None,
        reported: bool = True,
    ) -> Result:
        """What a search found, tested against the `null` distribution, ranked and explained."""
        problem, geometry, count = prepared.problem, prepared.geometry, len(found.tested)
        labels, cores = (np.append(each, -1)[problem.space.location] for each in (found.labels, found.cores))
        p_values = np.full(count, np.nan)
        if null is not None:
            exact = settings.permutations is not None
            p_values = null.p_values(found.tested) if exact else null.extrapolated_p_values(found.tested)
        columns = {
            "p_value": p_values if reported else np.full(count, np.nan),
            "significant": pd.arrays.BooleanArray(p_values <= settings.alpha, np.isnan(p_values)),
        }
        if settings.has_p_together:
            columns["p_together"] = np.full(count, np.nan)
        details = {
            "max_gap": geometry.max_gap,
            **geometry.details,
            **({"neighbours": geometry.description} if geometry.description else {}),
            "shuffles": 0 if null is None else null.draws,
            **found.details,
        }
        scored = Scored(
            self.points,
            geometry,
            prepared.measure,
            prepared.tally,
            problem.objective,
            problem.sums,
            found.labels,
        )
        return Result.ranked(
            scored, settings, labels, cores, columns | found.columns, prepared.notices, details
        )


def objective(measure: Measure, tally: Tally, beta: float, max_points: float = np.inf) -> Objective:
    """The reward that a measure defines."""
    function = type(measure).score
    try:
        compiled_scores(function)
    except NumbaError as error:
        raise InputError(
            f"{type(measure).__name__}.score could not be compiled. It must be a static method that "
            f"returns a number, using only arithmetic, loops, math and NumPy. numba says: {error}"
        ) from error
    params = np.array(tally.params, float, ndmin=1)
    sides = list(tally.sides) or [params if tally.search_params is None else tally.search_params]
    sizing = Sizing(float(beta), float(max_points), tally.size)
    return Objective(function, params, np.array(sides, float), sizing, tally.exposure, tally.members)


def _sample_size(points: int, min_points: int | None) -> int:
    return max(int(np.clip(points // 20, 20, 200)), 2 * (min_points or 0))


def usual_draws(settings: Settings, problem: Problem) -> int:
    """How many chance data sets are searched if the settings do not say."""
    if problem.space.size <= SMALL_DATA:
        return 999
    return 399 if settings.algorithm.needs_shuffles and not _is_large(problem) else 99


def _is_large(problem: Problem) -> bool:
    return problem.space.size > LARGE_DATA or problem.sums.size > MANY_SUMS


def _shuffle_count(settings: Settings, problem: Problem) -> tuple[int, bool]:
    """How many shuffles to run, and whether their p-values are to be shown."""
    if problem.sampling:
        return 0, False
    count, fewest = settings.permutations, fewest_shuffles(settings.alpha)
    if count is None:
        return max(usual_draws(settings, problem), fewest), True
    return max(count, fewest) if count or settings.algorithm.needs_shuffles else 0, count > 0


def _overlap_count(settings: Settings, problem: Problem) -> int:
    """How many draws `p_together` rests on. Each costs several shuffles."""
    usual = 0 if _is_large(problem) else 99
    return max(settings.permutations or usual, fewest_shuffles(settings.alpha))


def _with_p_together(result: Result, prepared: Prepared, found: Found, null: NullDistribution) -> Result:
    rows, as_found = np.flatnonzero(result.labels >= 0), np.empty(len(result.regions), int)
    as_found[result.labels[rows]] = found.labels[prepared.problem.space.location[rows]]
    p_values = null.p_values(found.tested)[as_found]
    details = {**result.details, "together_draws": null.draws}
    return dataclasses.replace(result, regions=result.regions.assign(p_together=p_values), details=details)
