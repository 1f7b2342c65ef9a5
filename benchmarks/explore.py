"""Explore's speed, power and false alarms: ``python -m benchmarks.explore [--sets N]``."""

import argparse
import time

import geopandas as gpd
import numpy as np
from scipy.spatial.distance import cdist

import regiondisc as rd
from regiondisc.errors import collect_notices

SIZES = ((5_000, 20), (600, 25), (5_000, 80), (200_000, 20))
SHIFTS = (0.4, 0.5, 0.7, 1.0)  # in standard deviations of the logarithms
PAIR = ("v1", "v2")


def simulated(points: int, columns: int, seed: int, shift: float = 0) -> gpd.GeoDataFrame:
    """Skewed noise in the unit square. The columns of `PAIR` are raised in a disc that holds 7% of it."""
    rng = np.random.default_rng(seed)
    x, y = rng.random((2, points))
    logs = {f"v{place}": rng.normal(size=points) for place in range(columns)}
    for name in PAIR:
        logs[name] += shift * (np.hypot(x - 0.35, y - 0.6) < 0.15)
    return gpd.GeoDataFrame(
        {name: np.exp(each) for name, each in logs.items()}, geometry=gpd.points_from_xy(x, y)
    )


def speed() -> None:
    """Time one search of each size."""
    print("| Points | Columns | Seconds | CPU seconds | First finding |\n|---|---|---|---|---|")
    for points, columns in SIZES:
        table = simulated(points, columns, 0, shift=1.5)
        wall, cpu = time.perf_counter(), time.process_time()
        first = "".join(rd.explore(table)["pattern"][:1])
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"| {points:,} | {columns} | {wall:.1f} | {cpu:.1f} | {first} |", flush=True)


def power(sets: int) -> None:
    """How often a planted pair comes first, at 5,000 points by 20 columns."""
    print("\n| Shift | Pair ranks first | Anything found |\n|---|---|---|")
    for shift in SHIFTS:
        found = [rd.explore(simulated(5_000, 20, seed, shift))["columns"] for seed in range(sets)]
        first = sum(list(each[:1]) == [PAIR] for each in found)
        print(
            f"| {shift} | {first} of {sets} | {sum(len(each) > 0 for each in found)} of {sets} |", flush=True
        )


def level(sets: int) -> None:
    """How often pure noise gives any finding."""
    alarms = sum(len(rd.explore(simulated(1_000, 6, seed))) > 0 for seed in range(sets))
    print(f"\nNoise, 1,000 points by 6 columns: {alarms} of {sets} data sets give a finding.")


def smooth_level(sets: int) -> None:
    """How often unrelated smooth columns give a claim of a relation or a variance."""
    alarms = 0
    for seed in range(sets):
        rng = np.random.default_rng(seed)
        xy = rng.random((600, 2))
        logs = np.linalg.cholesky(np.exp(-cdist(xy, xy) / 0.15)) @ rng.normal(size=(600, 4))
        table = gpd.GeoDataFrame(np.exp(logs), columns=list("abcd"), geometry=gpd.points_from_xy(*xy.T))
        found = rd.explore(table)
        alarms += ((found["measure"] != "hotspot") & ~(found["p_together"] > 0.05)).any()
    print(f"Smooth fields, 600 points by 4 columns: {alarms} of {sets} give a relation or a variance.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sets", type=int, default=0, help="also test N planted sets a shift, and 20 N with nothing to find"
    )
    sets = parser.parse_args().sets
    with collect_notices():
        rd.explore(simulated(300, 3, 0, shift=3))  # compiles
        speed()
        if sets:
            power(sets)
            level(20 * sets)
            smooth_level(20 * sets)
