"""Each compiled algorithm against its definition, on small random inputs."""

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import cdist

import regiondisc as rd
from regiondisc.algorithms.classic import merging, representatives, starts
from regiondisc.core.parallel import Progress
from tests.algorithms.classic.naive import Naive
from tests.planting import disc, raised, table

SEEDS = range(12)


def case(seed, n, algorithm):
    """A search, with by turns another measure, beta, size limit, repeated rows, a gap and a CRS."""
    rng = np.random.default_rng(seed)
    xy = rng.random((n, 2))
    xy = xy[rng.integers(n, size=2 * n)] if seed % 5 == 4 else xy
    truth = disc(xy, radius=0.35)
    xy[:, 0] += 0.4 * (xy[:, 0] > 0.5) * (seed % 6 == 5)
    columns = {name: raised(rng, truth, 0.85, 0.15) for name in "ab"}
    points = table(xy + (179.6, 0), 4326, **columns) if seed % 4 == 3 else table(xy * 111e3, **columns)
    measure = [rd.Hotspot("a"), rd.Hotspot("a", eta=0.6), rd.Colocation(["a", "b"], min_support=1)][seed % 3]
    beta, most = [1.01, 1.3, 1, 1.1][seed % 4], 15 if seed % 7 == 6 else None
    search = rd.Study(points).prepare(rd.Settings(measure, algorithm, beta, max_points=most)).search
    found = search.find(None, 1, Progress())
    regions = {frozenset(np.flatnonzero(found.labels == each).tolist()) for each in range(len(found.tested))}
    assert regions
    return Naive(search.problem), regions, found.details


@pytest.fixture(autouse=True)
def short_chunks(monkeypatch):
    monkeypatch.setattr(merging, "_CHUNK", 7)


@pytest.mark.parametrize("seed", SEEDS)
def test_scah(seed):
    naive, regions, _ = case(seed, 36, rd.SCAH(1))
    assert regions == naive.scah()


@pytest.mark.parametrize("seed", SEEDS)
def test_schg(seed):
    naive, regions, _ = case(seed, 150, rd.SCHG(17e3))
    assert regions == naive.schg(17e3)


@pytest.mark.parametrize("seed", SEEDS)
def test_scmrg(seed):
    naive, regions, details = case(seed, 150, rd.SCMRG(seed // 4, 15e3))
    cells = details["cells"]
    kept = {(x, y, width) for (x, y), width in zip(cells.corners, cells.widths, strict=True)}
    assert (regions, kept) == naive.scmrg(seed // 4, 15e3)
    assert sum(cells.counts().values()) == len(kept)


@pytest.mark.parametrize("seed", [seed for seed in SEEDS if seed % 5 != 4])
def test_mosaic(seed):
    naive, regions, _ = case(seed, 140, rd.MOSAIC(4))
    assert regions == naive.mosaic(naive.problem.space.cells(2))


def test_mosaic_goes_through_a_loss_to_a_larger_gain():
    points = table([(x, 0) for x in range(30)], a=[1] * 4 + [0] + [1] * 4 + [0] * 21)
    search = {"measure": rd.Hotspot(rd.above("a", 0), r_cold=0), "beta": 1.4, "permutations": 0}
    assert rd.discover(points, algorithm=rd.MOSAIC(1), **search).regions["n_points"].tolist() == [9]
    assert rd.discover(points, algorithm=rd.SCHG(1), **search).regions["n_points"].tolist() == [4, 4]


@pytest.mark.parametrize("seed", range(6))
def test_clever_makes_every_move_that_helps_and_no_other(seed):
    """With one move tried at a time, it is made just when a full recount says that fitness rises."""
    naive, _, _ = case(seed, 150, rd.CLEVER())
    problem, rng = naive.problem, np.random.default_rng(seed)
    centres, first = starts.in_three_axes(naive.xyz), rng.choice(problem.space.size, 1 + 2 * seed, False)
    sites = representatives.sites(centres, first)
    climb = representatives.Climb(problem.objective, sites, first, 16, problem.sums)

    def owners(chosen):
        return np.array(sorted(chosen))[cdist(centres, centres[sorted(chosen)]).argmin(axis=1)]

    def fitness(chosen):
        return sum(naive.reward(owners(chosen) == each) for each in chosen)

    chosen, move = set(first), np.empty((2, 3), np.int32)
    for draws in rng.random((120, 1, representatives.DRAWS)):
        now = representatives.sites(centres, np.array(list(chosen)))
        representatives._draw_move(now, climb.chosen, 16 - len(chosen), draws[0], move)
        trial = (chosen - set(move[0]) | set(move[1])) - {-1}
        climb.advance(draws, 1, 10**6)
        chosen = trial if fitness(trial) > fitness(chosen) * (1 + 1e-9) else chosen
        assert 1 <= len(trial) <= 16
        assert climb.owners().tolist() == owners(chosen).tolist()
    assert climb.steps >= 3


@pytest.mark.parametrize(
    ("west", "south", "span", "crs"),
    [(0, 0, 1, None), (175, -20, 10, 4326), (-180, 60, (360, 30), 4326), (-180, -80, (360, 160), 4326)]
    + [(5e5, 7e6, 50, 32635)],
)
def test_kept_cells_are_outlined_in_the_crs_of_the_data(west, south, span, crs):
    rng = np.random.default_rng(0)
    unit = rng.random((1500, 2))
    xy = unit * span + (west, south)
    xy[:, 0] = (xy[:, 0] + 180) % 360 - 180 if crs == 4326 else xy[:, 0]
    points = table(xy, crs, a=raised(rng, disc(unit, radius=0.3), 0.9, 0.05))
    result = rd.discover(points, rd.Hotspot("a"), algorithm="scmrg", permutations=0)
    cells = result.details["cells"].outlines()
    assert cells.crs == points.crs and cells.is_valid.all() and cells["level"].nunique() > 1
    assert (cells["cell_size"] * 2 ** cells["level"]).nunique() == 1
    reach = shapely.buffer(np.asarray(cells.geometry), 1e-4 * np.max(span))
    covering = shapely.intersects(reach[:, None], np.asarray(points.geometry)).sum(axis=0)
    assert covering[result.labels >= 0].all()
    assert cells.union_all().area == pytest.approx(shapely.area(np.asarray(cells.geometry)).sum(), rel=1e-3)
