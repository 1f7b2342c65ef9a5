"""Discover's controls: the question, and the sidebar that sets its measure and the search."""

import contextlib
from typing import Any

import geopandas as gpd
import streamlit as st

from ...algorithms import ALGORITHMS, Algorithm
from ...core.memo import memo
from ...errors import InputError
from ...examples import EXAMPLES, FURTHER_EXAMPLES, Example
from ...measures import MEASURES, Measure
from ...measures.shared.numeric import fitting_transform
from ...settings import Settings
from .. import state
from ..widgets.charts import show_chart
from ..widgets.controls import control, controls, listed_classes
from ..widgets.text import plain
from . import allow_for, more, through_time


def choose_question() -> type[Measure]:
    """The select box of questions with its menu of examples, and the measure that answers the chosen one."""
    current = type(state.current_settings().measure)
    kinds = list(dict.fromkeys([*MEASURES.values(), current]))
    kind = st.selectbox(
        "Question",
        kinds,
        kinds.index(current),
        lambda kind: kind.question or kind.__name__,
        key=f"question-{state.controls_key()}",
        icon=":material/search:",
    )
    examples = {kind.key: EXAMPLES[kind.key]} if kind.key in EXAMPLES else {}
    examples |= FURTHER_EXAMPLES
    st.menu_button(
        "Examples",
        list(examples),
        key="example",
        on_click=lambda: _show_example(examples[st.session_state["example"]]),
        format_func=lambda name: plain(
            examples[name].title if name in FURTHER_EXAMPLES else f"This question: {examples[name].title}"
        ),
    )
    return kind


def edit_settings(kind: type[Measure], points: gpd.GeoDataFrame) -> Settings:
    """Draw all controls for this kind of measure, and keep what they say. If that is invalid, raise."""
    settings = state.project().question(state.active_layer().name, kind)
    measure, key = settings.measure, f"{state.controls_key()}-{kind.__name__}"
    own_key = f"{key}-measure"
    others = [name for name in measure.parameters() if name != "transform"]
    subjects = [name for name in others if measure.parameters()[name].required]
    own = controls(measure, points, own_key, advanced=False, names=subjects, tips=True)
    in_time = through_time.time_control(settings, points, key)
    general = allow_for.adjustment_controls(settings, points, key)
    own |= controls(measure, points, own_key, advanced=False, names=set(others) - set(subjects), tips=True)
    if "transform" in measure.parameters():
        with contextlib.suppress(InputError):  # raised again below, once the other controls are drawn
            own["transform"] = _transform(measure, measure.replace(**own).column_names(), points, own_key)
    general |= controls(settings, points, key, advanced=False, tips=True)
    explanation = st.container(gap="xsmall", key="explanation")
    classes = [
        each for name, value in own.items() if measure.parameters()[name].kind == "classes" for each in value
    ]
    own |= more.without_classes(measure, set(listed_classes(measure)).difference(classes))
    with contextlib.suppress(InputError):
        measure = measure.replace(**own)
    with st.expander("More", key="more", on_change="rerun") as expander:
        if expander.open:  # Other classes start these controls afresh, since they offer those classes.
            own |= controls(measure, points, f"{own_key}-{hash(tuple(classes))}", advanced=True, names=others)
            general |= _search_controls(settings, points, key)
    measure = measure.replace(**own)
    if measure.null_models != settings.measure.null_models:  # the chosen one may no longer suit
        general["null"] = None
    settings = settings.replace(measure=measure, **general | in_time)
    state.keep(settings)
    if changed := more.in_words(settings, points.crs):
        explanation.caption(f"**Set under More** · {plain(' · '.join(changed))}")
    with explanation:
        explain_measure(measure, points)
    return settings


def explain_measure(measure: Measure, points: gpd.GeoDataFrame) -> None:
    """The reward curve under the present sliders, and the formula."""
    if curve := memo(points, "curve", lambda: measure.curve(points), measure):
        show_chart(curve, height=165)
    formulas = filter(None, [measure.formula, r"\text{reward}(r)=i(r)\cdot\text{points}(r)^{\beta}"])
    lines = r"\\[.5em]".join(formulas)
    st.latex(rf"\footnotesize\begin{{gathered}}{lines}\end{{gathered}}", help=plain(measure.source) or None)


def _show_example(example: Example) -> None:
    state.adopt(example.settings, example.layer())
    st.toast(plain(example.title), duration="long")


def _transform(measure: Measure, names: list[str], points: gpd.GeoDataFrame, key: str) -> str:
    """The transform's control. Other columns start it afresh, at the transform that fits them."""
    advice = memo(points, "advice", lambda: fitting_transform(points, *names), names)
    start = measure.to_dict()["transform"] if names == measure.column_names() else advice.transform
    chosen = control(measure.parameters()["transform"], start, points, f"{key}-transform-{names}")
    st.caption(plain(advice.reason))
    return chosen


def _search_controls(settings: Settings, points: gpd.GeoDataFrame, key: str) -> dict[str, Any]:
    algorithm: Algorithm = settings.algorithm
    kinds = list(dict.fromkeys([*ALGORITHMS.values(), type(algorithm)]))
    kind = st.selectbox(
        "Algorithm", kinds, kinds.index(type(algorithm)), lambda each: each.title, f"{key}-algorithm"
    )
    st.caption(plain(kind.about))
    algorithm = algorithm if kind is type(algorithm) else kind()
    own = controls(algorithm, points, f"{key}-{kind.__name__}")
    return allow_for.search_controls(settings, points, key) | {"algorithm": algorithm.replace(**own)}
