import copy
import dataclasses
import io
import json
import random
import sqlite3
import zipfile
from contextlib import closing, suppress

import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.layers import limits
from regiondisc.layers.layer import from_source, from_step
from regiondisc.layers.steps import AttachTable
from regiondisc.project import archive
from regiondisc.project.store import VERSION, Store
from tests.documented import run_python
from tests.layers.files import zipped
from tests.project import wells


@pytest.fixture(scope="module")
def packed():
    """A joined layer with a run, beside a layer that was removed."""
    project = rd.Project()
    lab = rd.Upload("lab.csv", b"depth,Cd\n" + b"".join(b"%d,<0.5\n" % depth for depth in range(100)))
    table = project.add_layer(from_source(lab, shape="table"), [lab])
    project.replace_layer("wells", from_step(AttachTable("depth"), wells.add(project), table))
    project.name_run(wells.search(project), "best")
    project.remove_layer("lab")
    project.remove_layer(wells.add(project, "private.csv", 50).name)
    return project, archive.pack(project.store)


def opened(content):
    project = rd.Project()
    archive.unpack("p.regiondisc", content, project.store)
    return project


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return {name: file.read(name) for name in file.namelist()}


def with_manifest(content, **changes):
    files = members(content)
    return zipped(files | {archive.MANIFEST: json.dumps(json.loads(files[archive.MANIFEST]) | changes)})


def test_a_file_gives_the_same_layers_and_results_in_python(packed, tmp_path):
    project = packed[0]
    project.save(tmp_path / "p.regiondisc")
    again = rd.Project.open(tmp_path / "p.regiondisc")
    pd.testing.assert_frame_equal(again.layers["wells"].data, project.layers["wells"].data)
    expected = rd.Study(project.layers["wells"].data).run(wells.SETTINGS).labels
    assert again.runs[0].title == "best" and expected.max() >= 0
    np.testing.assert_array_equal(again.result(again.runs[0]).labels, expected)
    with pytest.raises(rd.InputError, match="overwrite"):
        again.save(tmp_path / "p.regiondisc")
    again.save(tmp_path / "p.regiondisc", overwrite=True)


def test_a_removed_layer_is_not_passed_on(packed):
    files = members(packed[1])
    assert len(files) == 3 and b"private" not in files[archive.MANIFEST]


def test_a_database_s_rows_are_kept_and_its_password_is_not(tmp_path):
    table = wells.table().astype(str)
    table.loc[0, "As"], table.loc[1, "lon"] = "<0.5", None
    with closing(sqlite3.connect(tmp_path / "lab.db")) as database:
        table.to_sql("wells", database, index=False)
    layer = from_source(f"sqlite:///{tmp_path}/lab.db")
    (tmp_path / "lab.db").unlink()
    server = rd.Database("postgresql://me:hunter2@localhost/lab")
    project = rd.Project()
    project.add_layer(dataclasses.replace(layer, node=dataclasses.replace(layer.node, path=server.name)))
    content = archive.pack(project.store)
    [again] = opened(content).layers.values()
    pd.testing.assert_frame_equal(again.data, layer.data)
    assert again.data.attrs == layer.data.attrs | {"sources": []} and again.data.crs == layer.data.crs
    assert (again.report, len(again.set_aside)) == (layer.report, 1)
    assert b"hunter2" not in b"".join(members(content).values())


def test_a_project_file_opens_no_path(tmp_path):
    (tmp_path / "wells.csv").write_bytes(wells.upload().content)
    project = rd.Project()
    project.add_layer(from_source(tmp_path / "wells.csv"))
    again = opened(zipped({archive.MANIFEST: members(archive.pack(project.store))[archive.MANIFEST]}))
    assert not again.layers and "missing" in again.unreadable["wells"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"lon,lat\n1,2\n", "not a project"),
        (lambda _: zipped({"wells.csv": "1"}), "not a project"),
        (lambda content: content[: len(content) // 2], "damaged or cut short"),
        (lambda content: with_manifest(content, version=VERSION + 1), "Upgrade"),
        (lambda content: with_manifest(content, entries={"actions/done/1": {}}), "damaged"),
        (lambda content: zipped({k: v + b" " for k, v in members(content).items()}), "damaged"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause_and_nothing_is_saved(packed, spoil, cause, tmp_path):
    with pytest.raises(rd.InputError, match=cause):
        archive.unpack("p.regiondisc", spoil(packed[1]), Store(tmp_path / "new"))
    assert not (tmp_path / "new").exists()


def test_a_file_is_read_within_the_limits_of_an_upload(packed, monkeypatch):
    content = zipped(members(packed[1]) | {f"files/{'0' * 64}": bytes(200_000)})
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(rd.InputError, match="limit"):
        opened(content)


def test_no_wrong_value_gives_an_internal_error(packed):
    def places(value):
        for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
            yield value, key
            yield from places(value[key])

    entries, rng, refused = json.loads(members(packed[1])[archive.MANIFEST])["entries"], random.Random(0), 150
    for _ in range(150):
        spoilt = copy.deepcopy(entries)
        holder, key = rng.choice(list(places(spoilt)))
        holder[key] = rng.choice([None, 7, -1.5, "x", [], {}, [[]], True, 10**400])
        with suppress(rd.InputError):
            project = opened(with_manifest(packed[1], entries=spoilt))
            assert all(map(project.settings, project.layers)) and all(run.title for run in project.runs)
            wells.add(project, count=5)
            refused -= 1
    assert 50 < refused < 150


def test_the_manual_s_code_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert len(run_python("docs/projects.md")["points"]) == 3000
    assert "Run 1 Simulated wells <Result" in capsys.readouterr().out
