"""How the time of each feature grows with the data: ``python -m benchmarks.width [--rows N] [WORD ...]``.

Each task runs on N rows and on ten times as many, which should take at most `MOST_GROWTH` times as long.
Searches start from a fresh table, and make 99 draws. Words choose the tasks whose names hold them.
"""

import argparse
import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

import regiondisc as rd
from regiondisc.errors import collect_notices
from regiondisc.inference.intervals import resampled_sums
from regiondisc.layers.layer import from_source

from . import depth, districts_and_grids, swarms
from .exports import cpu_seconds

MOST_GROWTH = 13
SETTLE = 0.2  # seconds for which the threads of linear algebra go on spinning after a task's set-up
SHORT = 0.3  # CPU seconds under which the best of three runs is taken
HIGH_A = rd.Hotspot(rd.high("a"), r_cold=0)
search = partial(rd.discover, permutations=99)
Work = Callable[[], object]


class Data:
    """Tables and files of about so many rows, each made when first needed."""

    def __init__(self, rows: int, folder: Path) -> None:
        self.rows, self.folder = rows, folder / str(rows)
        self.folder.mkdir()

    def _with_values(self, layer: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
        """Two rolling columns that are both raised in a disc, and a covariate."""
        rng, (west, south, east, north) = np.random.default_rng(0), layer.total_bounds
        x, y = (layer.bounds["minx"] - west) / (east - west), (layer.bounds["miny"] - south) / (north - south)
        disc, noise = np.hypot(x - 0.3, y - 0.6) < 0.15, rng.normal(size=(3, len(layer)))
        a, b = noise[0] + np.sin(9 * x) / 3 + 1.5 * disc, noise[1] + np.sin(7 * y) / 3 + 1.5 * disc
        return layer.assign(a=a, b=b + disc * noise[0], clay=noise[2] + x)

    @cached_property
    def points(self) -> gpd.GeoDataFrame:
        xy = np.random.default_rng(1).uniform((4e5, 7e6), (4.6e5, 7.06e6), (self.rows, 2))
        return self._with_values(gpd.GeoDataFrame(geometry=gpd.points_from_xy(*xy.T), crs=32635))

    @cached_property
    def visits(self) -> gpd.GeoDataFrame:
        """Ten yearly visits to each site. In the disc, three of the years are raised."""
        sites, rng = self.points.iloc[: self.rows // 10], np.random.default_rng(2)
        in_disc = sites.distance(gpd.points_from_xy([4.18e5], [7.036e6])[0]) < 9000
        years = [
            sites.assign(
                day=pd.Timestamp(2010 + year, 6, 1),
                a=rng.normal(size=len(sites)) + 2 * in_disc * (3 < year < 7),
            )
            for year in range(10)
        ]
        return pd.concat(years, ignore_index=True)

    @cached_property
    def holes(self) -> gpd.GeoDataFrame:
        """Drill holes of 50 samples."""
        return depth.survey(0, "vertical", depth.CLEAR, self.rows // 50)

    @cached_property
    def districts(self) -> gpd.GeoDataFrame:
        """A tenth as many as the points."""
        return self._with_values(districts_and_grids.districts(self.rows // 10, 0))

    @cached_property
    def grid(self) -> gpd.GeoDataFrame:
        return self._with_values(districts_and_grids.grid(round(self.rows**0.5), 0))

    def result(self) -> rd.Result:
        """A new one, which has drawn and named nothing yet."""
        return search(self.points.copy(), HIGH_A, permutations=19)

    def file(self, table: str) -> Path:
        """The grid as a GeoTIFF, and any other table as a GeoPackage."""
        path = self.folder / f"{table}.{'tif' if table == 'grid' else 'gpkg'}"
        if not path.exists() and table == "grid":
            rows, columns = np.indices(2 * (round(self.rows**0.5),)) / self.rows**0.5
            values = np.random.default_rng(3).normal(1.5 * (np.hypot(rows - 0.3, columns - 0.6) < 0.15))
            path.write_bytes(districts_and_grids.geotiff(values).content)
        elif not path.exists():
            getattr(self, table).to_file(path)
        return path

    def project(self) -> rd.Project:
        project = rd.Project()
        project.add_layer(from_source(self.file("points")))
        return project

    def saved_project(self) -> Path:
        self.project().save(path := self.folder / "saved.regiondisc", overwrite=True)
        return path


def intervals(data: Data) -> Work:
    study, settings = rd.Study(data.points), rd.Settings(HIGH_A, permutations=19)
    problem, result = study.prepare(settings).problem, study.run(settings)
    labels = np.full(problem.space.size, -1)
    labels[problem.space.location] = result.labels
    return lambda: list(resampled_sums(problem.space, problem.sums, labels, len(result.regions)))


def command(table: str, flags: str, data: Data) -> Work:
    """``regiondisc discover`` in a process of its own, start-up included."""
    start = [sys.executable, "-c", "from regiondisc.cli.main import main; main()", "discover"]
    words = [*start, data.file(table), "--permutations=99", "--overwrite", *flags.split()]
    return partial(subprocess.run, words, cwd=data.folder, check=True, capture_output=True)


_HOT = "--measure hotspot --class a>1"
# Each sets its work up, which is not timed.
TASKS: dict[str, Callable[[Data], Work]] = {
    "Shuffles": lambda data: partial(search, data.points, HIGH_A),
    "Surrogates": lambda data: partial(search, data.points, rd.Correlation("a", "b")),
    "p_together": lambda data: partial(search, data.points, rd.Colocation([rd.high("a"), rd.high("b")])),
    "Adjustment for a column": lambda data: partial(search, data.points, HIGH_A, adjust_for=["clay"]),
    "Adjustment for a trend": lambda data: partial(search, data.points, HIGH_A, background=30_000),
    "Intervals": intervals,
    "Time": lambda data: partial(search, data.visits, HIGH_A, time="day"),
    "Depth": lambda data: partial(
        search,
        data.holes,
        rd.Hotspot(rd.high("grade")),
        depth="depth",
    ),
    "Density": lambda data: partial(search, data.points[data.points["a"] > 0], rd.Density()),
    "Density in time": lambda data: partial(
        search,
        swarms.dated(swarms.catalogue(0, data.rows, swarms.SWARMS["moving"], data.rows // 25)[0]),
        rd.Density(),
        time="time",
    ),
    "Districts, a tenth as many": lambda data: partial(search, data.districts.copy(), HIGH_A),
    "Grid": lambda data: partial(search, data.grid.copy(), HIGH_A),
    "count_within 1 km, a tenth as many polygons": lambda data: partial(
        rd.count_within, data.points, data.districts, 1000
    ),
    "Table of districts": lambda data: partial(data.result().district_table, data.districts),
    "Saving a project": lambda data: partial(
        data.project().save, data.folder / "p.regiondisc", overwrite=True
    ),
    "Opening a project": lambda data: partial(
        lambda path: rd.Project.open(path).layers, data.saved_project()
    ),
    "Map in a notebook": lambda data: data.result().to_deck,
    "Map as PNG": lambda data: partial(rd.to_bytes, data.result(), "png"),
    "Report": lambda data: partial(rd.to_bytes, data.result(), "html"),
    "Command: adjusted, to a report": partial(command, "points", f"{_HOT} --adjust-for clay --out r.html"),
    "Command: in time, to a GeoPackage": partial(command, "visits", f"{_HOT} --time day --out r.gpkg"),
    "Command: districts, to a map": partial(command, "districts", f"{_HOT} --out r.png"),
}


def timed(task: Callable[[Data], Work], data: Data) -> tuple[float, float]:
    """The CPU time and the wall time."""
    runs: list[tuple[float, float]] = []
    while not runs or (len(runs) < 3 and min(runs)[0] < SHORT):
        work = task(data)
        gc.freeze()  # or one pass of the garbage collector over the libraries outweighs a short task
        time.sleep(SETTLE)
        cpu, wall = cpu_seconds(), time.perf_counter()
        work()
        runs.append((cpu_seconds() - cpu, time.perf_counter() - wall))
    return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--rows", type=int, default=10_000, help="of the smaller tables")
    given = parser.parse_args()
    print(f"| Seconds (CPU) | {given.rows:,} rows | {10 * given.rows:,} rows | Growth |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, collect_notices():
        small, large = (Data(rows, Path(folder)) for rows in (given.rows, 10 * given.rows))
        for name, task in TASKS.items():
            if not given.words or any(word.lower() in name.lower() for word in given.words):
                task(small)()  # compiles, and loads what it needs
                times = timed(task, small), timed(task, large)
                (by_cpu, by_wall), cells = (
                    np.divide(times[1], times[0]),
                    (f"{w:.2f} ({c:.2f})" for c, w in times),
                )
                flag = f" **over {MOST_GROWTH}**" if max(by_cpu, by_wall) > MOST_GROWTH else ""
                print(f"| {name} | {' | '.join(cells)} | {by_wall:.1f} ({by_cpu:.1f}){flag} |", flush=True)


if __name__ == "__main__":
    main()
