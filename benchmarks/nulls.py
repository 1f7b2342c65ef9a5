"""CPU time of null models and adjustment, against the plain shuffle: ``python -m benchmarks.nulls``."""

import argparse
import time
from typing import Any

import numpy as np

import regiondisc as rd
from regiondisc.core.parallel import InlineExecutor
from regiondisc.errors import collect_notices

from .hard_noise import SIDE, Map

_COLOCATION = rd.Colocation([rd.high(name) for name in "abcd"])
_SHUFFLE = {"null": "shuffle"}
# A measure, the settings to time, and those to compare them with.
ROWS: dict[str, tuple[rd.Measure, dict[str, Any], dict[str, Any]]] = {
    "LowVariance, surrogates": (rd.LowVariance("a"), {}, _SHUFFLE),
    "Correlation, surrogates": (rd.Correlation("a", "b"), {}, _SHUFFLE),
    "Colocation of four, p_together": (_COLOCATION, {}, {"test_together": False}),
    "Hotspot, adjust_for two": (rd.Hotspot(rd.above("a", 1)), {"adjust_for": ["b", "rock"]}, {}),
    "Hotspot, background": (rd.Hotspot(rd.above("a", 1)), {"background": SIDE / 3}, {}),
}


def survey(size: int) -> Any:
    """Four smooth columns that are raised in one disc, and a category."""
    m = Map(0, True, size)
    columns = {name: m.smooth(0.05, 0.3) + 2 * m.truth for name in "abcd"}
    return m.case(_COLOCATION, rock=m.rng.choice(list("xyz"), size), **columns).points


def seconds(study: rd.Study, settings: rd.Settings) -> float:
    """For one whole search, once the geometry is there."""
    start = time.process_time()
    study.run(settings, executor=InlineExecutor())
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--permutations", type=int)
    given = parser.parse_args()
    small, study = rd.Study(survey(1000)), rd.Study(survey(given.size))
    study.geometry().space.level(int(np.log2(given.size)) - 5)
    print(f"{given.size:<32,} {'with':>8} {'without':>8}")
    with collect_notices():
        for name, (measure, *options) in ROWS.items():
            both = [rd.Settings(measure, permutations=given.permutations, **each) for each in options]
            small.run(both[0])  # compiles the kernels
            times = [seconds(study, settings.replace(seed=seed)) for seed, settings in enumerate(both)]
            print(f"{name:32} {times[0]:7.2f}s {times[1]:7.2f}s", flush=True)


if __name__ == "__main__":
    main()
