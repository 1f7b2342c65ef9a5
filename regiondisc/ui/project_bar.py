"""What every page shows of the project: Undo and Redo, and word of anything that went wrong with it."""

import streamlit as st

from ..project.undo import Action
from . import state, visit
from .widgets.downloads import start_downloads
from .widgets.text import plain


class ProjectBar:
    """The bar's places on the page. Make it before the page is drawn, and `update` it afterwards."""

    def __init__(self) -> None:
        self._tab = visit.begin()
        self._buttons = st.container(key="undo-bar").empty()
        self._warning = st.container(key="project-warning").empty()
        self._shown: object = None
        with st.container(key="unseen-downloads"):
            start_downloads()
        with self._warning, st.spinner("Opening the project", show_time=True):
            state.layers()
        state.record_search()
        self.update()

    def update(self) -> None:
        """Show the present state, which the page may have changed."""
        project = self._tab.project
        actions = project.history.to_undo(), project.history.to_redo()
        if any(actions) and actions != self._shown:
            self._shown = actions
            with self._buttons.container(horizontal=True, gap=None):
                for verb, action in zip(("Undo", "Redo"), actions, strict=True):
                    _button(verb, action, f"{verb}-{[each and each.key for each in actions]}")
        warnings = [f"The layer {name!r} cannot be opened. {why}" for name, why in project.unreadable.items()]
        if project.store.problem:
            warnings.append(
                f"This project is not being saved ({project.store.problem}). You can go on working. "
                "To keep your work, download the project on the Projects page."
            )
        if warnings:
            self._warning.warning("  \n".join(map(plain, warnings)), icon=":material/warning:")
        while self._tab.news:
            st.toast(plain(self._tab.news[0]), duration="long")
            del self._tab.news[0]


def _button(verb: str, action: Action | None, key: str) -> None:
    st.button(
        verb,
        key,
        plain(f"{verb}: {action.label}") if action else None,
        _step,
        (verb, action),
        type="tertiary",
        icon=f":material/{verb.lower()}:",
        disabled=action is None,
        size="small",
    )


def _step(verb: str, action: Action) -> None:
    """Undo or redo just the action that the button named. Another tab may have done something since."""
    tab = visit.current()
    history = tab.project.history
    state.record_search()  # A search that has just ended is recorded while its layer is still there.
    if (history.undo if verb == "Undo" else history.redo)(action):
        tab.news.append(f"{verb}ne: {action.label}")
    else:
        tab.news.append(f"Nothing was {verb.lower()}ne, because the project has changed in another tab.")
    tab.restart_controls()
