"""One table of points, searched again and again. Only what a change of settings invalidates is redone."""

import dataclasses
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numba.core.errors import NumbaError

from .algorithms.base import Found, Search
from .algorithms.problem import Problem
from .core.compiled import compiled_score
from .core.objective import Objective, Sizing, summed_statistics
from .core.parallel import Callback, Progress
from .errors import InputError, collect_notices, listing, notify
from .inference.significance import MonteCarloTest, NullDistribution, fewest_shuffles
from .measures.base import Measure, Tally
from .ranking import Scored
from .result import Result
from .settings import Settings
from .space.frame import Frame
from .space.geometry import Geometry
from .space.shuffle import Sampler

MAX_POINTS = 5_000_000
SMALL_DATA = 2500  # locations, up to which 999 shuffles are the default
Kept = TypeVar("Kept")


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


class Study:
    """Keeps the geometry of a table of points, and the latest shuffles, between searches.

    The table must not be changed in place while its study is in use.
    """

    def __init__(self, points: gpd.GeoDataFrame) -> None:
        self.xy = _coordinates(points)
        self.points, self.frame = points, Frame(points.crs)
        self._geometries, self._prepared = _Recent(3), _Recent(1 if len(points) > 200_000 else 4)

    def geometry(self, used: np.ndarray | None = None, max_gap: float | None = None) -> Geometry:
        """The geometry of the `used` rows; by default, of all that have a location."""
        used = np.isfinite(self.xy).all(axis=1) if used is None else used
        key = np.packbits(used).tobytes(), max_gap
        return self._geometries.get(key, lambda: Geometry.of_points(self.xy, self.frame, used, max_gap))

    def tally(self, measure: Measure) -> tuple[Tally, np.ndarray]:
        """The measure's statistics, and which rows take part. The others are reported."""
        located = np.isfinite(self.xy).all(axis=1)
        if located.all():
            tally = measure.tally(self.points)
        else:
            notify(
                f"{np.count_nonzero(~located):,} of {len(located):,} rows have no location and are set aside."
            )
            tally = measure.tally(_blanked(self.points, located))
        statistics = [_statistic(values, len(located)) for values in tally.columns]
        used = located & ~np.logical_and.reduce([np.isnan(values) for values in statistics])
        names = listing(measure.column_names()) or "the measure"
        if not used.any():
            raise InputError(f"No point has a value for {names}. Choose other columns.")
        if blank := np.count_nonzero(located & ~used):
            notify(f"{blank:,} of {len(used):,} points have no usable value for {names} and are set aside.")
        return dataclasses.replace(tally, columns=statistics), used

    def prepare(self, settings: Settings) -> Prepared:
        """Everything that comes before the search itself."""
        return self._prepared.get(
            settings.replace(alpha=1, permutations=None), lambda: self._prepare(settings)
        )

    def _prepare(self, settings: Settings) -> Prepared:
        measure = settings.measure.for_search()
        with collect_notices() as notices:
            tally, used = self.tally(measure)
            geometry = self.geometry(used, settings.max_gap)
            space = geometry.space
            most = settings.max_points or (
                _sample_size(used.sum(), settings.min_points) if measure.sampling else np.inf
            )
            sums = summed_statistics(tally.columns, space.location, space.size)
            fewest = settings.min_points or tally.least
            rewarded = objective(measure, tally, settings.beta, most)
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
        self, settings: Settings, progress: Callback | None = None, executor: Executor | None = None
    ) -> Result:
        """Search under these settings. See `discover`."""
        whole = Progress(progress)
        whole.part(0, 0.1, "Preparing")(0)
        prepared = self.prepare(settings)
        count, reported = _shuffle_count(settings, prepared.problem)
        null = None
        if count:
            observed = prepared.search.observed(whole.part(0.1, 0.15, "Searching"))
            shuffling = whole.part(0.15, 0.9, "Testing against shuffled data")
            null = prepared.test.null_distribution(observed, count, settings.alpha, executor, shuffling)
        found = prepared.search.find(null, settings.alpha, whole.part(0.9 if count else 0.1, 1, "Searching"))
        result = self.result(settings, prepared, found, null, reported)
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
        """What a search found, tested against `chance`, ranked and explained."""
        problem, count = prepared.problem, len(found.tested)
        labels, cores = (np.append(each, -1)[problem.space.location] for each in (found.labels, found.cores))
        p_values = np.full(count, np.nan)
        if null is not None:
            p_values = null.p_values(null.strength(found.tested, found.strata))
        columns = {
            "p_value": p_values if reported else np.full(count, np.nan),
            "significant": pd.arrays.BooleanArray(p_values <= settings.alpha, np.isnan(p_values)),
        }
        details = {
            "max_gap": prepared.geometry.max_gap,
            "shuffles": 0 if null is None else null.draws,
            **found.details,
        }
        scored = Scored(
            self.points,
            problem.space,
            prepared.geometry.outlines,
            prepared.measure,
            prepared.tally,
            problem.objective,
        )
        return Result.ranked(
            scored, settings, labels, cores, columns | found.columns, prepared.notices, details
        )


