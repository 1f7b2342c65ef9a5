import copy
import json
import os
import runpy
import sqlite3

import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.examples import EXAMPLES
from regiondisc.layers.layer import from_sample, from_source, from_step
from regiondisc.layers.steps import AttachTable, FilterRange
from regiondisc.project.recipe import MAX_BYTES
from tests.export import cases

SETTINGS = rd.Settings(rd.Hotspot("a", gamma2=1.25), beta=1.1, seed=3, permutations=19)


@pytest.fixture
def project(tmp_path):
    """A folder with two data files and the recipe that joins, filters and searches them; and their layer."""
    folder = tmp_path / "project"
    (folder / "data").mkdir(parents=True)
    points = cases.found().points
    sites = pd.DataFrame({"key": points.index, "lon": -points.geometry.x, "lat": points.geometry.y})
    sites.to_csv(folder / "data/sites.csv", index=False)
    pd.DataFrame({"key": points.index, "a": points["a"]}).to_csv(folder / "data/lab.csv", index=False)
    read = from_source(folder / "data/sites.csv", rd.ReadOptions(positive_west=True))
    joined = from_step(AttachTable("key"), read, from_source(folder / "data/lab.csv", shape="table"))
    layer = from_step(FilterRange("key", at_most=549), joined)
    rd.Recipe.of(layer, SETTINGS).save(folder / "r.json")
    return folder, layer


def uploads(folder):
    return [rd.Upload(f"copy of {path.name}", path.read_bytes()) for path in (folder / "data").iterdir()]


def assert_same(result, expected):
    assert len(expected.regions)
    np.testing.assert_array_equal(result.labels, expected.labels)
    pd.testing.assert_frame_equal(result.regions, expected.regions, check_exact=True)


def test_a_moved_folder_replays_to_the_identical_result(project, tmp_path):
    folder, layer = project
    assert str(tmp_path) not in (folder / "r.json").read_text()
    moved = folder.rename(tmp_path / "elsewhere")
    assert_same(rd.Recipe.read(moved / "r.json").run(), rd.Study(layer.data).run(SETTINGS))


def test_a_sqlite_database_moves_with_its_folder(tmp_path):
    (tmp_path / "old data").mkdir()
    table = pd.read_csv(rd.save(cases.found(), tmp_path / "points.csv"))
    table.to_sql("wells", sqlite3.connect(tmp_path / "old data/wells.db"), index=False)
    rd.Recipe.of(from_source(f"sqlite:///{tmp_path}/old data/wells.db"), SETTINGS).save(
        tmp_path / "old data/r.json"
    )
    recipe = rd.Recipe.read((tmp_path / "old data").rename(tmp_path / "new data") / "r.json")
    assert len(recipe.layer().data) == 600
    with pytest.raises(rd.InputError, match="needs the database"):
        recipe.layer_from()


def test_a_download_names_no_folder_and_finds_files_beside_it(project):
    folder, layer = project
    text = rd.Recipe.of(layer, SETTINGS).to_json()
    assert "/" not in text
    (folder / "data/r.json").write_text(text)
    assert len(rd.Recipe.read(folder / "data/r.json").layer().data) == 550


def test_a_changed_or_missing_source_is_named(project):
    folder, _ = project
    with open(folder / "data/lab.csv", "a") as file:
        file.write("600,True\n")
    with pytest.raises(rd.InputError, match="'lab.csv' has changed"):
        rd.Recipe.read(folder / "r.json").run()
    (folder / "data/lab.csv").unlink()
    with pytest.raises(rd.InputError, match="lab.csv', which is missing"):
        rd.Recipe.read(folder / "r.json").run()


def test_a_recipe_never_overwrites_its_source(project):
    folder, layer = project
    with pytest.raises(rd.InputError, match="never overwritten"):
        rd.Recipe.of(layer, SETTINGS).save(folder / "data/lab.csv")


def test_an_uploaded_recipe_opens_no_path(project, monkeypatch):
    folder, layer = project
    monkeypatch.chdir(folder)
    absolute = json.loads((folder / "r.json").read_text()) | {"layer": layer.origin}
    for text in ((folder / "r.json").read_text(), json.dumps(absolute)):
        recipe = rd.Recipe.from_json(text)
        assert [node.name for node in recipe.needs()] == ["sites.csv", "lab.csv"]
        with pytest.raises(rd.InputError, match="Upload"):
            recipe.layer_from()
        pd.testing.assert_frame_equal(recipe.layer_from(uploads(folder)).data, layer.data)


