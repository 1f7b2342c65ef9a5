"""How often pure noise gives a region at alpha = 0.05: ``python -m benchmarks.false_alarms``."""

import numpy as np

import regiondisc as rd
from regiondisc.errors import collect_notices

from . import peers
from .noise import KINDS, noise

MAPS, SIZE = 400, 3000


def main() -> None:
    print(f"Share of {MAPS} noise maps of {SIZE:,} locations that give a region")
    with collect_notices():
        for kind in KINDS:
            hits = [len(rd.discover(*noise(kind, SIZE, seed)).regions) > 0 for seed in range(MAPS)]
            print(f"{kind:20} {np.mean(hits):.3f}", flush=True)
    points, rng = noise("even", SIZE, 0)[0], np.random.default_rng(0)
    weights = peers.neighbours(points.get_coordinates().to_numpy(), 50)
    alarms = [peers.getis_ord(weights, rng.permutation(points["a"])).any() for _ in range(MAPS)]
    print(f"{'even, by Gi* 50':20} {np.mean(alarms):.3f}")


if __name__ == "__main__":
    main()