def objective(measure: Measure, tally: Tally, beta: float, max_points: float = np.inf) -> Objective:
    """The reward that a measure defines."""
    function = type(measure).score
    try:
        compiled_score(function)
    except NumbaError as error:
        raise InputError(
            f"{type(measure).__name__}.score could not be compiled. It must be a static method that "
            f"returns a number, using only arithmetic, loops, math and NumPy. numba says: {error}"
        ) from error
    params = np.array(tally.params, float, ndmin=1)
    sides = list(tally.sides) or [params if tally.search_params is None else tally.search_params]
    sizing = Sizing(float(beta), float(max_points), tally.size)
    return Objective(function, params, np.array(sides, float), sizing, tally.exposure)


class _Recent:
    """The last few values made, by key."""

    def __init__(self, room: int) -> None:
        self._room, self._lock = room, threading.Lock()
        self._values: OrderedDict[Hashable, Any] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        with self._lock:
            if key not in self._values:
                self._values[key] = make()
            self._values.move_to_end(key)
            if len(self._values) > self._room:
                self._values.popitem(last=False)
            return self._values[key]

    def __reduce__(self) -> tuple[Any, ...]:
        return _Recent, (self._room,)


def _coordinates(points: gpd.GeoDataFrame) -> np.ndarray:
    if not isinstance(points, gpd.GeoDataFrame) or points.active_geometry_name is None:
        raise InputError(
            f"The points are a {type(points).__name__} without geometry, but must be a GeoDataFrame. "
            "Load them with read_points, or use geopandas.points_from_xy."
        )
    if len(points) > MAX_POINTS:
        raise InputError(
            f"There are {len(points):,} points, and the limit is {MAX_POINTS:,}. Filter or thin them first."
        )
    shapes = np.asarray(points.geometry.array)
    present = ~(shapely.is_missing(shapes) | shapely.is_empty(shapes))
    if not present.any():
        raise InputError(
            "There are no points to search. Load a file with coordinates, or loosen the filters."
        )
    other = present & (shapely.get_type_id(shapes) != shapely.GeometryType.POINT)
    if other.any():
        raise InputError(
            f"{other.sum():,} rows hold shapes such as a {shapes[other][0].geom_type}, but all must be "
            "points. Load the layer with read_points, or use its representative_point()."
        )
    xy = np.full((len(shapes), 2), np.nan)
    xy[present] = shapely.get_coordinates(shapes[present])
    return xy


def _blanked(points: gpd.GeoDataFrame, located: np.ndarray) -> gpd.GeoDataFrame:
    """The table with no values in the rows that have no location, so that they count in no prior."""
    return points.reset_index(drop=True)[located].reindex(range(len(points)))


def _statistic(values: Any, rows: int) -> np.ndarray:
    values = np.asarray(values)
    values = values if values.dtype.kind == "f" else values.astype(float)
    if values.shape != (rows,) or np.isinf(values).any():
        raise InputError(f"Each of a Tally's columns must have {rows:,} numbers, one a point, finite or NaN.")
    return values


def _sample_size(points: int, min_points: int | None) -> int:
    return max(int(np.clip(points // 20, 20, 200)), 2 * (min_points or 0))


def _shuffle_count(settings: Settings, problem: Problem) -> tuple[int, bool]:
    """How many shuffles to run, and whether their p-values are to be shown."""
    if problem.sampling:
        return 0, False
    count, fewest = settings.permutations, fewest_shuffles(settings.alpha)
    if count is None:
        return max(999 if problem.space.size <= SMALL_DATA else 99, fewest), True
    return max(count, fewest) if count or settings.algorithm.needs_shuffles else 0, count > 0
