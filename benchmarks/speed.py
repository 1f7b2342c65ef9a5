"""Time and memory of the default search, beside the peers: ``python -m benchmarks.speed``.

Each figure comes from its own process, after a small run that loads the code: the median wall time of up to
five runs from a fresh GeoDataFrame, and the process's peak memory.
"""

import multiprocessing
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import shapely

import regiondisc as rd

from . import baseline, crowded, suite


def _ours(case: suite.Case) -> Any:
    return rd.discover(case.points, case.measure, permutations=99, test_together=False)


def _ours_in_degrees(case: suite.Case) -> Any:
    return rd.discover(case.points.set_crs(4326), case.measure, permutations=99, test_together=False)


def _ours_on_patches(case: suite.Case) -> Any:
    """64 hot and cold patches without sharp edges, so that drawing edges is most of the work."""
    x, y = np.sin(8 * np.pi * case.points.get_coordinates().to_numpy().T)
    holds = np.random.default_rng(0).random(case.size) < 1 / (1 + np.exp(1.2 - 4 * x * y))
    return rd.discover(case.points.assign(a=holds), rd.Hotspot("a"), permutations=99)


def _peer(name: str, case: suite.Case) -> Any:
    from . import peers  # here, so that its imports do not count in our memory

    xy = case.points.get_coordinates().to_numpy()
    if name == "getis_ord":
        return peers.getis_ord(peers.libpysal.weights.KNN.from_array(xy, k=50), case.signal)
    return getattr(peers, name)(xy, case.signal)


RUNS: dict[str, tuple[Callable[[suite.Case], Any], str, int]] = {
    "hot spot": (_ours, "tree", 1_000_000),
    "hot spots, 4 regions, in degrees": (_ours_in_degrees, "large and small", 1_000_000),
    "64 hot and cold patches": (_ours_on_patches, "tree", 1_000_000),
    "co-location of 6 classes": (_ours, "core and rim", 1_000_000),
    "Gi* 50": (lambda case: _peer("getis_ord", case), "tree", 100_000),
    "join count": (lambda case: _peer("join_counts", case), "tree", 100_000),
    "smoother, no test": (lambda case: _peer("smoother", case), "tree", 1_000_000),
}


def measured(name: str, size: int) -> str:
    """Seconds and megabytes of one run."""
    run, shape, _ = RUNS[name]
    run(suite.make(shape, 3000, "strong", "uniform", 0))
    times: list[float] = []
    while len(times) < 5 and sum(times) < 8:
        case = suite.make(shape, size, "medium", "uniform", 200 + len(times))
        start = time.perf_counter()
        run(case)
        times.append(time.perf_counter() - start)
        del case
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{statistics.median(times):.3f} s, {peak:,.0f} MB"


def against_baseline(size: int) -> dict[str, str]:
    """Mean times on ten crowded, unevenly sampled maps, taking turns. Each run starts from the table."""
    measure = rd.Hotspot("a", r_cold=0)

    def gi(points: Any, workers: int) -> Any:
        xy = shapely.get_coordinates(points.geometry.array)
        return baseline.getis_ord_regions(xy, points["a"].to_numpy(float), workers=workers)

    runs: dict[str, Callable[[Any], Any]] = {
        "99 shuffles": lambda points: rd.discover(points, measure, permutations=99),
        "399 shuffles, the default": lambda points: rd.discover(points, measure),
        "Gi* on cKDTree": lambda points: gi(points, 1),
        "Gi* on cKDTree, workers=-1": lambda points: gi(points, -1),
    }
    times = dict.fromkeys(runs, 0.0)
    for seed in range(-1, 10):  # the first only loads the code
        points = crowded.make(size, "clustered", seed % 2 == 0, 500 + seed)[0]
        for name, run in runs.items():
            start = time.perf_counter()
            run(points)
            times[name] += (time.perf_counter() - start) / 10 * (seed >= 0)
    return {name: f"{each:.3f} s ({each / times['99 shuffles']:.2f})" for name, each in times.items()}


def main() -> None:
    table: dict[int, dict[str, str]] = {size: {} for size in (10_000, 100_000, 1_000_000)}
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for size, column in table.items():
            column.update(
                {name: pool.apply(measured, (name, size)) for name in RUNS if size <= RUNS[name][2]}
            )
    print(pd.DataFrame(table).fillna("").to_string())
    # Only now, since each process above starts with this one's peak memory as its own.
    print(pd.DataFrame({size: against_baseline(size) for size in (10_000, 100_000)}).to_string())
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", "from regiondisc.cli.main import main; main()", "--help"],
        check=True,
        capture_output=True,
    )
    print(f"regiondisc --help: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
