"""Starting Explore's searches, and keeping each one's findings in the project."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

import geopandas as gpd
import streamlit as st

from ...core.memo import memo
from ...exploration.explore import explore
from ...project.region_tables import from_plain, to_plain
from ...settings import Settings
from .. import jobs, state
from ..widgets.controls import column_choices
from ..widgets.text import plain

_SEARCHES = "searches"  # a list of {"id", "columns", "adjust_for"}, the one on show first
_NEW = "new search"  # one that has ended and is not yet in that list
_KINDS = ("number", "boolean", "category")
_INTRODUCTION = (
    "**No question in mind?** Explore tries every usable column for hot spots and small anomalies, for "
    "things that are high together, and for places where values vary or correlate unusually. It keeps what "
    "beats chance once the whole search is allowed for, and groups that by place."
)


class Shown(NamedTuple):
    """The findings on show. Unless they are `final`, the search is running or was `stopped`."""

    key: str
    findings: gpd.GeoDataFrame
    notices: Sequence[str]
    final: bool = True
    stopped: bool = False


def follow() -> Shown | None:
    """Draw the controls and the progress. Returns the findings so far, or those of an earlier search."""
    source, *places = st.columns([4, 5, 4, 2], vertical_alignment="bottom")
    with source:
        points = state.choose_layer().data
    job = jobs.find(_job_name())
    if job and job.succeeded:
        jobs.forget(_job_name())
        job = None
    searches = _finished_searches()
    _controls(points, job, job.about if job else searches[0] if searches else {}, places)
    if job:
        jobs.watch(job, "Exploring")
        if job.succeeded:
            st.rerun()
    if len(searches) > (job is None):
        _choose(searches, job)
    if job and job.value is not None and not job.error:
        return Shown(job.about["id"], job.value, job.notices, False, job.cancelled)
    if job is None and searches:
        return _recalled(searches[0]["id"], points)
    st.markdown("The search was cancelled." if job and job.cancelled else _INTRODUCTION)
    return None


def _job_name() -> str:
    """Each layer has a job of its own, so that a search of one does not cancel that of another."""
    return f"explore {state.project().key(state.active_layer().name, 'version')}"


def _controls(
    points: gpd.GeoDataFrame, job: jobs.Job | None, last: dict[str, Any], places: list[Any]
) -> None:
    offered, key = column_choices(points, _KINDS), f"{_job_name()}-{last.get('id')}"
    allow_for = Settings.parameters()["adjust_for"]
    asked = {
        "columns": places[0].multiselect(
            "Columns to search",
            offered,
            last.get("columns"),
            key=f"columns-{key}",
            placeholder="All usable columns",
            persist_state="session",
        ),
        "adjust_for": places[1].multiselect(
            "Allow for",
            column_choices(points, allow_for.holds),
            last.get("adjust_for"),
            key=f"adjust-{key}",
            help=plain(allow_for.help),
            placeholder="Nothing",
            persist_state="session",
        ),
    }

    busy = job is not None and job.running and not job.cancelled
    if places[2].button(
        "Search", type="primary", icon=":material/manage_search:", width="stretch", disabled=busy
    ):
        _start(points, asked | {"id": secrets.token_hex(4)})
        st.rerun()


def _start(points: gpd.GeoDataFrame, search: dict[str, Any]) -> None:
    """The job saves its findings itself, since the visitor may have left the page by then."""
    keep_findings, keep_search = (
        state.keeper(name, "version") for name in (f"findings {search['id']}", _NEW)
    )

    def work(job: jobs.Job) -> gpd.GeoDataFrame:
        names, covariates = search["columns"] or None, search["adjust_for"]
        found = explore(points, names, adjust_for=covariates, progress=job.progress, provisional=job.publish)
        keep_findings({"findings": to_plain(found), "notices": job.notices})
        keep_search(search)
        return found

    jobs.start(_job_name(), work, search)


def _finished_searches() -> list[dict[str, Any]]:
    """The list, with any new search put first. That replaces only a search of the very same question."""
    searches, new = state.recall(_SEARCHES, [], "version"), state.recall(_NEW, scope="version")
    if new is not None:
        same = [each for each in searches if each | {"id": new["id"]} == new]
        searches = [new, *(each for each in searches if each not in same)]
        state.remember(_SEARCHES, searches, "version")
        for name in [_NEW, *(f"findings {each['id']}" for each in same if each != new)]:
            state.remember(name, None, "version")
    return searches


def _choose(searches: list[dict[str, Any]], job: jobs.Job | None) -> None:
    """The list of this layer's finished searches. It waits while another runs."""
    labels = {each["id"]: _label(each) for each in searches}
    key = f"search-{job and job.about['id']}-{'-'.join(labels)}"

    def show() -> None:
        chosen = st.session_state[key]
        state.remember(_SEARCHES, sorted(searches, key=lambda each: each["id"] != chosen), "version")
        jobs.forget(_job_name())

    st.selectbox(
        "Findings on show",
        labels,
        None if job else 0,
        labels.__getitem__,
        key,
        on_change=show,
        placeholder="Choose an earlier search",
        disabled=job is not None and job.running and not job.cancelled,
        label_visibility="collapsed",
    )


def _label(search: dict[str, Any]) -> str:
    names, covariates = (", ".join(map(str, search[name])) for name in ("columns", "adjust_for"))
    return f"Search of {names or 'all usable columns'}" + (
        f", allowing for {covariates}" if covariates else ""
    )


def _recalled(key: str, points: gpd.GeoDataFrame) -> Shown:
    def read() -> Shown:
        stored = state.recall(f"findings {key}", scope="version")
        return Shown(key, from_plain(stored["findings"], points.crs), stored["notices"])

    return memo(points, "findings", read, key)