def test_loaded_layers_supply_what_they_can(project):
    folder, layer = project
    recipe, sites = rd.Recipe.from_json((folder / "r.json").read_bytes()), layer.previous.previous
    assert recipe.layer_from(loaded=[layer]) is layer and not recipe.needs([layer])
    assert [node.name for node in recipe.needs([sites])] == ["lab.csv"]
    assert len(recipe.needs([from_source(folder / "data/sites.csv")])) == 2  # It was read another way.
    lab = rd.Upload("lab.csv", (folder / "data/lab.csv").read_bytes())
    pd.testing.assert_frame_equal(recipe.layer_from([lab], [sites]).data, layer.data)


def test_the_script_runs_and_gives_the_same_result(project, monkeypatch):
    folder, layer = project
    (folder / "script.py").write_text(rd.Recipe.read(folder / "r.json").to_python(), "utf-8")
    assert_same(runpy.run_path(folder / "script.py")["result"], rd.Study(layer.data).run(SETTINGS))


AWKWARD = [rd.equals("it's\n\"", "'); 1/0 #"), rd.low("x", 0.1), rd.below("y", -1e-7), "z"]
ALL_SETTINGS = [
    *(example.settings for example in EXAMPLES.values()),
    rd.Settings(rd.Colocation(AWKWARD, patterns=[AWKWARD[:2]]), rd.SCMRG(level=2), max_gap=0.1, alpha=0.2),
    rd.Settings(rd.PriorColocation(AWKWARD, hierarchy={"z": AWKWARD[:2]})),
]


@pytest.mark.parametrize("settings", ALL_SETTINGS, ids=lambda each: each.measure.key)
def test_all_settings_survive_the_file_and_the_script(settings, monkeypatch):
    recipe = rd.Recipe.of(from_sample("worked_example"), settings)
    assert rd.Recipe.from_json(recipe.to_json()) == recipe
    monkeypatch.setattr(rd, "discover", lambda _, measure, **options: rd.Settings(measure, **options))
    exec(recipe.to_python(), names := {})
    assert names["result"] == settings


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not valid JSON"),
        (b'{"format": "regiondisc recipe",\n', "line 2"),
        (b"\x89PNG\xff\xfe", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b" " * (MAX_BYTES + 1), "over 10 MB"),
        (b'{"type": "FeatureCollection"}', "not a recipe"),
        (b'{"format": "regiondisc recipe", "version": 99, "new": 1}', "version 99.*Upgrade"),
        (b'{"format": "regiondisc recipe", "version": "1"}', "damaged"),
        (b'{"format": "regiondisc recipe", "version": 1}', "damaged.*'settings'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_get_a_clear_message(content, message):
    with pytest.raises(rd.InputError, match=message):
        rd.Recipe.from_json(content)


def test_a_recipe_resaved_by_an_editor_opens(project):
    text = (project[0] / "r.json").read_text()
    for encoding in ("utf-8-sig", "utf-16"):
        assert rd.Recipe.from_json(text.replace("\n", "\r\n").encode(encoding)) == rd.Recipe.from_json(text)


def places(value, trail=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, each in items for place in [(*trail, key), *places(each, (*trail, key))]]


def test_any_wrong_value_is_an_input_error(project):
    folder, layer = project
    whole, refused, given = json.loads((folder / "r.json").read_text()), 0, uploads(folder)
    for *trail, last in places(whole):
        for wrong in (None, [], [[1]], {}, {"a": 1}, "", "?", -1, 10**400, float("nan"), True):
            part = broken = copy.deepcopy(whole)
            for key in trail:
                part = part[key]
            part[last] = wrong
            try:
                recipe = rd.Recipe.from_json(json.dumps(broken))
                rd.Study(recipe.layer_from(given, [layer]).data).tally(recipe.settings.measure)
            except rd.InputError:
                refused += 1
    assert refused > 5 * len(places(whole))


def test_another_release_is_noted(project):
    fields = json.loads((project[0] / "r.json").read_text()) | {"program": "regiondisc 0.0.1"}
    with pytest.warns(rd.Notice, match="saved by regiondisc 0.0.1"):
        rd.Recipe.from_json(json.dumps(fields)).layer_from(loaded=[project[1]])


@pytest.mark.skipif(os.name != "posix", reason="No file on Windows has a backslash in its name.")
def test_a_backslash_in_a_file_s_name_does_not_break_its_recipe(tmp_path):
    (path := tmp_path / "survey\\wells.csv").write_text("lon,lat,a\n1.5,2.5,3\n")
    rd.Recipe.of(from_source(path), SETTINGS).save(tmp_path / "saved.json")
    uploaded = from_source(rd.Upload(path.name, path.read_bytes()))
    (tmp_path / "downloaded.json").write_text(rd.Recipe.of(uploaded, SETTINGS).to_json())
    for name in ("saved.json", "downloaded.json"):
        assert rd.Recipe.read(tmp_path / name).layer().data["a"].tolist() == [3]
