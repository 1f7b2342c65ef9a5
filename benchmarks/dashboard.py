"""The dashboard's response times, in a real browser.

    python -m benchmarks.dashboard [launch] [sliders] [million] [visitors] [memory] [saving] [screenshot]

With no names it runs launch, sliders and saving.
A time runs from the release of the mouse until the new map data has arrived and a frame is painted. Chromium
draws with software WebGL on the server's own cores, so a desktop with a graphics card is quicker.
"""

import dataclasses
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright

import regiondisc as rd
from regiondisc.layers.layer import from_sample, from_source
from regiondisc.project.first_settings import KOLA
from regiondisc.project.store import Store
from tests.browser.driver import ROOT, Dashboard, serve, start_chromium

Row = tuple[str, str]
DS801 = Path(os.environ.get("REGIONDISC_REAL_DATA", "")) / "usgs_ds801_Appendix_2a_Top5.xls"

_WATCH = """([text, anew]) => {
    let released = performance.now(), renewed = !anew, fetching = 0;
    addEventListener("pointerup", () => { released = performance.now(); }, {capture: true, once: true});
    const sentence = () => document.querySelector('.st-key-sentence [data-stale="false"]');
    const observer = new MutationObserver(() => { renewed ||= !sentence(); });
    observer.observe(document.body, {subtree: true, attributeFilter: ["data-stale"]});
    renewed ||= !sentence();
    const plainFetch = window.fetch;
    window.fetch = async (...given) => {
        fetching++;
        try {
            const answer = await plainFetch(...given);
            await answer.clone().arrayBuffer();
            return answer;
        } finally { fetching--; }
    };
    const map = () => document.querySelector('.st-key-map[data-stale="false"]');
    const ready = () => renewed && !fetching && map() && sentence()?.textContent.includes(text);
    const frame = () => new Promise(requestAnimationFrame);
    window.timed = (async () => {
        do {
            while (!ready()) await new Promise(resolve => setTimeout(resolve, 5));
            await frame();
            await frame();
        } while (fetching);
        observer.disconnect();
        window.fetch = plainFetch;
        return performance.now() - released;
    })();
}"""
_WATCH_RERUN = """() => {
    let released;
    addEventListener("pointerup", () => { released = performance.now(); }, {capture: true, once: true});
    const app = document.querySelector('[data-testid="stApp"]');
    window.timed = new Promise(done => new MutationObserver(() => {
        if (app.dataset.testScriptState === "notRunning")
            requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now() - released)));
    }).observe(app, {attributeFilter: ["data-test-script-state"]}));
}"""


def planted(size: int, folder: Path) -> Path:
    """A file of six skewed columns, of which two are raised in a disc and two in a band."""
    rng = np.random.default_rng(size)
    x, y = rng.random((2, size))
    values = rng.normal(size=(size, 6))
    values[np.hypot(x - 0.3, y - 0.65) < 0.15, :2] += 1.2
    values[(abs(y - 0.2) < 0.06) & (x > 0.4), 2:4] += 1.2
    table = pd.DataFrame(np.exp(values), columns=["As", "Cu", "Ni", "Pb", "Sr", "Zn"])
    path = folder / f"planted_{size}.parquet"
    table.assign(longitude=5 + 8 * x, latitude=45 + 6 * y).to_parquet(path)
    return path


def open_ds801(visitor: Dashboard) -> None:
    """Ask where eight elements of the DS801 soils are high together."""
    visitor.open("data").upload(DS801).go("Discover")
    visitor.widget("stMultiSelect", "Classes").get_by_label("Clear all").click()
    visitor.wait()
    for element in ("As", "Ca", "Cr", "K", "La", "Mo", "Ni", "Pb"):
        visitor.choose("Classes", f"Top5_{element}↑")


def timed(visitor: Dashboard, act: Callable[[], Any], text: str = "Region", anew: bool = True) -> float:
    """Seconds from the action until the sentence is sent `anew` and holds `text`, and the map is drawn."""
    visitor.page.evaluate(_WATCH, [text, anew])
    act()
    return visitor.page.evaluate("window.timed") / 1000


