"""Background work with progress, partial results and Cancel. It goes on while the visitor changes page.

::

    if st.button("Sweep"):
        jobs.start("sweep", lambda job: sweep(study, progress=job.progress), about=settings)
    job = jobs.find("sweep", about=settings)  # None if there is none, or it was for other settings
    if job:
        jobs.watch(job, "Sweeping")  # a bar and Cancel while it runs; its error if it failed
        if job.value is not None:  # what it last published, and in the end what it returned
            draw(job.value)

The work runs in another thread, so it must not call Streamlit or `state`: fetch what it needs first.
"""

import logging
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any

import streamlit as st

from ..errors import Cancelled, InputError, collect_notices
from .shell import show_error
from .widgets.text import plain

POLL_SECONDS = 0.3


class Job:
    """Work in a thread. Read `running`, `cancelled`, `value`, `error`, `notices` and `seconds` freely."""

    def __init__(self, work: Callable[["Job"], Any], about: Any = None) -> None:
        self.about = about
        self.value: Any = None
        self.error: Exception | None = None
        self.notices: list[str] = []
        self.fraction = 0.0
        self.stage = ""
        self.cancelled = False
        self.running = True
        self.updates = 0
        self.seconds = 0.0
        self._started = time.perf_counter()
        self._updated = threading.Event()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def age(self) -> float:
        """Seconds since the start."""
        return time.perf_counter() - self._started

    @property
    def succeeded(self) -> bool:
        """Whether `value` is the final one."""
        return not (self.running or self.cancelled or self.error)

    def progress(self, fraction: float, stage: str = "") -> None:
        """The library's progress callback. It raises `Cancelled` once the job is cancelled."""
        if self.cancelled:
            raise Cancelled
        self.fraction, self.stage = min(max(float(fraction), 0.0), 1.0), stage

    def publish(self, value: Any) -> None:
        """From the work: offer a partial result. A page that watches the job is drawn again."""
        self.value = value
        self.updates += 1
        self._updated.set()

    def cancel(self) -> None:
        """Stop the work at its next progress report. What it has published stays."""
        self.cancelled = self.cancelled or self.running

    def wait(self, seconds: float) -> bool:
        """Wait at most so long for a first value or the end, and say whether either came."""
        return self._updated.wait(seconds)

    def _run(self, work: Callable[["Job"], Any]) -> None:
        try:
            with collect_notices() as self.notices:
                self.value = work(self)
            self.cancelled = False
        except Cancelled:
            self.cancelled = True
        except Exception as error:
            if not isinstance(error, InputError):
                logging.getLogger(__name__).exception("Background work failed")
            self.error = error.with_traceback(None)
        self.seconds, self.running = self.age, False
        self.updates += 1
        self._updated.set()


class _VisitJobs:
    """A visit's jobs by name. They are cancelled when the visit is forgotten."""

    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}
        weakref.finalize(self, _cancel_all, self.jobs)


def start(name: str, work: Callable[[Job], Any], about: Any = None) -> Job:
    """Run `work(job)` in the background, in place of this visit's earlier job of that name.

    `about` is anything comparable that says which inputs the job is for.
    """
    forget(name)
    job = _jobs()[name] = Job(work, about)
    return job


def find(name: str, about: Any = None) -> Job | None:
    """This visit's job of that name, running or ended. Given `about`, only if it was started for that."""
    job = _jobs().get(name)
    return job if job and (about is None or job.about == about) else None


def forget(name: str) -> None:
    """Cancel the job of that name, if any, and drop its value."""
    if job := _jobs().pop(name, None):
        job.cancel()


def watch(job: Job, label: str) -> None:
    """Show progress and Cancel, and rerun the page when the job publishes or ends. Show its error.

    Call it before reading `job.value`, so that no update falls between the two.
    """
    seen = job.updates
    if job.error:
        show_error(job.error)
    elif job.running and not job.cancelled:
        _progress_bar(job, label, seen)


@st.fragment(run_every=POLL_SECONDS)
def _progress_bar(job: Job, label: str, seen: int) -> None:
    if job.updates != seen or job.cancelled:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(job.fraction, plain(f"{label}: {job.stage}" if job.stage else label))
        st.button("Cancel", key=f"cancel {label}", on_click=job.cancel, size="small")


def _jobs() -> dict[str, Job]:
    if "jobs" not in st.session_state:
        st.session_state["jobs"] = _VisitJobs()
    return st.session_state["jobs"].jobs


def _cancel_all(jobs: dict[str, Job]) -> None:
    for job in jobs.values():
        job.cancel()
