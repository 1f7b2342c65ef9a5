"""Projects as earlier releases saved them. Their files are never edited: every release must open them.

Version 1 is a grid of 20 by 20 sites, joined to lab results from a database, with the last row then filtered
out. As and Mn are high in a corner of 6 by 6 sites, and in a square of 5 by 5.
"""

import shutil
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import regiondisc as rd
from regiondisc.project.store import Store
from tests.documented import ROOT

VERSION_1 = Path(__file__).parent / "version1"
ADDRESS = "1" * 32


@pytest.fixture
def folder(data_folder):
    return shutil.copytree(VERSION_1 / "folder", data_folder / "projects" / ADDRESS)


@pytest.mark.parametrize("form", ["file", "folder"])
def test_version_1(form, folder):
    project = (
        rd.Project.open(VERSION_1 / "survey.regiondisc") if form == "file" else rd.Project(Store(folder))
    )
    assert (project.name, list(project.layers), project.unreadable) == ("Grid survey", ["sites", "lab"], {})
    points = project.layers["sites"].data
    assert len(points) == 380 and points.total_bounds == pytest.approx([-101.9, 40, -100, 41.8])
    measure = rd.Colocation([rd.above("As", 10), rd.high("Mn", 0.85)], th=1.5, eta=2)
    assert project.settings("sites") == rd.Settings(measure, alpha=0.1, seed=7, permutations=19)
    hot_spots = rd.Settings(rd.Hotspot(rd.above("As", 10)), beta=1.1, permutations=19)
    assert project.question("sites", rd.Hotspot) == hot_spots
    latest, named = project.runs
    assert (latest.title, named.title, named.settings) == ("Run 2", "all sites", hot_spots)
    result, corner = project.result(named), {20 * row + column for row in range(6) for column in range(6)}
    assert len(result.points) == 400
    assert min(len(corner ^ set(result.points_of(each)["site"])) for each in result.regions.index) <= 8


def test_version_1_can_still_undo(folder):
    project = rd.Project(Store(folder))
    assert project.history.undo() and len(list(project.layers.values())[-1].data) == 15


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ((ROOT / "pages/data.py").read_text("utf-8"), "not loaded yet"),
        ((ROOT / "pages/explore.py").read_text("utf-8"), "6 findings"),
        ("from regiondisc.ui.tune import teach; teach.show_teaching()", "of 1 judgement"),
        ((ROOT / "pages/publish.py").read_text("utf-8"), "Arsenic"),
    ],
    ids=["data", "explore", "teach", "publish"],
)
def test_version_1_is_shown_by_the_pages_that_stored_it(script, shown, folder):
    app = AppTest.from_string(script, default_timeout=300)
    app.query_params["project"] = ADDRESS
    if "jobs" in app.run().session_state:
        assert all(job.wait(300) for job in app.session_state["jobs"].jobs.values())
    assert not app.run().exception
    assert shown in " ".join(str(getattr(each, "proto", "")) for each in [*app.main, *app.sidebar])
