"""The Teach tab: the visitor judges example regions, and the sliders are fitted to that."""

from dataclasses import dataclass, field

import geopandas as gpd
import streamlit as st

from ...core.parallel import Progress
from ...errors import InputError
from ...settings import Settings
from ...tuning.numeric_parameters import main_sliders, value_of
from ...tuning.specimens import specimens
from ...tuning.teach import Fit, Lesson
from .. import jobs, state
from ..widgets import region_map
from ..widgets.text import counted, plain
from . import shared

JOB = "teach"

_INTRODUCTION = (
    "No need to know what the sliders mean. Say which of two regions you would rather look into, or mark "
    "regions as interesting or not, and the sliders are fitted to your taste. About ten answers are enough."
)
_MARKS = {True: "Interesting", False: "Not interesting"}


@dataclass(eq=False)
class _Sitting:
    """The examples, the judgements so far, and the pair on show."""

    examples: gpd.GeoDataFrame
    lesson: Lesson
    marks: dict[int, bool] = field(default_factory=dict)
    choices: list[tuple[int, int]] = field(default_factory=list)
    shown: list[tuple[int, int]] = field(default_factory=list)
    pair: tuple[int, int] | None = None
    telling: bool = True

    def advance(self, choice: tuple[int, int] | None = None) -> None:
        """Take the choice, if one was made, and go on to a telling pair or else to unseen examples."""
        self.choices += [choice] if choice else []
        self.shown += [self.pair] if self.pair else []
        unseen = sorted(set(self.examples.index).difference(*self.shown))
        self.pair = self.lesson.question(self.marks, self.choices, self.shown)
        self.telling = self.pair is not None
        if self.pair is None and unseen:
            self.pair = unseen[0], (unseen[0] + 1) % len(self.examples)


def show_teaching() -> None:
    """The pair to judge, and the settings that fit the judgements so far."""
    job, points, settings = shared.find(JOB), state.active_layer().data, state.current_settings()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(_INTRODUCTION)
        begun = job is not None and job.succeeded
        if st.button(
            "Start again" if begun else "Show me examples", type="secondary" if begun else "primary"
        ):
            shared.start(JOB, lambda job: _prepare(points, settings, job), main_sliders(settings))
            st.rerun()
    if (sitting := shared.finished(job, "Preparing")) is None:
        return
    *sides, outcome = st.columns([3, 3, 2], gap="medium")
    if sitting.pair is None:
        sides[0].info("You have seen all the examples.")
    for side, column in enumerate(sides if sitting.pair else ()):
        with column:
            _show_example(sitting, side, points)
    with outcome:
        if sitting.pair:
            st.button("Next pair", on_click=sitting.advance, help="Go on without choosing between these two.")
        if sitting.marks or sitting.choices:
            _show_fit(sitting.lesson.settings, sitting.lesson.fit(sitting.marks, sitting.choices))
            if not sitting.telling:
                st.caption("More answers on these examples are unlikely to change the fit.")


def _prepare(points: gpd.GeoDataFrame, settings: Settings, job: jobs.Job) -> _Sitting:
    overall = Progress(job.progress)
    finding, scoring = overall.part(0, 0.8, "finding examples"), overall.part(0.8, 1, "scoring them")
    examples = specimens(points, settings, lambda share, _: finding(share))
    if len(examples) < 2:
        raise InputError(
            f"This question finds {counted(len(examples), 'region')} along the sliders, and teaching "
            "needs two. In Discover, try other columns or a higher significance level."
        )
    sitting = _Sitting(examples, Lesson(points, settings, examples["rows"], lambda share, _: scoring(share)))
    sitting.advance()
    return sitting


def _show_example(sitting: _Sitting, side: int, points: gpd.GeoDataFrame) -> None:
    assert sitting.pair
    own, other, letter = sitting.pair[side], sitting.pair[1 - side], "AB"[side]
    key = f"mark-{letter}-{id(sitting)}-{len(sitting.shown)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(f"{letter} is better", on_click=sitting.advance, args=((own, other),), type="primary")
        st.segmented_control(
            f"Mark {letter}",
            list(_MARKS),
            default=sitting.marks.get(own),
            format_func=_MARKS.__getitem__,
            key=key,
            on_change=_mark,
            args=(sitting, own, key),
            label_visibility="collapsed",
        )
    region_map.show_place(points, sitting.examples, own, f"example-{letter}", size=(480, 320))
    with st.container(key=f"about-{letter}"):
        st.markdown(f"**{letter}.** {plain(sitting.examples['sentence'][own])}")


def _mark(sitting: _Sitting, example: int, key: str) -> None:
    sitting.marks.pop(example, None)
    if st.session_state[key] is not None:
        sitting.marks[example] = st.session_state[key]


def _show_fit(before: Settings, fit: Fit) -> None:
    moves = [
        f"- {plain(shared.name_of(before, name))}: {value_of(before, name):g} → **{value:g}**"
        for name, value in fit.changed.items()
    ]
    with st.container(border=True, key="fit"):
        subject = "These settings agree" if moves else "The settings you started with agree"
        st.markdown(f"{subject} with **{fit.satisfied} of {counted(fit.total, 'judgement')}**.")
        if moves:
            st.markdown("\n".join(moves))
        if fit.held and "beta" in fit.changed:
            held = plain(shared.name_of(before, fit.held))
            st.caption(f"{held} stays: only the balance of the two weights matters for a ranking.")
        in_use = fit.settings == state.current_settings()
        label = "The sliders are set" if in_use else "Set the sliders"
        st.button(label, on_click=state.adopt, args=(fit.settings,), disabled=in_use, type="primary")
