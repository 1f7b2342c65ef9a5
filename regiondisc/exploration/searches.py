"""Running Explore's searches on the same null draws, and testing their regions together."""

import dataclasses
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from ..core.parallel import Progress, run_tasks
from ..errors import InputError, collect_notices, notify
from ..inference.family_wise import FamilyWiseTest
from ..inference.significance import NullDistribution, seeds
from ..settings import Settings
from ..study import Prepared, Study
from .candidates import Candidate
from .findings import Finding, findings_of

_TASKS = 40  # the most for one family of searches


class Searched(NamedTuple):
    """One search's largest rewards in the data and in each draw, and the regions that pass its own test."""

    family: str
    maxima: np.ndarray
    findings: list[Finding]


Plan = list[tuple[Candidate, Settings]]


def search_all(
    study: Study,
    plan: Plan,
    executor: Executor | None,
    progress: Progress,
    report: Callable[[list[Searched]], object],
) -> list[Searched]:
    """Run the plan. Each time a family of searches is complete, but for the last, `report` all so far."""
    families: dict[str, list[int]] = {}
    for number, (candidate, _) in enumerate(plan):
        families.setdefault(candidate.family, []).append(number)
    batches = [
        batch.tolist()
        for numbers in families.values()
        for batch in np.array_split(numbers, min(len(numbers), _TASKS))
    ]
    answers: dict[int, Searched | str] = {}

    def done() -> list[Searched]:
        return [each for _, each in sorted(answers.items()) if not isinstance(each, str)]

    searching = progress.part(0, 1, f"{len(plan):,} searches, each against random data")
    for position, batch in run_tasks(_search_batch, (study, plan), batches, executor, searching):
        answers.update(zip(batches[position], batch, strict=True))
        family = families[plan[batches[position][0]][0].family]
        if set(family) <= set(answers) and len(answers) < len(plan) and done():
            report(done())
    if refused := [each for _, each in sorted(answers.items()) if isinstance(each, str)]:
        notify(f"{len(refused):,} of {len(plan):,} searches could not run. The first said: {refused[0]}")
    return done()


def significant(done: list[Searched], alpha: float) -> Iterator[Finding]:
    """The findings that pass the test of all these searches together, with that test's p-values."""
    test = FamilyWiseTest.of([each.maxima for each in done], [each.family for each in done])
    for number, searched in enumerate(done):
        for finding in searched.findings:
            p_value = test.p_value(number, finding.tested, finding.stratum)
            if p_value <= alpha:
                yield dataclasses.replace(finding, p_value=p_value)


def _search_batch(shared: tuple[Study, Plan], batch: list[int], check: Progress) -> list[Searched | str]:
    study, plan = shared
    answers: list[Searched | str] = []
    for number in batch:
        try:
            with collect_notices():
                answers.append(_search(study, *plan[number], check))
        except InputError as error:
            answers.append(str(error))
    return answers


def _search(study: Study, candidate: Candidate, settings: Settings, check: Progress) -> Searched:
    """The very regions that `Study.run` finds under these settings."""
    prepared = study.prepare(settings)
    maxima = _maxima(prepared, settings, check)
    null = NullDistribution.of(maxima[0], maxima[1:])
    if (maxima[0].ravel() <= null.critical_values(settings.alpha)).all():
        return Searched(candidate.family, maxima, [])
    found = prepared.search.find(null, settings.alpha, check)
    found = dataclasses.replace(found, columns={"tested": found.tested, "stratum": found.strata})
    result = study.result(settings, prepared, found, null)
    return Searched(candidate.family, maxima, list(findings_of(result, prepared.tally, candidate.weigh)))


def _maxima(prepared: Prepared, settings: Settings, check: Progress) -> np.ndarray:
    search, draws = prepared.search, seeds(settings.seed, settings.permutations or 0)
    return np.array(
        [search.observed(check), *(search.maxima(prepared.sampler.draw(s), check) for s in draws)]
    )
