"""How often data with nothing to find gives a region at alpha = 0.05, and how often a planted one is found.

``python -m benchmarks.false_alarms``. The rows on real soils need the folder in REGIONDISC_REAL_DATA.
"""

import argparse
import functools
import os

import numpy as np

import regiondisc as rd
from regiondisc.core.parallel import Progress
from regiondisc.errors import collect_notices
from regiondisc.inference.chance import drawn
from regiondisc.inference.significance import NullDistribution

from .hard_noise import REAL, SIMULATED, Case, Maker
from .noise import KINDS, noise
from .nulls import survey

SIZE = 3000
TAILED = (
    rd.Hotspot(rd.high("a")),
    rd.Hotspot(rd.high("a", 0.99), gamma2=4, r_cold=0),
    rd.Colocation([rd.high(name) for name in "abcd"]),
    rd.NormalScan("a"),
    rd.HighVariance("a"),
    rd.Correlation("a", "b"),
)


def flagged(case: Case, permutations: int | None, null: str | None = None) -> np.ndarray:
    """A mask of the points in regions that pass."""
    with collect_notices():
        result = rd.discover(case.points, case.measure, permutations=permutations, null=null, **case.options)
    return np.isin(result.labels, result.regions.index[result.regions[case.judged] <= 0.05])


def white_noise(kind: str, seed: int, planted: bool) -> Case:
    points, measure = noise(kind, SIZE, seed)
    return Case(points, measure, np.zeros(len(points), bool), {"test_together": False})


def power(make: Maker, maps: int, permutations: int | None) -> str:
    """The share of maps on which most of the disc is found, or most of what is found is in it; and F1."""
    hits, scores = [], []
    for case in (make(seed, True) for seed in range(maps)):
        found = flagged(case, permutations)
        shared = np.sum(found & case.truth)
        hits.append(2 * shared > min(found.sum(), case.truth.sum()))
        scores.append(2 * shared / (found.sum() + case.truth.sum()))
    return f"{np.mean(hits):6.0%} {np.mean(scores):5.2f}"


def tail_level(draws: int = 8000) -> None:
    """How often chance gets a fitted tail's p-values. Tails of a few draws are tried on all the others."""
    points, small = survey(SIZE), (0.005, 0.002, 0.001)
    print(f"\n{'Share of chance data with p up to':36} {' '.join(f'{each:>7}' for each in small)}")
    for measure in TAILED:
        prepared = rd.Study(points).prepare(rd.Settings(measure))
        batches = drawn(prepared.sampler, 0, range(draws))
        maxima = np.concatenate([prepared.search.maxima(each, Progress()) for each in batches])
        for count in (99, 399):
            p_values = []
            for first in range(0, draws, 400):
                own = range(first, first + count + 1)
                null = NullDistribution.of(maxima[first], maxima[own[1:]])
                others = np.delete(maxima, own, axis=0)
                p_values += null.extrapolated_p_values(others[null.p_values(others) <= 0.01]).tolist()
            tried = draws // 400 * len(others)
            shares = (f"{np.count_nonzero(np.array(p_values) <= each) / tried:7.4f}" for each in small)
            print(f"{f'{type(measure).__name__}, {count} draws':36} {' '.join(shares)}", flush=True)


def getis_ord(maps: int) -> float:
    from . import peers

    points, rng = noise("even", SIZE, 0)[0], np.random.default_rng(0)
    weights = peers.neighbours(points.get_coordinates().to_numpy(), 50)
    return float(np.mean([peers.getis_ord(weights, rng.permutation(points["a"])).any() for _ in range(maps)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=int, default=200, help="with nothing to find, for each row")
    parser.add_argument("--planted", type=int, default=30, help="maps with a planted region, for each row")
    parser.add_argument("--permutations", type=int, default=39, help="the level is exact with this many")
    parser.add_argument("--null", help="a null model in place of each measure's default")
    parser.add_argument("--only", default="", help="the rows whose names hold this text")
    given = parser.parse_args()
    rows: dict[str, Maker] = {f"white noise, {kind}": functools.partial(white_noise, kind) for kind in KINDS}
    rows |= SIMULATED | (REAL if "REGIONDISC_REAL_DATA" in os.environ else {})
    print(f"{'':36} {'alarms':>6} {'found':>6} {'F1':>5}")
    for name, make in rows.items():
        if given.only in name:
            alarms = [
                flagged(make(seed, False), given.permutations, given.null).any() for seed in range(given.maps)
            ]
            found = (
                power(make, given.planted, given.permutations) if name in SIMULATED and given.planted else ""
            )
            print(f"{name:36} {np.mean(alarms):6.1%} {found}", flush=True)
    if given.only in (name := "white noise, even, by Gi* at k = 50"):
        print(f"{name:36} {getis_ord(given.maps):6.1%}")
    if given.only in "tails":
        tail_level()


if __name__ == "__main__":
    main()
