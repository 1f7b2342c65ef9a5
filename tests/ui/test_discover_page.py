"""Discover and Learn, run without a browser."""

import gc
import time
import weakref
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import regiondisc as rd
from regiondisc.algorithms import ALGORITHMS
from regiondisc.examples import EXAMPLES
from regiondisc.layers.layer import from_source
from regiondisc.layers.sources import Upload
from regiondisc.measures import MEASURES
from regiondisc.project import runs
from regiondisc.settings import Settings
from regiondisc.ui import past_runs, search, state
from regiondisc.ui.project_bar import ProjectBar

PAGES = Path(__file__).parents[2] / "pages"
VIEWS = ("Table", "Chart", "Ranked patterns", "Other columns", "Points", "Regions and districts")
SCRIPT = f"""
import runpy
import streamlit as st
from regiondisc.ui import state

st.session_state.pop("before", lambda: None)()
if not st.session_state.get("elsewhere"):
    runpy.run_path({str(PAGES / "discover.py")!r})
st.session_state["answer"] = st.session_state.pop("ask", lambda: None)()
"""


class Visit:
    def __init__(self, settings=None, layer=None):
        self.app = AppTest.from_string(SCRIPT, default_timeout=300)
        self.run(lambda: state.adopt(settings, layer) if settings else layer and state.add_layer(layer))

    def run(self, before=lambda: None):
        self.app.session_state["before"] = before
        self.app.run()
        while self.job and self.job.running:
            time.sleep(0.02)
        self.app.run()
        assert not self.app.exception and not self.app.error
        return self

    @property
    def job(self):
        return self.app.session_state["jobs"].jobs.get(state.SEARCH_JOB)

    def ask(self, question):
        self.app.session_state["ask"] = question
        return self.app.run().session_state["answer"]

    def widget(self, kind, label):
        return next(each for each in self.app.get(kind) if label in each.label)

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.run()

    def open(self, **keys):
        for key, value in keys.items():
            self.app.session_state[key] = value
        return self.run()

    def text(self):
        kinds = ("markdown", "caption", "warning", "info", "subheader")
        return " ".join(each.value for kind in kinds for each in self.app.get(kind)).replace("\\", "")


def layer_of(**values):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"lon": 10 + rng.random(400), "lat": 50 + rng.random(400)})
    table = table.assign(**{name: make(table, rng) for name, make in values.items()})
    return from_source(Upload("made.csv", table.to_csv(index=False).encode()))


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(search, "PATIENCE", 300)


def test_the_app_opens_on_kola_solved():
    app = AppTest.from_file(str(PAGES.parent / "app.py"), default_timeout=300).run()
    assert {"As↑, Pb↑, Zn↑", "Sr↑, La↑, Th↑"} <= set(app.dataframe[0].value["pattern"])


@pytest.mark.parametrize("key", MEASURES)
def test_each_measure_shows_its_example_in_every_view_and_its_controls_change_nothing(key):
    example = EXAMPLES[key]
    settings = example.settings.replace(permutations=99)
    visit = Visit(settings, example.layer()).open(more=True)
    assert visit.ask(state.current_settings) == settings
    assert visit.job.value.sentence(0) in visit.text().replace("\u2060", "")
    for view in VIEWS:
        assert not visit.open(view=view).app.warning


def test_each_question_gives_a_result_or_says_what_it_needs():
    visit = Visit(EXAMPLES["colocation"].settings.replace(permutations=19))
    for kind in MEASURES.values():
        visit.set("selectbox", "Question", kind)
        assert visit.app.warning or type(visit.ask(search.current_result).settings.measure) is kind


@pytest.mark.parametrize("key", ALGORITHMS)
def test_each_algorithm_runs_from_its_controls(key):
    visit = Visit(Settings(rd.Hotspot(rd.high("As")), permutations=19)).open(more=True)
    visit.app.session_state["more"] = True
    visit.widget("selectbox", "Algorithm").set_value(ALGORITHMS[key])
    result = visit.run().ask(search.current_result)
    assert result.settings.algorithm == ALGORITHMS[key]() and len(result.regions)