@contextmanager
def visit(browser: Any, folder: Path, **env: str) -> Iterator[tuple[Dashboard, int]]:
    """A new server, a visitor who has not opened it yet, and the server's process id."""
    with serve(folder / "server.txt", env=env) as (url, process):
        visitor = Dashboard(browser, url)
        yield visitor, process.pid
        visitor.context.close()


def launch(browser: Any, folder: Path) -> Iterator[Row]:
    """From starting the process to regions on the map, with empty and then full caches of compiled code."""

    def seconds() -> float:
        caches = dict.fromkeys(["NUMBA_CACHE_DIR", "PYTHONPYCACHEPREFIX"], str(folder / "compiled"))
        started = time.perf_counter()
        with visit(browser, folder, PYTHONDONTWRITEBYTECODE="", **caches) as (visitor, _):
            visitor.page.goto(visitor.url, wait_until="commit")
            visitor.page.locator(".st-key-sentence").wait_for(timeout=600_000)
            visitor.page.locator(".st-key-map canvas").first.wait_for()
            timed(visitor, lambda: None, anew=False)
            return time.perf_counter() - started

    yield "First launch, compiling, to regions on the map", f"{seconds():.1f} s"
    yield "Later launch, to regions on the map", _median([seconds() for _ in range(2)])


def _median(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.2f} s (worst {max(seconds):.2f})"


def sliders(browser: Any, folder: Path) -> Iterator[Row]:
    """From releasing a slider to the first regions. DS801 is left out unless its file is at hand."""

    def moves(steps: int) -> str:
        seconds = []
        for step in range(1, steps + 1):
            for label, value in {"Threshold": step / 10, "strength": step / 5, "size": step / 20}.items():
                seconds.append(timed(visitor, partial(visitor.slide, label, 1 + value, wait=False)))
                visitor.wait()
        return _median(seconds)

    with visit(browser, folder) as (visitor, _):
        visitor.open()
        yield "Slider to new regions, Kola soils", moves(4)
        if DS801.exists():
            open_ds801(visitor)
            yield "Slider to new regions, DS801 soils with 8 classes", moves(4)
        visitor.open("data").upload(planted(100_000, folder)).go("Discover")
        yield "Slider to new regions, 100,000 points", moves(1)


def million(browser: Any, folder: Path) -> Iterator[Row]:
    """Selecting a region and changing page, with a million points."""
    with visit(browser, folder) as (visitor, _):
        visitor.open("data").upload(planted(1_000_000, folder)).go("Discover")
        run = visitor.page.locator(".st-key-run-search button")
        yield "Run to first regions, 1,000,000 points", f"{timed(visitor, run.click):.1f} s"
        visitor.wait(patience=1200)
        seconds = []
        for row in (1, 0, 1, 0, 1):
            seconds.append(
                timed(visitor, partial(visitor.click_row, "ranking", row, wait=False), f"Region {row + 1},")
            )
            visitor.wait()
        yield "Select a region, 1,000,000 points", f"{statistics.median(seconds):.2f} s"
        for title in ("Data", "Combine", "Explore", "Tune", "Compare", "Publish", "Learn", "Discover"):
            yield f"Change page to {title}, 1,000,000 points", f"{page_change(visitor, title):.2f} s"


def page_change(visitor: Dashboard, title: str) -> float:
    """Seconds from the click on a page's link until its script has run and a frame is painted."""
    visitor.page.evaluate(_WATCH_RERUN)
    visitor.link(title).click()
    seconds = visitor.page.evaluate("window.timed") / 1000
    visitor.wait()
    return seconds


