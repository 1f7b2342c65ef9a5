"""Running the active layer's search in the background, for Discover and for pages that need its result."""

import dataclasses
import time

import streamlit as st

from ..core.annotations import Annotations
from ..inference.significance import fewest_shuffles
from ..result import Result
from ..settings import Settings
from ..study import Study, usual_draws
from . import jobs, state
from .widgets.text import counted

PATIENCE = 2.0  # seconds for which a rerun waits for regions before it shows progress instead
QUICK_WORK = 5_000_000  # locations times statistics times shuffles that take less than drawing the page again
FIRST_SHUFFLES = 99  # for provisional regions, if that is quick work
DRAWING = 0.25  # seconds for which the search rests after its first regions, so that they are drawn sooner
LIGHT_POINTS = 250_000
LIGHT_POINTS_SLOW_SHUFFLES = 25_000


def require_result() -> Result | None:
    """The final result for the present settings. Until it is there: None, and progress or a Run button."""
    follow()
    return current_result()


def current_result() -> Result | None:
    """The final result for the active layer and its present settings, or None if there is none yet."""
    state.record_search()
    job = jobs.find(state.SEARCH_JOB)
    return job.value if job and job.succeeded and job.about == state.identity() else None


def follow() -> tuple[Result | None, bool]:
    """Search under the present settings: at once if that is light work, else when Run is pressed.

    Draws the progress, the button or the error. Returns the result so far, and whether it is provisional.
    """
    job = jobs.find(state.SEARCH_JOB, state.identity())
    if job is None:
        state.drop_search()
        if _is_light():
            _start()
        job = jobs.find(state.SEARCH_JOB)
    if job is not None and job.value is None:
        job.wait(max(0.0, PATIENCE - job.age))
    if job is None or job.cancelled:
        _offer_run(cancelled=job is not None)
    else:
        jobs.watch(job, "Finding regions" if job.value is None else "Provisional regions")
    if job is None or job.error:
        return None, False
    if (result := current_result()) is not None:
        return result, False
    return job.value, True


def _is_light() -> bool:
    settings = state.current_settings()
    quick = settings.algorithm.needs_shuffles or settings.permutations == 0
    return len(state.active_layer().data) <= (LIGHT_POINTS if quick else LIGHT_POINTS_SLOW_SHUFFLES)


def _offer_run(cancelled: bool) -> None:
    size = counted(len(state.active_layer().data), "point")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button("Run", key="run-search", type="primary", icon=":material/play_arrow:", on_click=_start)
        st.caption("The search was cancelled." if cancelled else f"Searching {size} takes a while.")


def _start() -> None:
    study, settings = state.study(), state.current_settings()

    def work(job: jobs.Job) -> Result:
        def show(result: Result) -> None:
            job.publish(dataclasses.replace(result, annotations=Annotations(rough=True)))
            time.sleep(DRAWING)

        if quick := _provisional_settings(study, settings):
            show(study.run(quick, job.progress))
        return study.run(settings, job.progress, provisional=None if quick else show)

    jobs.start(state.SEARCH_JOB, work, state.identity())


def _provisional_settings(study: Study, settings: Settings) -> Settings | None:
    """Settings that give regions sooner, where that is worth it. The full run reuses their work."""
    if settings.measure.sampling or settings.permutations == 0:
        return None
    if not settings.algorithm.needs_shuffles:
        return settings.replace(permutations=0)
    problem, fewest = study.prepare(settings).problem, fewest_shuffles(settings.alpha)
    shuffles, quick = settings.permutations or usual_draws(settings, problem), QUICK_WORK // problem.sums.size
    first = max(fewest, FIRST_SHUFFLES if quick >= FIRST_SHUFFLES else 0)
    if shuffles <= max(first, quick):
        return None
    return settings.replace(permutations=first if first >= FIRST_SHUFFLES else 0, test_together=False)