def test_adopt_sets_the_controls_even_beyond_a_slider_s_usual_ends():
    measure = rd.Colocation([rd.above("As", 2.5), rd.low("Cu", 0.1), rd.high("Zn")], th=1.33, eta=4)
    settings = Settings(measure, beta=2.5, max_gap=12_345.6, min_points=7, permutations=19)
    visit = Visit().set("slider", "Threshold", 2.0).run(lambda: state.adopt(settings)).open(more=True)
    assert [visit.widget("slider", name).value for name in ("Threshold", "strength", "size")] == [
        1.33,
        4,
        2.5,
    ]
    assert visit.ask(state.current_settings) == settings


def test_a_result_is_current_only_under_its_own_settings():
    visit = Visit()
    other = EXAMPLES["colocation"].settings.replace(beta=1.5)
    assert visit.ask(search.current_result) is not None
    assert visit.ask(lambda: state.adopt(other) or search.current_result()) is None


def test_settings_survive_another_page_and_belong_to_their_layer():
    visit = Visit().set("slider", "Threshold", 2.0).open(elsewhere=True).open(elsewhere=False)
    assert visit.widget("slider", "Threshold").value == 2
    visit.run(lambda: state.add_layer(EXAMPLES["low_variance"].layer()))
    assert visit.widget("slider", "Threshold").value == 1
    assert visit.set("selectbox", "Layer", "Kola soils").widget("slider", "Threshold").value == 2


def test_old_results_are_freed_and_the_history_is_bounded(monkeypatch):
    monkeypatch.setattr(runs, "MOST_RUNS", 3)
    visit = Visit(EXAMPLES["colocation"].settings.replace(permutations=19))
    first = weakref.ref(visit.job.value)
    visit.ask(lambda: past_runs.name_run(past_runs.history()[0], "kept"))
    for th in (1.1, 1.2, 1.3, 1.4):
        visit.set("slider", "Threshold", th)
    assert [run.settings.measure.th for run in visit.ask(past_runs.history)] == [1.4, 1.3, 1]
    gc.collect()
    assert first() is None


def test_one_visitor_s_layers_do_not_reach_another():
    Visit(layer=layer_of(secret=lambda _, rng: rng.random(400)))
    assert list(Visit().ask(state.layers)) == ["Kola soils"]


def test_a_heavy_search_waits_for_run(monkeypatch):
    monkeypatch.setattr(search, "LIGHT_POINTS", 100)
    visit = Visit()
    assert visit.job is None
    visit.widget("button", "Run").click()
    assert "Region 1," in visit.run().text()
    assert "Region 1," not in visit.set("slider", "Threshold", 2.0).text()


def test_constant_columns_noise_and_no_classes_each_get_advice():
    constant = Visit(layer=layer_of(As=lambda *_: 5))
    assert isinstance(constant.ask(state.current_settings).measure, rd.Density)
    noise = layer_of(As=lambda _, rng: rng.random(400))
    assert "No region stands out" in Visit(Settings(rd.Hotspot(rd.high("As")), alpha=0.01), noise).text()
    visit = Visit().set("multiselect", "Classes", [])
    assert "Add classes" in visit.text() and visit.widget("slider", "Threshold")


def test_another_column_gets_the_transform_that_fits_it():
    layer = layer_of(
        even=lambda _, rng: rng.normal(size=400), skewed=lambda _, rng: rng.lognormal(0, 1.5, 400)
    )
    visit = Visit(Settings(rd.HighVariance("even"), permutations=19), layer).set(
        "selectbox", "Column", "skewed"
    )
    assert visit.ask(state.current_settings).measure.transform == "log" and "logarithms" in visit.text()
    assert visit.set("selectbox", "Transform", "none").ask(state.current_settings).measure.transform == "none"


def test_a_confounder_is_filtered_out_in_one_click():
    layer = layer_of(
        depth=lambda table, rng: np.where(table.lon < 10.3, 250, 30) + rng.random(400),
        As=lambda table, rng: np.where(table.lon < 10.3, 1, 60 + rng.random(400)),
    )
    visit = Visit(Settings(rd.Hotspot(rd.above("As", 50), r_hot=0)), layer).open(view="Other columns")
    assert "**depth** is higher here" in visit.text()
    visit.app.session_state["view"] = "Other columns"
    visit.widget("button", "≤").click()
    kept = visit.run().ask(state.active_layer).data
    assert len(kept) == (layer.data["depth"] < 100).sum()


