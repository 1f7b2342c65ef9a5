import shlex
import subprocess
import sys

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import regiondisc as rd
from regiondisc.algorithms import ALGORITHMS
from regiondisc.cli import discover
from regiondisc.cli.flags import flag_names
from regiondisc.cli.main import main
from regiondisc.measures import MEASURES
from tests.core import test_cluster
from tests.export import cases

HOT = "discover wells.csv --measure hotspot --class 'As>50' --permutations 19"


@pytest.fixture(autouse=True)
def wells(tmp_path, monkeypatch):
    """wells.csv in the working folder: As is high in the planted disc, and one row has no location."""
    points, noise = cases.found().points, np.random.default_rng(1).random((2, 600))
    table = points.get_coordinates().set_axis(["lon", "lat"], axis=1)
    table = table.assign(As=np.where(points["a"], 60, 1) + 30 * noise[0], Mn=noise[1], b=points["b"])
    table.loc[0, "lon"] = np.nan
    monkeypatch.chdir(tmp_path)
    table.to_csv("wells.csv", index=False)
    return table


@pytest.fixture
def command(capsys):
    def run(line):
        status = 0
        try:
            main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_discover_and_run_give_the_librarys_result(command):
    status, out, err = command(f"{HOT} --beta 1.2 --out first.gpkg --out map.png --save-recipe r.json")
    expected = rd.discover(
        rd.read_points("wells.csv"), rd.Hotspot(rd.above("As", 50)), beta=1.2, permutations=19
    )
    assert status == 0 and f"1. {expected.sentence(0)}" in out
    assert "Set aside 1 row" in err and "Set aside" not in out and "\r" not in err
    assert command("run r.json --out second.gpkg")[:2] == (0, out)
    for name in ("first.gpkg", "second.gpkg"):
        assert list(gpd.read_file(name, layer="regions")["reward"]) == list(expected.regions["reward"])


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (
            "--class 'high(As)' --class b --class Mn↓ --patterns 'high(As)' b --th 1.5 --max-gap 9000",
            rd.Settings(
                rd.Colocation([rd.high("As"), "b", rd.low("Mn")], 1.5, patterns=[[rd.high("As"), "b"]]),
                max_gap=9000,
            ),
        ),
        (
            "--measure correlation --correlation-x As --correlation-y Mn --x lon --y lat --scale 16",
            rd.Settings(rd.Correlation("As", "Mn"), rd.Multiscale(16)),
        ),
        (
            "--measure High-Variance --column As --transform log --algorithm scmrg --level 2",
            rd.Settings(rd.HighVariance("As", transform="log"), rd.SCMRG(level=2)),
        ),
        (
            "--measure prior_colocation --class b --class 'As>5' --class 'As>50' --hierarchy 'As>5' 'As>50'",
            rd.Settings(
                rd.PriorColocation(
                    ["b", rd.above("As", 5), rd.above("As", 50)],
                    hierarchy={rd.above("As", 5): [rd.above("As", 50)]},
                )
            ),
        ),
        ("--measure hotspot --eta 2", rd.Settings(rd.Hotspot("b", eta=2))),
    ],
)
def test_flags_become_settings(command, monkeypatch, flags, expected):
    seen = []
    monkeypatch.setattr(discover, "search", lambda _, __, recipe, ___: seen.append(recipe.settings))
    assert command(f"discover wells.csv {flags}")[0] == 0 and seen == [expected]


def test_every_measure_and_algorithm_has_its_flags(command):
    for measure in MEASURES.values():
        for algorithm in ALGORITHMS.values():
            status, out, _ = command(f"discover --measure {measure.key} --algorithm {algorithm.key} --help")
            assert status == 0 and all(
                flag in out for each in (measure, algorithm) for flag in flag_names(each).values()
            )


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (f"{HOT} --out wells.csv", 1, "never overwritten"),
        (f"{HOT} --save-recipe ./wells.csv", 1, "never overwritten"),
        (f"{HOT} --out a.csv --save-recipe a.csv", 1, "same path"),
        (f"{HOT} --out a.odt", 1, "which format"),
        (f"{HOT} --out nowhere/a.csv", 1, "does not exist"),
        (f"{HOT} --out a.kml --crs plane", 1, "no CRS"),
        (f"{HOT} --out a.png --colour Zn", 1, "no column 'Zn'"),
        (f"{HOT} --name Plain", 1, "names no region"),
        (f"{HOT} --districts zone", 1, "no column 'zone'"),
        (f"{HOT} --breaks 10 50 --out a.png", 1, "need a column"),
        (f"{HOT} --part districts --out a.kml", 1, "cannot hold"),
        (f"{HOT} --class b", 1, "given 2 times"),
        (f"{HOT} --gamma2 0.5", 1, "at least 1"),
        (f"{HOT} --th 2", 2, "--th"),
        ("discover wells.csv --measure cross_k --a b", 1, "needs --b and --distance"),
        ("discover wells.csv --measure magic", 2, "hotspot"),
        ("discover nothing.csv", 1, "no file 'nothing.csv'"),
        ("discover", 2, "required"),
        ("run wells.csv", 1, "no recipe"),
        ("run nothing.json", 1, "cannot be read"),
        ("explore wells.csv --out a.png", 1, ".gpkg"),
        ("explore wells.csv --out wells.csv", 1, "never overwritten"),
        ("serve", 2, "invalid choice"),
    ],
)
def test_mistakes_are_refused_before_the_search(command, monkeypatch, tmp_path, line, status, message):
    monkeypatch.setattr(rd.Study, "run", pytest.fail)
    found, out, err = command(line)
    assert (found, out) == (status, "") and message in err and "our side" not in err
    assert [path.name for path in tmp_path.iterdir()] == ["wells.csv"]


