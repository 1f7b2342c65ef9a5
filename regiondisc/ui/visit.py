"""One browser tab's hold on its project. The tab's address names the project, so a reload finds it again.

Tabs on one project share it. Each notes the values that its page was drawn from, and writes none that
another tab has changed since: it starts its controls afresh, and says so.
"""

import functools
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from ..errors import InputError
from ..layers.layer import from_sample
from ..project.library import Library, projects_folder
from ..project.project import Project
from ..study import Study
from . import access

PARAMETER = "project"

_GONE = "No saved project has that address: it was deleted, or nothing was done in it. This is a new one."
_CHANGED = "This project was changed in another tab, and this one now shows that. Repeat your last change."


@dataclass(eq=False)
class Visit:
    """What belongs to the tab alone.

    Attributes
    ----------
    active
        The key of its active layer.
    controls
        Part of the controls' keys. It is random, since a tab that reconnects sends its old values.
    seen, defaults
        By key, the stored texts that its page was drawn from, and what it took where there was none.
    news
        Messages that are yet to be shown.
    scratch
        A page's bulky values, until the controls restart.
    """

    address: str
    project: Project
    active: str = ""
    controls: str = field(default_factory=lambda: secrets.token_hex(4))
    seen: dict[str, str | None] = field(default_factory=dict)
    study: Study | None = None
    defaults: dict[str, Any] = field(default_factory=dict)
    news: list[str] = field(default_factory=list)
    scratch: dict[str, Any] = field(default_factory=dict)

    def note(self, key: str) -> None:
        """Note that the page is drawn from this key's value."""
        self.seen.setdefault(key, self.project.store.text(key))

    def is_stale(self, key: str) -> bool:
        """Whether another tab has changed this key since the page was drawn from it."""
        return key in self.seen and self.seen[key] != self.project.store.text(key)

    def wrote(self, key: str) -> None:
        """Note that this tab has changed the key itself."""
        self.seen.pop(key, None)
        self.note(key)

    def restart_controls(self) -> None:
        """Have the controls start afresh from the stored values."""
        self.controls = secrets.token_hex(4)
        self.seen, self.scratch = {}, {}


def library() -> Library:
    """The saved projects."""
    return _library(projects_folder())


def current() -> Visit:
    """This tab's visit."""
    if "visit" not in st.session_state:
        _enter(st.query_params.get(PARAMETER))
    return st.session_state["visit"]


def begin() -> Visit:
    """Before each page: follow the tab's address, and take in what other tabs have done."""
    visit = current()
    visit.project.store.refresh()
    address = st.query_params.get(PARAMETER, visit.address)
    if address != visit.address or visit.project.store.deleted:
        visit = _enter(address)
    if PARAMETER not in st.query_params:  # Streamlit clears it when the page changes.
        st.query_params[PARAMETER] = visit.address
    with visit.project.store.lock:
        stale = any(map(visit.is_stale, list(visit.seen)))
    if stale:
        visit.restart_controls()
        visit.news.append(_CHANGED)
    visit.seen = {}
    return visit


def switch(address: str, project: Project) -> Visit:
    """Go on with another project in this tab. Its controls and jobs are left behind."""
    if "visit" in st.session_state:
        st.session_state.clear()
    visit = st.session_state["visit"] = Visit(address, project, project.store.get("active", ""))
    st.query_params[PARAMETER] = address
    return visit


def start_new() -> Visit:
    """Go on with a new project, which has the Kola soils to look at."""
    address, project = library().create()
    project.add_layer(from_sample("kola"), (), incidental=True)
    return switch(address, project)


def _enter(address: str | None) -> Visit:
    """Open the project at an address. With none, the user who started the dashboard resumes their last."""
    if address is None and access.is_owner():
        address = library().latest()
    try:
        project, news = address and library().open(address), _GONE
    except InputError as error:
        project, news = None, f"{error} This is a new one."
    if address and project:
        return switch(address, project)
    visit = start_new()
    visit.news += [news] if address else []
    return visit


@functools.cache
def _library(folder: Path) -> Library:
    return Library(folder)
