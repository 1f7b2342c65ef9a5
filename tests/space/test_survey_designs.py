"""Flight lines, plots of subsamples and repeat visits."""

import numpy as np
import pytest

import regiondisc as rd
from benchmarks.suite import locations
from tests.planting import disc, f1, raised, table

HOT = rd.Hotspot("a", r_cold=0)


def plots(rng, centres, count, radius):
    angles, distances = rng.uniform(0, 2 * np.pi, (2, len(centres) * count))
    offsets = radius * np.sqrt(distances / (2 * np.pi))[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    return np.repeat(centres, count, axis=0) + offsets


def assert_one_anomaly_of_the_right_area(rng, xy):
    truth = disc(xy, (1900, 2100), 800)
    result = rd.discover(table(xy, a=raised(rng, truth, 0.8, 0.1)), HOT, permutations=19)
    assert len(result.regions) == 1 and f1(result.labels == 0, truth) > 0.9
    assert result.regions["area"][0] == pytest.approx(np.pi * 800**2, rel=0.2)
    own = result.points_of(0)
    assert own.intersects(result.footprints[0]).all()
    assert own.intersects(result.regions.geometry[0].buffer(1e-6)).all()


@pytest.mark.parametrize(("step", "wavering"), [(40, 0), (20, 0), (20, 3), (10, 3), (4, 3)])
def test_an_anomaly_under_flight_lines_is_one_region(step, wavering):
    rng, xy = np.random.default_rng(step), np.mgrid[0:4000:step, 0:4000:200].reshape(2, -1).T
    assert_one_anomaly_of_the_right_area(rng, xy + rng.normal(0, wavering, xy.shape) * [0.2, 1])


@pytest.mark.parametrize("radius", [0.01, 2, 10, 25])
@pytest.mark.parametrize("layout", ["grid", "random"])
def test_an_anomaly_under_plots_of_subsamples_is_one_region(layout, radius):
    rng, grid = np.random.default_rng(1), np.mgrid[0:4000:200, 0:4000:200].reshape(2, -1).T
    centres = grid if layout == "grid" else 4000 * rng.random((400, 2))
    assert_one_anomaly_of_the_right_area(rng, plots(rng, centres, 10, radius))


@pytest.mark.parametrize("error", [0.01, 3])
@pytest.mark.parametrize("revisited", [0.1, 1])
def test_repeat_visits_share_a_location(error, revisited):
    rng = np.random.default_rng(2)
    site = np.repeat(np.arange(500), np.where(rng.random(500) < revisited, rng.integers(2, 9, 500), 1))
    xy = 50_000 * rng.random((500, 2))[site] + rng.normal(0, error, (len(site), 2))
    space = rd.Study(table(xy)).geometry().space
    assert len(set(zip(site, space.location, strict=True))) == 500 and space.size >= 495


def test_a_small_max_gap_keeps_subsamples_apart():
    rng = np.random.default_rng(3)
    assert (
        rd.Study(table(plots(rng, 4000 * rng.random((100, 2)), 10, 5))).geometry(max_gap=4).space.size == 1000
    )


@pytest.mark.parametrize("seed", range(20))
def test_scattered_points_form_no_sites(seed):
    size = [40, 300, 3000, 10_000][seed % 4]
    xy = locations(np.random.default_rng(seed), size, "clustered" if seed % 3 else "uniform")
    assert rd.Study(table(xy)).geometry().space.size == size


@pytest.mark.parametrize("seed", range(10))
def test_natural_chains_and_clusters_are_no_sites(seed):
    volcanoes = rd.sample("volcanoes").sample(150 + 120 * seed, random_state=seed)
    assert rd.Study(volcanoes).geometry().space.size == len(volcanoes.get_coordinates().drop_duplicates())