def test_a_file_of_the_users_is_replaced_only_with_overwrite(command, tmp_path):
    for name in ("project.gpkg", "r.json"):
        (tmp_path / name).write_text("mine")
    status, _, err = command(f"{HOT} --out project.gpkg")
    assert status == 1 and "--overwrite" in err and (tmp_path / "project.gpkg").read_text() == "mine"
    assert command(f"{HOT} --out project.gpkg --overwrite --save-recipe r.json")[0] == 0
    assert command(f"{HOT} --out project.gpkg --save-recipe r.json")[0] == 0


def test_run_protects_the_recipe_and_its_sources(command):
    command(f"{HOT} --save-recipe r.csv")
    for name in ("r.csv", "wells.csv"):
        status, _, err = command(f"run r.csv --out {name}")
        assert status == 1 and "never overwritten" in err


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 1)])
def test_any_other_end_has_no_traceback(command, monkeypatch, error, status):
    def stop(*_, **__):
        raise error

    monkeypatch.setattr(rd.Study, "run", stop)
    found, _, err = command(HOT)
    assert found == status and "Traceback" not in err


def test_a_terminal_gets_a_progress_bar(command, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "] 100% Done" in command(HOT)[2]


def test_the_shuffles_run_on_a_cluster(command):
    with test_cluster.start(1) as cluster:
        assert command(f"{HOT} --scheduler {cluster.scheduler_address}")[:2] == command(HOT)[:2]
        assert cluster.scheduler.n_tasks > 1


def test_explore_finds_the_planted_columns(command):
    status, out, _ = command("explore wells.csv --permutations 19 --out findings.gpkg")
    best = gpd.read_file("findings.gpkg").iloc[0]
    assert status == 0 and "As" in best["pattern"] and f"1. {best['sentence']}" in out


def test_explore_may_find_nothing(command):
    status, out, _ = command("explore wells.csv --column Mn --permutations 19 --out findings.csv")
    assert status == 0 and "Nothing stands out" in out and pd.read_csv("findings.csv").empty


def test_inspect_reads_as_told_and_prints_no_control_codes(command, wells):
    with pd.ExcelWriter("book.xlsx") as book:
        wells[:11].to_excel(book, sheet_name="2013", index=False)
        wells.to_excel(book, sheet_name="all", index=False)
    assert command("inspect book.xlsx --layer 2013")[1].startswith("10 points; WGS 84")
    assert command("inspect book.xlsx --layer 1")[1].startswith("599 points")
    wells.rename(columns={"Mn": "M\x1b[2Jn"}).to_csv("odd.txt", sep="\t", index=False)
    status, out, _ = command("inspect odd.txt --separator tab --positive-west")
    assert status == 0 and "\x1b" not in out and f"x from {-wells['lon'].max():.9g}" in out


@pytest.mark.parametrize("words", [[], ["--server.port", "8600", "--server.headless=true"]])
def test_no_command_starts_the_dashboard(monkeypatch, words):
    seen = []
    monkeypatch.setattr("regiondisc.cli.launch.launch", seen.append)
    main(words)
    assert seen == [words]


def test_help_imports_no_heavy_library():
    code = "from regiondisc.cli.main import main; main(['--help'])"
    done = subprocess.run([sys.executable, "-X", "importtime", "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and "discover" in done.stdout and "numpy" not in done.stderr


@pytest.mark.parametrize(("cut", "cls"), [("As>=60", rd.at_least("As", 60)), ("As>p80", rd.high("As", 0.8))])
def test_a_cut_can_be_inclusive_or_a_percentile(command, cut, cls):
    assert command(f"{HOT.replace('As>50', cut)} --save-recipe r.json")[0] == 0
    assert rd.Recipe.read("r.json").settings.measure.cls == cls


def test_a_recipe_brings_back_the_title_names_overlay_and_districts(command, tmp_path):
    halves = [shapely.box(15, 40, 20, 50), shapely.box(20, 40, 25, 50)]
    gpd.GeoDataFrame({"zone": ["West", "East"]}, geometry=halves, crs=4326).to_file("zones.geojson")
    flags = "--title Wells --colour As --breaks 10 50 --name 1=Plain"
    flags += " --overlay zones.geojson --districts zones.geojson"
    status, out, _ = command(f"{HOT} {flags} --width 90 --out first.svg --save-recipe r.json")
    assert status == 0 and "Plain" in out and "West" in out
    assert command("run r.json --out second.svg")[:2] == (0, out)
    drawing = (tmp_path / "second.svg").read_text("utf-8")
    assert (
        drawing == (tmp_path / "first.svg").read_text("utf-8")
        and "Wells" in drawing
        and "10 to 50" in drawing
    )
    assert command("run r.json --title Other --districts b --out third.xlsx")[0] == 0
    sheets = pd.read_excel("third.xlsx", None, engine="openpyxl")
    assert sheets["about"]["value"][0] == "Other" and sheets["regions"]["name"][0] == "Plain"
    assert list(sheets["districts"]["district"].astype(str)) == ["False", "True"]
    assert "never overwritten" in command("run r.json --out zones.geojson --overwrite")[2]
    names = {}
    exec(rd.Recipe.read("r.json").to_python(), names)
    assert rd.to_bytes(names["result"], "svg", **names["options"]).decode() == drawing
