"""From a file to a report, in Python, on the command line and in the browser.

    python -m benchmarks.journeys [WORD ...]

Each kind of search runs with its default draws, on simulated files of two sizes and on the agencies' files in
``REGIONDISC_REAL_DATA``. Words choose the journeys whose names hold them.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

import regiondisc as rd
from regiondisc.errors import collect_notices
from regiondisc.layers.layer import from_source
from tests.browser.driver import QUIET, Dashboard, serve, start_chromium

from .width import HIGH_A, Data

SIZES = (10_000, 100_000)
COLUMNS = ("Python", "Command", "Upload", "Open project", "Final regions", "Report", "Save project")


class Journey(NamedTuple):
    name: str
    file: Path
    settings: rd.Settings


def simulated(data: Data) -> Iterator[Journey]:
    """One for each kind of search."""
    for name, table, settings in (
        ("Surrogates", "points", rd.Settings(rd.Correlation("a", "b"))),
        ("Adjustment", "points", rd.Settings(HIGH_A, adjust_for=["clay"], background=30_000)),
        ("Time", "visits", rd.Settings(HIGH_A, time="day")),
        ("Depth", "holes", rd.Settings(rd.Hotspot(rd.high("grade"), r_cold=0), depth="depth")),
        ("Districts, a tenth as many", "districts", rd.Settings(HIGH_A)),
        ("Grid", "grid", rd.Settings(rd.Hotspot(rd.high("grid"), r_cold=0))),
    ):
        yield Journey(f"{name}, {data.rows:,}", data.file(table), settings)


def real(folder: Path) -> Iterator[Journey]:
    """Those whose files are at hand."""
    arsenic, elements = rd.Hotspot(rd.above("As", 50)), ("As", "Ca", "Cr", "K", "La", "Mo", "Ni", "Pb")
    soils = rd.Colocation([rd.high(f"Top5_{each}") for each in elements])
    nickel = rd.Correlation("Ni_mgkg", "Zn_mgkg", transform="normal_scores")
    wells = "bgs_bangladesh_NationalSurveyData.csv"
    for name, file, settings in (
        ("Bangladesh, adjusted", wells, rd.Settings(arsenic, adjust_for=["WELL_DEPTH"])),
        ("Bangladesh, in depth", wells, rd.Settings(arsenic, depth="WELL_DEPTH")),
        ("DS801, co-location", "usgs_ds801_Appendix_2a_Top5.xls", rd.Settings(soils)),
        ("Tellus, correlation", "tellus_stream_sediment_2013.csv", rd.Settings(nickel)),
        ("Earthquakes, swarms", "usgs_quakes_all_month.csv", rd.Settings(rd.Density(), time="time")),
    ):
        if (folder / file).exists():
            yield Journey(name, folder / file, settings)


def seconds(work: Callable[[], object]) -> float:
    """The wall time."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_python(journey: Journey) -> None:
    """Read, search and write the report."""
    rd.to_bytes(rd.Study(from_source(journey.file).data).run(journey.settings), "html")


def on_command_line(journey: Journey, folder: Path) -> float:
    """Seconds for ``regiondisc run``, start-up included."""
    rd.Recipe.of(from_source(journey.file), journey.settings).save(
        recipe := folder / "recipe.json", overwrite=True
    )
    start = [sys.executable, "-c", "from regiondisc.cli.main import main; main()"]
    words = [*start, "run", str(recipe), "--out", str(folder / "report.html"), "--overwrite"]
    return seconds(lambda: subprocess.run(words, check=True, capture_output=True))


def in_browser(journey: Journey, visitor: Dashboard, folder: Path) -> list[float]:
    """Seconds until the page is at rest after each step. The settings come in a project's file."""
    project = rd.Project()
    project.set_settings(project.add_layer(from_source(journey.file)).name, journey.settings)
    project.save(saved := folder / "journey.regiondisc", overwrite=True)
    steps: list[tuple[str | None, Callable[[], object]]] = [
        ("Data", lambda: visitor.upload(journey.file)),
        ("Projects", lambda: visitor.upload(saved)),
        (None, lambda: visitor.go("Discover")),
        ("Publish", lambda: visitor.download("Report")),
        ("Projects", lambda: visitor.download("Download project")),
    ]
    times = []
    for page, step in steps:
        if page:
            visitor.go(page)
        times.append(seconds(step) - QUIET)
    return times


def main(words: list[str]) -> None:
    warnings.filterwarnings("ignore", "'crs' was not provided")  # the drill holes lie on a plain plane
    print(f"| Seconds | {' | '.join(COLUMNS)} |\n{'|---' * (1 + len(COLUMNS))}|")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright, collect_notices():
        folder, browser = Path(name), start_chromium(playwright)
        journeys = [each for rows in SIZES for each in simulated(Data(rows, folder))]
        journeys += real(Path(os.environ.get("REGIONDISC_REAL_DATA", "")))
        with serve(folder / "server.txt") as (url, _):
            for journey in journeys:
                if not words or any(word.lower() in journey.name.lower() for word in words):
                    in_python(journey)  # compiles
                    visitor = Dashboard(browser, url).open("learn")
                    times = [seconds(partial(in_python, journey)), on_command_line(journey, folder)]
                    times += in_browser(journey, visitor, folder)
                    visitor.context.close()
                    print(f"| {journey.name} | {' | '.join(f'{each:.1f}' for each in times)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