def visitors(browser: Any, folder: Path) -> Iterator[Row]:
    """Four visitors move a slider at once. Each must get what the library gives for their settings."""
    thresholds = (1.25, 1.5, 2, 2.5)
    with visit(browser, folder) as (first, _):
        four = [each.open() for each in (first, *(Dashboard(browser, first.url) for _ in range(3)))]
        started = time.perf_counter()
        for visitor, th in zip(four, thresholds, strict=True):
            visitor.slide("Threshold", th, wait=False)
        for visitor in four:
            visitor.page.wait_for_function("!document.querySelector('[data-test-script-state=running]')")
        seconds = time.perf_counter() - started
        shown = [[int(row[2]) for row in visitor.wait().table("ranking")[1:]] for visitor in four]
        for visitor in four[1:]:
            visitor.context.close()
    wanted = [
        rd.discover(rd.sample("kola"), KOLA.measure.replace(th=th)).regions["n_points"] for th in thresholds
    ]
    right = sum(seen == list(sizes[: len(seen)]) for seen, sizes in zip(shown, wanted, strict=True))
    yield "Four visitors at once", f"{right} of 4 right, in {seconds:.1f} s"


def memory(browser: Any, folder: Path) -> Iterator[Row]:
    """The server's resident memory over 200 slider moves, each to settings not seen before."""
    with visit(browser, folder) as (visitor, pid):
        visitor.open("data").upload(planted(10_000, folder)).go("Discover")
        megabytes = []
        for move in range(220):
            label, value = ("size", 1.02 + move % 20 / 50) if move % 20 else ("Threshold", 1.05 + move / 400)
            timed(visitor, partial(visitor.slide, label, value, wait=False))
            if move % 100 == 19:
                visitor.wait()
                megabytes.append(f"{psutil.Process(pid).memory_info().rss / 1e6:.0f}")
    yield "Memory after 0, 100 and 200 slider moves", f"{', '.join(megabytes)} MB"


def saving(_: Any, folder: Path) -> Iterator[Row]:
    """What a saved project costs, without the browser: for a slider's move, a new layer, and a restart."""

    def seconds(work: Callable[..., object], *given: Any) -> float:
        started = time.perf_counter()
        work(*given)
        return time.perf_counter() - started

    def move_slider(project: rd.Project, name: str, result: rd.Result) -> None:
        project.store.refresh()
        project.set_settings(name, result.settings)
        project.record(name, result)

    project = rd.Project(Store(folder / "sliders"))
    name = project.add_layer(from_sample("kola")).name
    result = rd.Study(project.layers[name].data).run(KOLA.replace(permutations=0))
    results = [dataclasses.replace(result, settings=KOLA.replace(beta=1 + each / 200)) for each in range(200)]
    moves = [1000 * seconds(move_slider, project, name, each) for each in results]
    yield (
        "Saving a slider's move and its run",
        f"{statistics.median(moves):.1f} ms (worst {max(moves):.0f})",
    )
    for size in (10_000, 1_000_000):
        layer, place = from_source(planted(size, folder)), folder / f"project_{size}"
        yield (
            f"Saving a new layer, {size:,} points",
            f"{seconds(rd.Project(Store(place)).add_layer, layer):.2f} s",
        )
        reopening = seconds(lambda place: rd.Project(Store(place)).layers, place)
        yield f"Reopening after a restart, {size:,} points", f"{reopening:.2f} s"


def screenshot(browser: Any, folder: Path) -> Iterator[Row]:
    """Take the first screen anew for the docs. It runs only when named."""
    with visit(browser, folder) as (visitor, _):
        visitor.open().page.wait_for_timeout(3000)
        visitor.page.screenshot(path=ROOT / "docs" / "screenshot.png")
    yield "Screenshot", "docs/screenshot.png"


def main(names: list[str]) -> None:
    """Run the named parts, or the quick ones, and print a table."""
    parts = {part.__name__: part for part in (launch, sliders, million, visitors, memory, saving, screenshot)}
    print("| Dashboard | Measured |\n|---|---|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = start_chromium(playwright)
        for name in names or ["launch", "sliders", "saving"]:
            for row in parts[name](browser, Path(folder)):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
