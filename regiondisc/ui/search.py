"""Running the active layer's search in the background, for Discover and for pages that need its result."""

import streamlit as st

from ..inference.significance import fewest_shuffles
from ..result import Result
from ..settings import Settings
from ..study import Study
from . import jobs, state
from .widgets.text import counted

PATIENCE = 2.0  # seconds for which a rerun waits for regions before it shows progress instead
QUICK_WORK = 1_500_000  # points times shuffles that take no longer than drawing the page twice
LIGHT_POINTS = 250_000
LIGHT_POINTS_SLOW_SHUFFLES = 25_000


def require_result() -> Result | None:
    """The final result for the present settings. Until it is there: None, and progress or a Run button."""
    follow()
    return state.current_result()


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
    if (result := state.current_result()) is not None:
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
        if quick := _provisional_settings(study, settings):
            job.publish(study.run(quick, job.progress))
        return study.run(settings, job.progress, provisional=job.publish)

    jobs.start(state.SEARCH_JOB, work, state.identity())


def _provisional_settings(study: Study, settings: Settings) -> Settings | None:
    """Settings that give regions sooner, where that is worth it. The full run reuses their work."""
    if settings.measure.sampling or settings.permutations == 0:
        return None
    if not settings.algorithm.needs_shuffles:
        return settings.replace(permutations=0)
    shuffles = max(settings.permutations or 99, fewest_shuffles(settings.alpha))
    worth_it = shuffles > fewest_shuffles(settings.alpha) and shuffles * len(study.points) > QUICK_WORK
    return settings.replace(permutations=0) if worth_it else None
