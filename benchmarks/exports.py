"""Time each export and each command, on small and large data.

python -m benchmarks.exports [POINTS ...]
"""

import functools
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Sized
from pathlib import Path

import geopandas as gpd
import numpy as np

import regiondisc as rd
from regiondisc.export.files import FORMATS

SIZES = (1000, 100_000)
COMMANDS = (
    "--help",
    "inspect wells.csv",
    "discover wells.csv --measure hotspot --class c0>3 --out out.gpkg --save-recipe r.json",
    "run r.json --out report.html",
    "explore wells.csv",
)


def survey(size: int) -> gpd.GeoDataFrame:
    """Points in UTM with ten skewed columns and two of text. c0 is raised in stripes."""
    rng = np.random.default_rng(0)
    x, y = rng.random((2, size))
    table = {f"c{each}": rng.lognormal(size=size).round(3) for each in range(10)}
    table["c0"] *= np.where(np.sin(14 * x) * np.sin(9 * y) > 0.5, 8, 1)
    texts = {"site": [f"site {each}" for each in range(size)], "rock": rng.choice(["till", "clay"], size)}
    return gpd.GeoDataFrame(
        table | texts, geometry=gpd.points_from_xy(3e5 + 4e5 * x, 5e6 + 4e5 * y), crs=32633
    )


def cpu_seconds() -> float:
    """The processor time of this process and of those it has waited for."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def report(name: str, work: Callable[[], Sized]) -> None:
    """Print a row with the work's times and the size of what it gave."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    try:
        size = f"{len(work()) / 1e6:.2f} MB"
    except rd.InputError:
        size = "over the limit"
    print(
        f"| {name} | {time.perf_counter() - wall:.2f} s | {cpu_seconds() - cpu:.2f} s | {size} |", flush=True
    )


def time_exports(result: rd.Result) -> None:
    """Every format, and the points in those that hold the regions by default."""
    report("footprints, made once", lambda: b"".join(result.footprints.to_wkb()))
    for ending in FORMATS:
        report(ending, functools.partial(rd.to_bytes, result, ending))
    for ending in ("geojson", "kml"):
        report(f"{ending}, points", functools.partial(rd.to_bytes, result, ending, part="points"))


def time_commands(result: rd.Result) -> None:
    """Each command in a process of its own, start-up included."""
    start = [sys.executable, "-c", "from regiondisc.cli.main import main; main()"]
    with tempfile.TemporaryDirectory() as folder:
        rd.save(result, Path(folder, "wells.csv"))
        for words in map(str.split, COMMANDS):
            run = functools.partial(
                subprocess.check_output, [*start, *words], cwd=folder, stderr=subprocess.STDOUT
            )
            report(f"regiondisc {words[0]}", run)


def main() -> None:
    """Print a table for each size."""
    warnings.simplefilter("ignore", rd.Notice)
    measure = rd.Hotspot(rd.above("c0", 3))
    warm = rd.discover(survey(300), measure, permutations=19)
    for ending in FORMATS:
        rd.to_bytes(warm, ending)
    for size in map(int, sys.argv[1:] or SIZES):
        result = rd.discover(survey(size), measure, permutations=19)
        print(
            f"\n| {size:,} points, {len(result.regions)} regions | Wall | CPU | Output |\n|---|---|---|---|"
        )
        time_exports(result)
        time_commands(result)


if __name__ == "__main__":
    main()
