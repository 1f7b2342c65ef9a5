"""The search that needs no question: every usable column, under every basic measure."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import geopandas as gpd
import numpy as np

from ..columns import qualifier_name
from ..core.parallel import Callback, Progress, run_tasks
from ..core.parameters import Parameter
from ..errors import InputError, collect_notices, listing, notify
from ..inference.family_wise import FamilyWiseTest
from ..inference.significance import NullDistribution, fewest_shuffles, seeds
from ..settings import Settings
from ..study import Study
from .candidates import candidates, chosen_columns
from .findings import Finding, findings_of, ranked

MOST_POINTS = 25_000
FEWEST_POINTS = 40
_TASKS = 40  # the most for one family of searches
_POINTS = Parameter("integer", "", "", low=FEWEST_POINTS)
_SHUFFLES = Parameter("integer", "", "", low=19, high=9999)


class _Searched(NamedTuple):
    """The maxima of the data and of each shuffle, and the regions that pass this search's own test."""

    maxima: np.ndarray
    findings: list[Finding]


Plan = list[tuple[str, Settings]]  # each search with its family
Done = list[tuple[str, _Searched]]


def explore(
    points: gpd.GeoDataFrame,
    columns: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    seed: int = 0,
    permutations: int = 99,
    most_points: int = MOST_POINTS,
    progress: Callback | None = None,
    provisional: Callable[[gpd.GeoDataFrame], object] | None = None,
    executor: Executor | None = None,
) -> gpd.GeoDataFrame:
    """Search for hot and cold spots, co-location, variance and correlation, and rank all that is found.

    Returns a row a finding, by falling ``evidence``; only those with a ``p_value`` of `alpha` or less, which
    allows for the whole search. ``settings`` opens one in `Study.run`, and ``rows`` are its positions in
    `points`. The geometry is the convex hull.

    columns
        By default all but ids, coordinates, names of areas and mostly censored columns.
    most_points
        Of a longer table, a random sample of so many rows is searched.
    provisional
        Called now and then with the findings so far, whose p-values allow only for the searches so far.
    progress, executor
        As in `discover`.
    """
    whole = Progress(progress)
    whole.part(0, 0.02, "Choosing columns")(0)
    alpha, seed = (Settings.parameters()[n].checked(n, v) for n, v in (("alpha", alpha), ("seed", seed)))
    count = max(_SHUFFLES.checked("permutations", permutations), fewest_shuffles(alpha))
    rows = _sampled(Study(points), _POINTS.checked("most_points", most_points), seed)
    sample = points.iloc[rows]
    names = chosen_columns(Study(sample), columns)
    wanted = [*names, *map(qualifier_name, names), sample.active_geometry_name]
    study = Study(sample.loc[:, sample.columns.isin(wanted)])
    plan = [
        (family, Settings(measure, alpha=alpha, seed=seed, permutations=count))
        for family, measures in candidates(study.points, names).items()
        for measure in measures
    ]

    def table(done: Done) -> gpd.GeoDataFrame:
        return ranked(list(_tested(done, alpha, rows)), points.crs)

    done = _search_all(
        study, plan, executor, whole.part(0.02, 0.99), lambda done: provisional and provisional(table(done))
    )
    if not done:
        raise InputError(f"Too few points have values of {listing(names)} that differ. Choose other columns.")
    findings = table(done)
    whole.part(1, 1, "Done")(1)
    return findings


def _sampled(study: Study, most: int, seed: int) -> np.ndarray:
    """The positions of the rows to search."""
    rows = np.flatnonzero(np.isfinite(study.xy).all(axis=1))
    if blank := len(study.xy) - len(rows):
        notify(f"{blank:,} of {len(study.xy):,} rows have no location and are set aside.")
    if len(rows) < FEWEST_POINTS:
        raise InputError(
            f"There are {len(rows)} points, and Explore needs {FEWEST_POINTS} or more. Load a larger layer."
        )
    if len(rows) <= most:
        return rows
    notify(
        f"Explore searches a random {most:,} of the {len(rows):,} points, so it can miss small regions. "
        "Counts refer to that sample. Discover uses all points."
    )
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def _search_all(
    study: Study, plan: Plan, executor: Executor | None, progress: Progress, report: Callable[[Done], object]
) -> Done:
    """Run the plan. Each time a family of searches is complete, but for the last, `report` all so far."""
    families: dict[str, list[int]] = {}
    for place, (family, _) in enumerate(plan):
        families.setdefault(family, []).append(place)
    batches = [
        batch.tolist()
        for places in families.values()
        for batch in np.array_split(places, min(len(places), _TASKS))
    ]
    answers: dict[int, _Searched | str] = {}

    def done() -> Done:
        return [
            (plan[place][0], each) for place, each in sorted(answers.items()) if not isinstance(each, str)
        ]

    searching = progress.part(0, 1, f"{len(plan):,} searches, each against shuffled data")
    for position, batch in run_tasks(_search_batch, (study, plan), batches, executor, searching):
        answers.update(zip(batches[position], batch, strict=True))
        kin = families[plan[batches[position][0]][0]]
        if set(kin) <= set(answers) and len(answers) < len(plan) and done():
            report(done())
    if refused := [each for _, each in sorted(answers.items()) if isinstance(each, str)]:
        notify(f"{len(refused):,} of {len(plan):,} searches could not run. The first said: {refused[0]}")
    return done()


def _search_batch(shared: tuple[Study, Plan], batch: list[int], check: Progress) -> list[_Searched | str]:
    study, plan = shared
    answers: list[_Searched | str] = []
    for place in batch:
        try:
            with collect_notices():
                answers.append(_search(study, plan[place][1], check))
        except InputError as error:
            answers.append(str(error))
    return answers


def _search(study: Study, settings: Settings, check: Progress) -> _Searched:
    """The very regions that `Study.run` finds under these settings."""
    prepared = study.prepare(settings)
    search, draws = prepared.search, seeds(settings.seed, settings.permutations or 0)
    maxima = np.array(
        [search.observed(check), *(search.maxima(prepared.sampler.draw(s), check) for s in draws)]
    )
    null = NullDistribution.of(maxima[0], maxima[1:])
    if (maxima[0].ravel() <= null.critical_values(settings.alpha)).all():
        return _Searched(maxima, [])
    found = search.find(null, settings.alpha, check)
    found = dataclasses.replace(found, columns={"tested": found.tested, "stratum": found.strata})
    return _Searched(maxima, list(findings_of(study.result(settings, prepared, found, null))))


def _tested(done: Done, alpha: float, rows: np.ndarray) -> Iterator[Finding]:
    """The findings that pass the test of all these searches together, with their rows in the whole table."""
    whole = FamilyWiseTest.of([searched.maxima for _, searched in done], [family for family, _ in done])
    for place, (_, searched) in enumerate(done):
        for finding in searched.findings:
            p_value = whole.p_value(place, finding.tested, finding.stratum)
            if p_value <= alpha:
                yield dataclasses.replace(finding, p_value=p_value, rows=rows[finding.rows])
