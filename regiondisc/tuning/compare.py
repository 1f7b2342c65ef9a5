"""Several searches of one table, side by side, and how far their regions agree."""

import contextlib
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from ..core.parallel import Callback, Progress
from ..errors import InputError, collect_notices, notify
from ..result import Result
from ..settings import Settings
from ..study import Study
from .agreement import agreement, overlap

_WARM_UP_POINTS = 200


@dataclass(frozen=True, eq=False)
class Entry:
    """One search: the `seconds` until its regions, and those that its p-values took on top.

    While `test_seconds` is None, the p-values are still to come.
    """

    result: Result
    seconds: float
    test_seconds: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Named `settings`, and the `entries` of those that have been run. ``comparison[name]`` is a result."""

    settings: Mapping[str, Settings]
    entries: Mapping[str, Entry]

    def __getitem__(self, name: str) -> Result:
        return self.entries[name].result

    @property
    def same_reward(self) -> bool:
        """Whether all searches have one measure and one beta. Only then does their fitness compare."""
        return len({(each.measure, each.beta) for each in self.settings.values()}) == 1

    @property
    def untested(self) -> list[str]:
        """The searches whose regions have no p-values, so that chance regions are among them."""
        return [name for name in self.entries if self[name].regions["significant"].isna().any()]

    def table(self) -> pd.DataFrame:
        """A row a search: its fitness q, regions and coverage, the same for those that pass, and times."""
        return pd.DataFrame([_figures(entry) for entry in self.entries.values()], list(self.entries))

    def agreement(self) -> pd.DataFrame:
        """The `agreement` of each two searches, on their regions that did not fail the test."""
        return self._pairwise(agreement)

    def overlap(self) -> pd.DataFrame:
        """The `overlap` of each two searches, on their regions that did not fail the test."""
        return self._pairwise(overlap)

    def _pairwise(self, alike: Callable[[Any, Any], float]) -> pd.DataFrame:
        labels = [_unrejected_labels(self[name]) for name in self.entries]
        values = np.ones((len(labels), len(labels)))
        for one, other in itertools.combinations(range(len(labels)), 2):
            values[one, other] = values[other, one] = alike(labels[one], labels[other])
        return pd.DataFrame(values, list(self.entries), list(self.entries))

    def __repr__(self) -> str:
        return f"<Comparison>\n{self.table().to_string()}"


def compare(
    points: gpd.GeoDataFrame,
    settings: Mapping[str, Settings] | Iterable[Settings],
    *,
    progress: Callback | None = None,
    executor: Executor | None = None,
    on_update: Callable[[Comparison], None] | None = None,
    earlier: Comparison | None = None,
) -> Comparison:
    """Search one table under several settings: first for all their regions, then for the p-values.

    The times leave out compiling, and the geometry that all searches share.

    Parameters
    ----------
    points
        The table to search.
    settings
        By name, or in a list, where they are named after their algorithms.
    progress, executor
        As in `discover`.
    on_update
        Called with the comparison so far, whenever that has grown.
    earlier
        A comparison of the same table, whose searches need not be run again.
    """
    named, study, overall = _named(settings), Study(points), Progress(progress)
    entries = dict(_reusable(earlier, named, points))

    def so_far() -> Comparison:
        return Comparison(named, {name: entries[name] for name in named if name in entries})

    def update() -> None:
        if on_update is not None and entries:
            on_update(so_far())

    update()
    searches = [name for name in named if name not in entries]
    searches.sort(key=lambda name: named[name].algorithm.needs_shuffles)
    done = [name for name, entry in entries.items() if entry.test_seconds is not None]
    tests = [name for name in named if _tested_apart(named[name]) and name not in done]
    ends = np.cumsum([0] + [1] * len(searches) + [4] * len(tests)) / max(1, len(searches) + 4 * len(tests))
    for name, start, end in zip(searches + tests, ends, ends[1:], strict=False):
        part = overall.part(start, end, f"{name}, {'p-values' if name in entries else 'regions'}")
        with collect_notices():
            entries[name] = _advanced(study, named[name], entries.get(name), part, executor)
        update()
    for notice in dict.fromkeys(notice for entry in entries.values() for notice in entry.result.notices):
        notify(notice)
    return so_far()


def _named(settings: Mapping[str, Settings] | Iterable[Settings]) -> dict[str, Settings]:
    given = settings.values() if isinstance(settings, Mapping) else settings
    several = list(given) if isinstance(given, Iterable) else []
    if not several or not all(isinstance(each, Settings) for each in several):
        raise InputError(
            f"The settings to compare are {settings!r}, but must be a list or dictionary of Settings. "
            "Give some, such as [rd.Settings(measure, name) for name in ('schg', 'mosaic')]."
        )
    if isinstance(settings, Mapping):
        return dict(settings)
    titles = [each.algorithm.title or type(each.algorithm).__name__ for each in several]
    return {
        title if titles.count(title) == 1 else f"{title} {titles[: place + 1].count(title)}": each
        for place, (title, each) in enumerate(zip(titles, several, strict=True))
    }


def _reusable(
    earlier: Comparison | None, named: Mapping[str, Settings], points: gpd.GeoDataFrame
) -> Iterator[tuple[str, Entry]]:
    if earlier is not None:
        known = {earlier.settings[name]: entry for name, entry in earlier.entries.items()}
        for name, settings in named.items():
            if settings in known and known[settings].result.points is points:
                yield name, known[settings]


def _tested_apart(settings: Settings) -> bool:
    return not (settings.algorithm.needs_shuffles or settings.measure.sampling or settings.permutations == 0)


def _advanced(
    study: Study, settings: Settings, entry: Entry | None, progress: Progress, executor: Executor | None
) -> Entry:
    """The entry with its p-values or, if there is none yet, one with regions."""

    def timed(chosen: Settings) -> tuple[Result, float]:
        started = time.perf_counter()
        result = study.run(chosen, lambda fraction, _: progress(fraction), executor)
        return result, time.perf_counter() - started

    if entry is not None:
        result, seconds = timed(settings)
        return Entry(result, entry.seconds, seconds)
    progress(0)
    _warm_up(study, settings)
    if _tested_apart(settings):
        return Entry(*timed(settings.replace(permutations=0)), None)
    return Entry(*timed(settings), 0.0)


def _warm_up(study: Study, settings: Settings) -> None:
    """Build the geometry and load the kernels, which would else count against whichever search is first."""
    used = study.tally(settings.measure.for_search(), settings.adjust_for, settings.background)[1]
    study.geometry(used, settings.max_gap)
    few = study.points.iloc[:: 1 + len(study.points) // _WARM_UP_POINTS]
    with contextlib.suppress(InputError):
        Study(few).run(settings.replace(permutations=0, alpha=1, max_gap=None, background=None))


def _unrejected(result: Result) -> np.ndarray:
    """Which regions did not fail the test."""
    return result.regions["significant"].fillna(True).to_numpy(bool)


def _unrejected_labels(result: Result) -> np.ndarray:
    return np.where(np.append(_unrejected(result), False)[result.labels], result.labels, -1)


def _figures(entry: Entry) -> dict[str, Any]:
    result = entry.result
    passed = result.regions[_unrejected(result)]
    tested = result.details["shuffles"] > 0
    return {
        "fitness": result.fitness,
        "regions": len(result.regions),
        "coverage": result.coverage,
        "significant": len(passed) if tested else np.nan,
        "significant_coverage": passed["n_points"].sum() / result.n_used if tested else np.nan,
        "seconds": entry.seconds,
        "test_seconds": entry.test_seconds or np.nan,
    }
