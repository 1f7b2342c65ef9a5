import gc
import random
import weakref

import pytest

import regiondisc as rd
from regiondisc.layers.layer import from_sample, from_source, from_step
from regiondisc.layers.steps import FilterRange, StackLayers
from regiondisc.project import undo
from regiondisc.project.store import Store
from tests.project import wells


@pytest.fixture
def project(tmp_path):
    project = rd.Project(Store(tmp_path / "project"))
    wells.add(project)
    return project


def shallow(project, name="wells", depth=50):
    return project.replace_layer(name, from_step(FilterRange("depth", at_most=depth), project.layers[name]))


def test_a_run_stays_with_the_version_that_it_was_made_on(project):
    project.name_run(wells.search(project), "all wells")
    shallow(project)
    assert project.settings("wells") == wells.SETTINGS
    wells.search(project)
    assert [(run.title, run.layer) for run in project.runs] == [
        ("Run 2", "wells"),
        ("all wells", "wells (version 1)"),
    ]
    assert [len(project.result(run).points) for run in project.runs] == [
        (wells.table().depth <= 50).sum(),
        300,
    ]
    project.history.undo()
    assert [run.layer for run in project.runs] == ["wells (version 2)", "wells"]


def test_settings_that_no_longer_fit_come_back_with_undo(project):
    project.set_settings("wells", wells.SETTINGS)
    project.replace_layer("wells", from_sample("volcanoes"))
    assert "As" not in project.settings("wells").measure.column_names()
    project.history.undo()
    assert project.settings("wells") == wells.SETTINGS


def test_undo_brings_back_a_layer_and_leaves_later_work_alone(project):
    wells.add(project, "other.csv", 200)
    wells.search(project)
    project.remove_layer("wells")
    assert (list(project.layers), project.runs) == (["other"], [])
    later = wells.SETTINGS.replace(beta=1.5)
    wells.search(project, "other", later)
    assert project.history.undo()
    assert list(project.layers) == ["wells", "other"] and [run.number for run in project.runs] == [2, 1]
    assert (project.settings("wells"), project.settings("other")) == (wells.SETTINGS, later)


def test_an_action_is_undone_once_however_often_it_is_asked_for(project):
    shallow(project)
    last = project.history.to_undo()
    assert [project.history.undo(last), project.history.undo(last)] == [True, False]
    assert len(project.layers["wells"].data) == 300


@pytest.mark.parametrize("seed", range(3))
def test_any_actions_undo_and_redo_like_a_list_of_snapshots(project, seed):
    def snapshot(of=project):
        return [(name, len(layer.data)) for name, layer in of.layers.items()]

    rng, past, future = random.Random(seed), [[], snapshot()], []
    for step in range(30):
        move, names = rng.choice(["add", "remove", "filter", "undo", "undo", "redo"]), list(project.layers)
        if move in ("undo", "redo"):
            source, target = (past, future) if move == "undo" else (future, past)
            possible = len(source) > (move == "undo")
            assert getattr(project.history, move)() == possible
            if possible:
                target.append(source.pop())
        else:
            if move == "add" or not names:
                wells.add(project, count=20 + step)
            elif move == "remove":
                project.remove_layer(rng.choice(names))
            else:
                shallow(project, rng.choice(names), 95 - step)
            past, future = [*past, snapshot()], []
        assert snapshot() == past[-1]
    assert snapshot(rd.Project(Store(project.store.folder))) == past[-1]


def test_a_removed_layer_leaves_memory_at_once_and_the_disk_when_undo_cannot_reach_it(project, monkeypatch):
    monkeypatch.setattr(undo, "MOST_ACTIONS", 2)
    data, files = weakref.ref(project.layers["wells"].data), project.store.folder / "files"
    project.remove_layer("wells")
    gc.collect()
    assert data() is None and len(list(files.iterdir())) == 1
    for _ in range(2):
        project.add_layer(from_sample("worked_example"))
    assert not list(files.iterdir()) and "wells" not in str(
        list(map(project.store.text, project.store.matching()))
    )


def test_a_failed_action_changes_nothing(project):
    with pytest.raises(rd.InputError, match="no layer 'typo'"), project.action("Remove two"):
        project.remove_layer("wells")
        project.remove_layer("typo")
    assert list(project.layers) == ["wells"] and project.history.to_undo().label == "Add wells"


def test_each_question_keeps_its_settings(project):
    first = rd.Settings(rd.Colocation([rd.above("As", 10), rd.low("depth", 0.1)], th=2), beta=1.3)
    project.set_settings("wells", first)
    second = project.question("wells", rd.Correlation)
    assert second.beta == 1.3
    project.set_settings("wells", second.replace(beta=1.7))
    assert project.question("wells", rd.Colocation) == first


@pytest.mark.parametrize(
    ("before", "kind", "expected"),
    [
        (rd.Hotspot(rd.above("As", 10)), rd.BernoulliScan, {"cls": rd.above("As", 10)}),
        (rd.Hotspot(rd.above("As", 10)), rd.Colocation, {"classes": (rd.above("As", 10), rd.high("depth"))}),
        (rd.Colocation([rd.high("As"), rd.low("depth", 0.1)]), rd.Hotspot, {"cls": rd.low("depth", 0.1)}),
        (
            rd.Colocation([rd.low("As"), rd.above("depth", 7)]),
            rd.ColocationWith,
            {"cls": rd.above("depth", 7), "others": (rd.low("As"),)},
        ),
    ],
)
def test_classes_carry_over_to_another_question(project, before, kind, expected):
    project.set_settings("wells", rd.Settings(before))
    measure = project.question("wells", kind).measure
    assert {name: getattr(measure, name) for name in expected} == expected


def test_a_stack_first_asks_which_of_its_kinds_are_neighbours():
    project = rd.Project()
    stack = from_step(StackLayers(["well", "farm"]), from_sample("wells"), from_sample("farms"))
    measure = project.settings(project.add_layer(stack).name).measure
    assert isinstance(measure, rd.CrossK) and (measure.a.column, measure.b.column) == ("polluted", "farm")
    surveys = from_step(StackLayers(["old", "new"]), wells.add(project), wells.add(project, count=99))
    assert isinstance(project.settings(project.add_layer(surveys).name).measure, rd.Colocation)


def test_a_layer_from_a_path_no_longer_needs_that_file(tmp_path):
    wells.table().to_csv(tmp_path / "mine.csv", index=False)
    rd.Project(Store(tmp_path / "project")).add_layer(from_source(tmp_path / "mine.csv"))
    (tmp_path / "mine.csv").unlink()
    assert rd.Project(Store(tmp_path / "project")).layers["mine"].data["As"].tolist() == pytest.approx(
        wells.table()["As"].tolist()
    )
