"""Explore's speed, power and false alarms: ``python -m benchmarks.explore [--sets N]``."""

import argparse
import os
import time
from collections.abc import Iterator
from pathlib import Path

import geopandas as gpd
import numpy as np
from scipy.spatial.distance import cdist

import regiondisc as rd
from regiondisc.core.parallel import Progress
from regiondisc.errors import collect_notices
from regiondisc.exploration.candidates import candidates
from regiondisc.exploration.searches import search_all
from regiondisc.exploration.variables import chosen_columns
from regiondisc.inference.family_wise import FamilyWiseTest

DS801 = "usgs_ds801_Appendix_2a_Top5.xls"
SIZES = ((5_000, 20), (200_000, 20))
LEVELS = (0.05, 0.01, 0.003, 0.001)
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


def tables() -> Iterator[tuple[str, gpd.GeoDataFrame]]:
    """The surveys, of which DS801 must be in ``REGIONDISC_REAL_DATA``, and simulated tables."""
    yield "Kola soils", rd.sample("kola")
    if (path := Path(os.environ.get("REGIONDISC_REAL_DATA", "")) / DS801).exists():
        yield "DS801 soils", rd.read_points(path)
    for points, columns in SIZES:
        yield f"{points:,} points by {columns} columns", simulated(points, columns, 0, shift=1.5)


def timed(table: gpd.GeoDataFrame) -> str:
    """One search, as cells of a table."""
    wall, cpu, reports = time.perf_counter(), time.process_time(), []
    found = rd.explore(table, provisional=lambda so_far: reports.append((time.perf_counter(), len(so_far))))
    end, cpu, least = time.perf_counter(), time.process_time() - cpu, found["p_value"].min()
    first = next((when for when, findings in reports if findings), end)
    return (
        f"{first - wall:.1f} s | {end - wall:.1f} s | {cpu:.1f} s | {len(found)} | "
        f"{least:.3f} ({(found['p_value'] == least).sum()})"
    )


def speed() -> None:
    """Time one search of each table."""
    print("| Table | First places | End | CPU | Findings | Smallest p (ties) |\n|---|---|---|---|---|---|")
    for name, table in tables():
        print(f"| {name} | {timed(table)} |", flush=True)


def tail_level(draws: int = 3000, fits: int = 20) -> None:
    """How often chance gets a small p-value. Tests on 99 draws are tried on all the other draws."""
    few = simulated(150, 3, 0).assign(rare=np.arange(150) < 12)
    soils = rd.sample("kola").filter(regex="^(As|Cu|Ni|Sr|geometry)")
    print(f"\n| Chance data like | p ≤ {' | p ≤ '.join(map(str, LEVELS))} |\n|---|{'---|' * len(LEVELS)}")
    for name, table in (("150 points, with a rare class", few), ("Four elements of the Kola soils", soils)):
        study = rd.Study(table)
        plan = candidates(study, chosen_columns(study, None), {"permutations": draws})
        done = search_all(study, plan, None, Progress(), lambda _: None)
        p_values = []
        for fit in range(fits):
            used = np.arange(1, 101) + 112 * fit
            test = FamilyWiseTest.of([each.maxima[used] for each in done], [each.family for each in done])
            p_values += _small_p_values(test, [np.delete(each.maxima[1:], used - 1, axis=0) for each in done])
        shares = [f"{np.mean(np.array(p_values) <= each):.4f}" for each in LEVELS]
        print(f"| {name} | {' | '.join(shares)} |", flush=True)


def _small_p_values(test: FamilyWiseTest, maxima: list[np.ndarray]) -> list[float]:
    """Each draw's smallest p-value. One that is not among the strongest of any family gets 1."""
    smallest = np.ones(len(maxima[0]))
    for search, each in enumerate(maxima):
        strengths = test.searches[search].strength(each)
        for draw in np.flatnonzero(strengths > np.sort(test.best[test.families[search]])[-6]):
            smallest[draw] = min(smallest[draw], test.p_value(search, each[draw]))
    return smallest.tolist()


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
        rd.explore(simulated(3000, 3, 0, shift=3).set_crs(4326))  # compiles
        speed()
        tail_level()
        if sets:
            power(sets)
            level(20 * sets)
            smooth_level(20 * sets)
