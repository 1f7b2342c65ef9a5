"""What one visit holds: its layers, the active one, each layer's settings, the result and past runs.

Everything lives in the visitor's own session, so it never reaches another. Call these from a page or a
widget's callback, never from a background job. Where `layer` is optional, it means the active layer.

::

    state.add_layer(layer)                     # and make it active
    points = state.active_layer().data
    result = state.current_result()            # None unless it is for the present settings; see also `search`
    state.adopt(settings)                      # set every control of Discover
    st.switch_page("pages/discover.py")
"""

import itertools
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ..core.memo import memo
from ..errors import InputError
from ..layers.layer import Layer, from_sample
from ..project.first_settings import first_settings
from ..result import Result
from ..settings import Settings
from ..study import Study
from . import jobs

MOST_RUNS = 50
SEARCH_JOB = "discover"


@dataclass
class Run:
    """A finished search, without its result. `layer` is the layer's name. Set `name` to keep it for good."""

    number: int
    layer: str
    settings: Settings
    regions: int
    coverage: float
    fitness: float
    seconds: float
    name: str = ""

    @property
    def title(self) -> str:
        """The name it was given, or its number."""
        return self.name or f"Run {self.number}"


@dataclass(eq=False)
class _Slot:
    layer: Layer
    number: int
    revision: int
    settings: Settings | None = None
    study: Study | None = None


@dataclass
class _Visit:
    slots: dict[str, _Slot] = field(default_factory=dict)
    active: str = ""
    runs: list[Run] = field(default_factory=list)
    counter: itertools.count = field(default_factory=itertools.count)


def layers() -> dict[str, Layer]:
    """This visit's layers by name, oldest first. A visit starts with the Kola soils."""
    return {name: slot.layer for name, slot in _visit().slots.items()}


def point_layers() -> dict[str, Layer]:
    """The layers that can be searched: those of points, not of polygons, lines or plain rows."""
    return {name: layer for name, layer in layers().items() if layer.holds == "points"}


def add_layer(layer: Layer, *, replace: bool = False, activate: bool = True) -> Layer:
    """Keep a layer and return it as kept. A layer of points becomes the active one.

    If its name is taken it gets a number, unless it is to `replace` that layer, whose settings and runs go.
    """
    visit = _visit()
    if not replace:
        names = itertools.chain([layer.name], (f"{layer.name} ({n})" for n in itertools.count(2)))
        name = next(each for each in names if each not in visit.slots)
        layer = layer if name == layer.name else layer.renamed(name)
    _forget(layer.name)
    visit.slots[layer.name] = _Slot(layer, next(visit.counter), next(visit.counter))
    if activate and layer.holds == "points":
        set_active(layer.name)
    return layer


def remove_layer(name: str) -> None:
    """Drop a layer with its settings and runs."""
    _forget(name)
    _visit().slots.pop(name, None)


def active_layer() -> Layer:
    """The layer of points that Discover and the later pages work on. With none, an `InputError`."""
    visit, searchable = _visit(), point_layers()
    if not searchable:
        raise InputError("There is no layer of points to search. Load a file or a sample on the Data page.")
    if visit.active not in searchable:
        visit.active = list(searchable)[-1]
    return searchable[visit.active]


def set_active(name: str) -> None:
    """Make the named layer of points the active one."""
    visit = _visit()
    if name != visit.active:
        drop_search()
        for slot in visit.slots.values():
            slot.study = None
    visit.active = name


def choose_layer(label: str = "Layer", **options: Any) -> Layer:
    """Draw a select box for the active layer, and return that layer. `options` go to `st.selectbox`."""
    key = "active-layer"
    # Set every time, or on a new page the box would show the first layer.
    st.session_state[key] = active_layer().name
    st.selectbox(
        label, point_layers(), key=key, on_change=lambda: set_active(st.session_state[key]), **options
    )
    return active_layer()


def study(layer: Layer | None = None) -> Study:
    """The layer's `Study`, which keeps geometry and shuffles between runs. It may be handed to a job."""
    slot = _slot(layer)
    if slot.study is None:
        slot.study = Study(slot.layer.data)
    return slot.study


def current_settings(layer: Layer | None = None) -> Settings:
    """The layer's settings, at first those that suit its columns. An `InputError` if no measure does."""
    slot = _slot(layer)
    if slot.settings is None:
        slot.settings = first_settings(slot.layer)
    return slot.settings


def adopt(settings: Settings, layer: Layer | None = None) -> None:
    """Set every control of Discover. A `layer` becomes the active one, and is added if its origin is new."""
    if layer is not None:
        same = [each for each in layers().values() if each.node == layer.node]
        set_active((layer if layer in same else same[0] if same else add_layer(layer)).name)
    slot = _slot(None)
    slot.settings, slot.revision = settings, next(_visit().counter)


def keep(settings: Settings) -> None:
    """For Discover: store what its controls now say."""
    _slot(None).settings = settings


def controls_key() -> str:
    """A prefix for widget keys that changes with the active layer and with each `adopt`."""
    return f"r{_slot(None).revision}"


def identity() -> tuple[int, Settings]:
    """What stands for the active layer under its present settings: a fitting `about` for a job."""
    return _slot(None).number, current_settings()


def current_result() -> Result | None:
    """The final result for the active layer and its present settings, or None if there is none yet."""
    job = jobs.find(SEARCH_JOB)
    return job.value if job and job.succeeded and job.about == identity() else None


def history() -> list[Run]:
    """This visit's runs, newest first: the named ones, and the latest others up to `MOST_RUNS` in all."""
    _record_search()
    return _visit().runs[::-1]


def record(settings: Settings, result: Result, seconds: float, layer: Layer | None = None) -> None:
    """Add a run to the history, or move it to the front. Discover's own runs get there by themselves."""
    visit, name = _visit(), _slot(layer).layer.name
    run = next((each for each in visit.runs if (each.layer, each.settings) == (name, settings)), None)
    if run is None:
        number = 1 + max((each.number for each in visit.runs), default=0)
        run = Run(number, name, settings, len(result.regions), result.coverage, result.fitness, seconds)
    visit.runs = [*(each for each in visit.runs if each is not run), run]
    unnamed = [each for each in visit.runs[:-1] if not each.name]
    if len(visit.runs) > MOST_RUNS and unnamed:
        visit.runs.remove(unnamed[0])


def restore(run: Run) -> None:
    """Go back to a run's layer and settings."""
    adopt(run.settings, layers()[run.layer])


def drop_search() -> None:
    """Stop the search, or let go of its result once that is in the history."""
    _record_search()
    jobs.forget(SEARCH_JOB)


def _record_search() -> None:
    job = jobs.find(SEARCH_JOB)
    if job and job.succeeded:
        memo(job, "recorded", lambda: record(job.about[1], job.value, job.seconds))


def _forget(name: str) -> None:
    visit = _visit()
    if name == visit.active:
        jobs.forget(SEARCH_JOB)
    visit.runs = [run for run in visit.runs if run.layer != name]


def _slot(layer: Layer | None) -> _Slot:
    return _visit().slots[(layer or active_layer()).name]


def _visit() -> _Visit:
    if "visit" not in st.session_state:
        kola = from_sample("kola")
        st.session_state["visit"] = _Visit({kola.name: _Slot(kola, -1, -1)}, kola.name)
    return st.session_state["visit"]
