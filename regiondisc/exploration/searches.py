"""Running Explore's searches on the same null draws, and testing their regions together."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from ..core.parallel import Progress, run_tasks
from ..errors import InputError, collect_notices, notify
from ..inference import descriptions
from ..inference.chance import drawn
from ..inference.family_wise import FamilyWiseTest
from ..inference.significance import NullDistribution
from ..inference.tails import tail_chance
from ..settings import Settings
from ..space.shuffle import Sampler
from ..study import Prepared, Study
from .candidates import Candidate
from .findings import Finding, findings_of

_ROUNDS = (12, 60, 250)  # after so many searches, the findings so far are reported
_TASKS = 100  # the most in one round


class Searched(NamedTuple):
    """One search that has been run.

    maxima
        Its largest rewards in the data, and then in each draw from its null model.
    overlap_maxima
        For a co-location, the same with each class drawn on its own, as patchy as it is.
    findings
        The regions that pass the test of this search alone. None until they are drawn, which they are only
        if the best of them can pass the test of all the searches.
    """

    family: str
    maxima: np.ndarray
    overlap_maxima: np.ndarray | None
    findings: list[Finding] | None = None


Plan = list[Candidate]


def search_all(
    study: Study,
    plan: Plan,
    executor: Executor | None,
    progress: Progress,
    report: Callable[[list[Searched]], object],
) -> list[Searched]:
    """Run the plan in rounds of growing length. After each but the last, `report` all the searches so far."""
    done: dict[int, Searched] = {}
    refused: dict[int, str] = {}
    progress = progress.part(0, 1, f"{len(plan):,} searches, each against random data")
    for first, end in itertools.pairwise(sorted({min(each, len(plan)) for each in (0, *_ROUNDS, len(plan))})):
        if done:
            report(_in_order(done))
        this_round = progress.part(first / len(plan), end / len(plan))
        batches = [each.tolist() for each in np.array_split(range(first, end), min(end - first, _TASKS))]
        # Drawing regions holds Python's lock, and chance data hardly does. Mixed, they use every core.
        batches = [batches[each] for each in np.random.default_rng(0).permutation(len(batches))]
        answers = dict(run_tasks(_test_batch, (study, plan), batches, executor, this_round.part(0, 0.8)))
        for position, batch in enumerate(batches):
            for number, answer in zip(batch, answers[position], strict=True):
                if isinstance(answer, str):
                    refused[number] = answer
                else:
                    done[number] = answer
        wanted = [(number, done[number].maxima) for number in _promising(done, plan[0].settings.alpha)]
        for position, found in run_tasks(_findings, (study, plan), wanted, executor, this_round.part(0.8, 1)):
            number = wanted[position][0]
            done[number] = done[number]._replace(findings=found)
    if refused:
        notify(
            f"{len(refused):,} of {len(plan):,} searches could not run. "
            f"The first said: {refused[min(refused)]}"
        )
    return _in_order(done)


def _in_order(done: dict[int, Searched]) -> list[Searched]:
    return [done[number] for number in sorted(done)]


def _promising(done: dict[int, Searched], alpha: float) -> list[int]:
    """The searches whose regions are yet to be drawn, and whose best passes the test of all so far."""
    if not done:
        return []
    test = FamilyWiseTest.of([each.maxima for each in done.values()], [each.family for each in done.values()])
    return [
        number
        for place, (number, each) in enumerate(done.items())
        if each.findings is None and test.p_value(place, each.maxima[0]) <= alpha
    ]


def significant(done: list[Searched], alpha: float) -> Iterator[Finding]:
    """The findings that pass the test of all these searches together, with that test's p-values.

    A co-location also gets the test of its overlap, among all the searches for co-location.
    """
    p_values = _p_values([(each.family, each.maxima, each.findings or []) for each in done])
    together = _p_values(
        [
            (str(n), each.overlap_maxima, each.findings or [])
            for n, each in enumerate(done)
            if each.overlap_maxima is not None
        ]
    )
    for finding, p_value in p_values.items():
        if p_value > alpha:
            continue
        p_together = together.get(finding, np.nan)
        verdict = f" {descriptions.overlap(p_together, alpha)}" if finding in together else ""
        yield dataclasses.replace(
            finding, p_value=p_value, p_together=p_together, sentence=finding.sentence + verdict
        )


def _p_values(searches: list[tuple[str, np.ndarray, list[Finding]]]) -> dict[Finding, float]:
    """For searches given by family, maxima and findings."""
    if not searches:
        return {}
    families, maxima, findings = zip(*searches, strict=True)
    test = FamilyWiseTest.of(maxima, families)
    return {
        each: test.p_value(number, each.tested) for number, found in enumerate(findings) for each in found
    }


def _test_batch(shared: tuple[Study, Plan], batch: list[int], check: Progress) -> list[Searched | str]:
    """Each search's outcome, or why it could not run."""
    study, plan = shared
    answers: list[Searched | str] = []
    for _, group in itertools.groupby((plan[number] for number in batch), lambda each: each.draws or each):
        alike = list(group)
        try:
            with collect_notices():
                answers += list(_test(study, alike, len(plan), check))
        except InputError as error:
            answers += [str(error)] * len(alike)
    return answers


def _test(study: Study, alike: Plan, searches: int, check: Progress) -> Iterator[Searched]:
    """For some of the `searches`, which share their draws. Regions that clearly pass are drawn at once."""
    every = [study.prepare(each.settings) for each in alike]
    all_maxima = _maxima(every, every[0].sampler, alike[0].settings, check)
    for candidate, prepared, maxima in zip(alike, every, all_maxima, strict=True):
        settings, overlap = candidate.settings, None
        if settings.has_p_together:
            [overlap] = _maxima([prepared], prepared.overlap_sampler, settings, check)
        null = NullDistribution.of(maxima[0], maxima[1:])
        clear = tail_chance(null.strengths, float(null.strength(maxima[0]))) < settings.alpha / searches
        found = _drawn(study, candidate, prepared, null, check) if clear else None
        yield Searched(candidate.family, maxima, overlap, found)


def _findings(shared: tuple[Study, Plan], search: tuple[int, np.ndarray], check: Progress) -> list[Finding]:
    """For a search's number and maxima."""
    (study, plan), (number, maxima) = shared, search
    with collect_notices():
        prepared = study.prepare(plan[number].settings)
        return _drawn(study, plan[number], prepared, NullDistribution.of(maxima[0], maxima[1:]), check)


def _drawn(
    study: Study, candidate: Candidate, prepared: Prepared, null: NullDistribution, check: Progress
) -> list[Finding]:
    """The very regions that `Study.run` finds under a search's settings."""
    found = prepared.search.find(null, candidate.settings.alpha, check)
    found = dataclasses.replace(found, columns={"found": np.arange(len(found.tested))})
    result = study.result(candidate.settings, prepared, found, null)
    return list(findings_of(result, found.tested[result.regions["found"]], prepared, candidate.weigh))


def _maxima(alike: list[Prepared], sampler: Sampler, settings: Settings, check: Progress) -> list[np.ndarray]:
    """For each search, its maxima in the data and then in each draw."""
    maxima = [[each.search.observed(check)[None]] for each in alike]
    for draws in drawn(sampler, settings.seed, range(settings.permutations or 0)):
        for so_far, each in zip(maxima, alike, strict=True):
            so_far.append(each.search.maxima(draws, check))
    return [np.concatenate(each) for each in maxima]