def test_learn_gives_the_worked_example_and_follows_the_sliders():
    app = AppTest.from_file(str(PAGES / "learn.py"), default_timeout=300).run()
    assert app.dataframe[1].value.iloc[0, 1:].tolist() == pytest.approx([1.875, 2.25, 1])
    assert app.dataframe[3].value["reward"].tolist() == pytest.approx([5.46875, 0, 0])
    app.toggle[0].set_value(True).run()
    assert app.dataframe[3].value["interestingness"].tolist() == pytest.approx([1.09375, 8 / 33, 5 / 7])
    for slider, value in zip(app.slider, (1.5, 2.0, 2.0), strict=True):
        slider.set_value(value)
    assert app.run().dataframe[3].value["reward"][0] == pytest.approx((0.375 * 0.75) ** 2 * 5**2)


def test_own_cuts_and_sliders_survive_a_look_at_another_question():
    settings = Settings(rd.Colocation([rd.above("As", 2.5), rd.high("Pb", 0.9)], th=1.5), permutations=19)
    visit = Visit(settings).set("selectbox", "Question", rd.Hotspot).set("slider", "size", 1.5)
    assert visit.ask(state.current_settings).measure.cls == rd.above("As", 2.5)
    assert visit.set("selectbox", "Question", rd.Colocation).ask(state.current_settings) == settings
    assert visit.set("selectbox", "Question", rd.Hotspot).widget("slider", "size").value == 1.5


@pytest.mark.parametrize("more", [False, True])
def test_what_is_set_under_more_shows_outside_it_and_goes_with_its_class(more):
    arsenic, lead, zinc = map(rd.high, ["As", "Pb", "Zn"])
    measure = rd.Colocation([arsenic, lead, zinc], must_include=[zinc], patterns=[(lead, zinc)])
    visit = Visit(Settings(measure, permutations=19, max_gap=50_000)).open(more=more)
    assert "Seed pattern: Zn↑ · Allowed patterns: Pb↑ + Zn↑" in visit.text()
    assert "Widest gap: 50 km" in visit.text()
    visit.app.session_state["more"] = more
    visit.set("multiselect", "Classes", [arsenic, lead])
    assert visit.ask(state.current_settings).measure == rd.Colocation([arsenic, lead])
    assert "Seed pattern:" not in visit.text()


def test_the_first_screen_has_nothing_set_under_more():
    assert "Set under More" not in Visit().text()


def test_work_goes_on_where_nothing_can_be_saved(data_folder):
    data_folder.write_text("a file in the way")
    visit = Visit().set("slider", "Threshold", 2.0)
    visit.ask(ProjectBar)
    assert "not being saved" in visit.text() and "Region 1," in visit.text()


def test_long_patterns_get_rows_high_enough_to_wrap():
    names = [f"{name} by aqua regia, total" for name in ("arsenic", "lead")]
    layer = layer_of(**dict.fromkeys(names, lambda table, rng: (table.lon < 10.3) + rng.random(400)))
    ranking = Visit(layer=layer).app.dataframe[0]
    assert all(name in ranking.value["pattern"][0] for name in names) and ranking.proto.row_height > 4 * 14


def test_a_job_stores_its_value_with_the_layer_that_it_was_started_on():
    visit = Visit()
    keep = visit.ask(lambda: state.keeper("found"))
    visit.run(lambda: state.add_layer(layer_of(As=lambda _, rng: rng.random(400))))
    keep([1, 2])
    project = visit.ask(state.project)
    assert (project.recall("found", "Kola soils"), project.recall("found", "made")) == ([1, 2], None)


def test_a_layer_box_that_reports_its_old_value_does_not_undo_another_choice():
    def report_late():
        st.session_state["old box"] = "Kola soils"
        state._layer_chosen("old box", "Kola soils")
        return state.active_layer().name

    assert Visit(layer=layer_of(As=lambda _, rng: rng.random(400))).ask(report_late) == "made"
