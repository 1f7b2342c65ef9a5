"""The Teach tab: the visitor judges example regions, and the sliders are fitted to that."""

from typing import Any

import geopandas as gpd
import streamlit as st

from ...core.memo import memo
from ...errors import InputError
from ...settings import Settings
from ...tuning.answers import Answer
from ...tuning.numeric_parameters import main_sliders, value_of
from ...tuning.specimens import specimens
from ...tuning.teach import Fit, Lesson
from .. import jobs, state
from ..widgets import region_map
from ..widgets.text import counted, plain
from . import shared
from .sitting import Sitting

_EXAMPLES_JOB, _LESSON_JOB = "examples", "lesson"
_INTRODUCTION = (
    "No need to know what the sliders mean. Say which of two regions you would rather look into, or mark "
    "regions as interesting or not, and the sliders are fitted to your answers. About ten are enough."
)
_MARKS = {"interesting": "Interesting", "dull": "Not interesting"}


def show_teaching() -> None:
    """The pair to judge, and the settings that fit the judgements so far."""
    points, sitting = state.active_layer().data, Sitting.find()
    heading = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    heading.markdown(_INTRODUCTION)
    if sitting is None:
        _offer_examples(points, heading)
        return
    answers, examples = sitting.answers, sitting.examples(points)
    heading.button("Start again", on_click=sitting.start_again, disabled=not answers.given)
    if (lesson := _lesson(points, sitting, examples)) is None:
        return
    pair, telling = memo(lesson, "pair", lambda: answers.next_pair(lesson, len(examples)), answers)
    *sides, outcome = st.columns([3, 3, 2], gap="medium")
    if pair is None:
        sides[0].info("You have seen all the examples.")
    else:
        for column, letter, (own, other) in zip(sides, "AB", (pair, pair[::-1]), strict=True):
            with column:
                _show_example(sitting, letter, own, other, points)
    with outcome:
        _show_next_step(sitting, pair)
        if answers.marks or answers.choices:
            _show_fit(sitting.settings, lesson.fit(answers.marks, answers.choices))
            if not telling:
                st.caption("More answers on these examples are unlikely to change the fit.")


def _offer_examples(points: gpd.GeoDataFrame, heading: Any) -> None:
    settings = state.current_settings()

    def find(job: jobs.Job) -> gpd.GeoDataFrame:
        examples = specimens(points, settings, job.progress)
        if len(examples) < 2:
            raise InputError(
                f"This question finds {counted(len(examples), 'region')} along the sliders, and teaching "
                "needs two. In Discover, try other columns or a higher significance level."
            )
        return examples

    if heading.button("Show me examples", type="primary"):
        shared.start(_EXAMPLES_JOB, find, main_sliders(settings))
    if (examples := shared.finished(shared.find(_EXAMPLES_JOB), "Preparing")) is not None:
        Sitting.begin(settings, examples)
        jobs.forget(_EXAMPLES_JOB)
        st.rerun()


def _lesson(points: gpd.GeoDataFrame, sitting: Sitting, examples: gpd.GeoDataFrame) -> Lesson | None:
    """The examples' scores are large and quickly made, so they are not saved."""
    about = sitting.key, sitting.settings
    job = jobs.find(_LESSON_JOB, about) or jobs.start(
        _LESSON_JOB, lambda job: Lesson(points, sitting.settings, examples["rows"], job.progress), about
    )
    lesson = shared.finished(job, "Preparing")
    if job.cancelled:
        st.button("Go on", on_click=jobs.forget, args=(_LESSON_JOB,), type="primary")
    return lesson


def _show_example(sitting: Sitting, letter: str, own: int, other: int, points: gpd.GeoDataFrame) -> None:
    """The controls' keys name the answers so far, so that a late click cannot land on the next pair."""
    examples, key = sitting.examples(points), f"{letter}-{hash(sitting)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        choice = Answer("better", own, other)
        st.button(
            f"{letter} is better", f"better-{key}", on_click=sitting.answer, args=(choice,), type="primary"
        )
        st.segmented_control(
            f"Mark {letter}",
            list(_MARKS),
            default={True: "interesting", False: "dull", None: None}[sitting.answers.marks.get(own)],
            format_func=_MARKS.__getitem__,
            key=f"mark-{key}",
            on_change=lambda: sitting.answer(Answer(st.session_state[f"mark-{key}"] or "cleared", own)),
            label_visibility="collapsed",
        )
    region_map.show_place(
        points,
        examples,
        own,
        f"example-{letter}",
        (480, 320),
        columns=sitting.settings.measure.column_names(),
    )
    with st.container(key=f"about-{letter}"):
        st.markdown(f"**{letter}.** {plain(examples['sentence'][own])}")


def _show_next_step(sitting: Sitting, pair: tuple[int, int] | None) -> None:
    answers, key = sitting.answers, hash(sitting)
    unmarked = [letter for letter, each in zip("AB", pair or (), strict=False) if each not in answers.marks]
    marked = pair is not None and len(unmarked) < 2
    with st.container(horizontal=True):
        if pair:
            st.button(
                "Next pair",
                f"next-{key}",
                "Go on without choosing between these two. Their marks are kept.",
                sitting.answer,
                (Answer("skipped", *pair),),
                type="primary" if marked else "secondary",
            )
        st.button(
            "Take back",
            f"back-{key}",
            on_click=sitting.take_back,
            disabled=not answers.given,
        )
    if marked:
        step = f"Mark {unmarked[0]} too, choose the better of the two, or go" if unmarked else "Go"
        lacking = not (answers.choices or any(answers.marks.values()))
        advice = " The fit also needs a region that you do like." if lacking else ""
        st.info(f"Noted. {step} on with **Next pair**.{advice}")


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
