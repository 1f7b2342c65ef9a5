import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

import regiondisc as rd
from regiondisc.layers.layer import from_sample
from regiondisc.project import library, store
from regiondisc.project.library import Library
from regiondisc.project.store import Store
from tests.documented import ROOT
from tests.project import wells

# It dies after the rows of a save have gone to SQLite, and before they are committed.
KILLED_IN_A_SAVE = """
import os, pathlib, sys
from regiondisc.project.store import Store

saved = Store(pathlib.Path(sys.argv[1]))
saved.set("name", "whole")
saved._connection.execute("PRAGMA cache_size = 1")
saved._connection.set_trace_callback(lambda statement: statement == "COMMIT" and os._exit(9))
with saved.transaction():
    saved.set("name", "half")
    saved.set("pages/large", [saved.add_file(b"new"), "x" * 1_000_000])
"""


@pytest.fixture
def saved(tmp_path):
    return Library(tmp_path / "projects")


@pytest.fixture(autouse=True)
def no_wait_between_attempts(monkeypatch):
    monkeypatch.setattr(store, "_RETRY_FACTOR", 0)


def test_everything_is_back_after_a_restart(saved):
    address, project = saved.create()
    wells.add(project)
    project.name = "Delta"
    project.name_run(wells.search(project), "best")
    project.remove_layer(wells.add(project, "spare.csv", 50).name)
    again = Library(saved.folder).open(address)
    assert (again.name, again.settings("wells"), again.runs) == ("Delta", wells.SETTINGS, project.runs)
    assert again.history.undo() and len(again.layers["spare"].data) == 50


def test_a_kill_in_the_middle_of_a_save_leaves_the_last_whole_one(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED_IN_A_SAVE, tmp_path / "p"], cwd=ROOT).returncode == 9
    again = Store(tmp_path / "p")
    assert (again.get("name"), again.matching()) == ("whole", ["name"])
    again.set("name", "goes on")
    assert Store(tmp_path / "p").get("name") == "goes on"


def test_two_servers_on_one_project_keep_each_other_s_work(saved):
    address, first = saved.create()
    wells.add(first)
    second = Library(saved.folder).open(address)
    wells.add(first, "a.csv", 20)
    wells.add(second, "b.csv", 30)
    second.remove_layer("wells")
    first.store.refresh()
    assert set(first.layers) == set(second.layers) == {"a", "b"}


def test_a_project_is_listed_from_its_first_change_until_it_is_deleted(saved):
    address, project = saved.create()
    project.add_layer(from_sample("kola"), incidental=True)
    project.settings("Kola soils")
    assert (saved.listed(), saved.latest(), saved.open(address)) == ([], None, project)
    project.name = "Delta"
    assert [(each.address, each.name, each.layers) for each in saved.listed()] == [
        (address, "Delta", ["Kola soils"])
    ]
    elsewhere = Library(saved.folder).open(address)
    saved.delete(address)
    elsewhere.store.refresh()
    project.name = elsewhere.name = "too late"
    assert elsewhere.store.deleted and saved.open(address) is None and not list(saved.folder.iterdir())


def test_only_a_project_s_own_address_opens_or_deletes_anything(saved):
    address, project = saved.create()
    wells.add(project)
    for wrong in ("", ".", "..", f"../projects/{address}", address[:-1], "0" * 32):
        assert saved.open(wrong) is None
        saved.delete(wrong)
    assert len(saved.listed()) == 1


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps the user's data folder private by itself.")
def test_only_the_user_can_read_what_is_saved(saved):
    project = saved.create()[1]
    wells.add(project)
    paths = [saved.folder, *saved.folder.rglob("*")]
    assert len(paths) > 4 and not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths)


def test_projects_are_in_the_user_s_data_folder(monkeypatch, tmp_path):
    monkeypatch.delenv(library.FOLDER_VARIABLE)
    monkeypatch.setattr(library.platformdirs, "user_data_dir", lambda name, appauthor: f"{tmp_path}/{name}")
    assert library.projects_folder() == tmp_path / "regiondisc" / "projects"


def test_work_goes_on_where_no_folder_can_be_made_and_is_saved_once_it_can(tmp_path):
    (tmp_path / "home").write_text("a file in the way")
    address, project = Library(tmp_path / "home/projects").create()
    wells.add(project)
    project.remove_layer("wells")
    assert project.store.problem and project.history.undo() and len(project.layers["wells"].data) == 300
    (tmp_path / "home").unlink()
    project.store.refresh()
    assert (
        project.store.saved
        and len(Library(tmp_path / "home/projects").open(address).layers["wells"].data) == 300
    )


def test_a_full_disk_is_named_and_spoils_nothing(saved, monkeypatch):
    address, project = saved.create()
    wells.add(project)
    project.store._connection.execute("PRAGMA max_page_count = 1")
    project.store.set("pages/large", "x" * 100_000)
    assert "disk is full" in project.store.problem
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    assert len(wells.add(project, "more.csv", 40).data) == 40 and "No space" in project.store.problem
    assert list(Library(saved.folder).open(address).layers) == ["wells"]


def test_a_missing_file_costs_only_its_own_layer(saved):
    address, project = saved.create()
    [(_, checksum)] = wells.add(project).node.sha256
    wells.add(project, "other.csv", 40)
    (saved.folder / address / "files" / checksum).unlink()
    again = Library(saved.folder).open(address)
    assert list(again.layers) == ["other"] and "missing" in again.unreadable["wells"]


def test_a_newer_or_damaged_project_is_refused_and_can_still_be_deleted(saved):
    address = "a" * 32
    (saved.folder / address).mkdir(parents=True)
    with closing(sqlite3.connect(saved.folder / address / store.DATABASE)) as database:
        database.execute(f"PRAGMA user_version = {store.VERSION + 1}")
    with pytest.raises(rd.InputError, match="Upgrade"):
        saved.open(address)
    (saved.folder / address / store.DATABASE).write_bytes(b"not a database" * 100)
    with pytest.raises(rd.InputError, match="cannot be opened"):
        saved.open(address)
    saved.delete(saved.listed()[0].address)
    assert saved.listed() == []
