"""Regions are places: apart where the map has a gap, whole where it has none, each tested by itself."""

import numpy as np
import pytest

import regiondisc as rd
from benchmarks import crowded, suite
from benchmarks.scores import hull_fill, jaccard, panoptic_quality
from regiondisc.algorithms.multiscale.cores import significant_cores
from regiondisc.algorithms.multiscale.edges.evidence import Evidence, marginal_reward
from regiondisc.core.parallel import Progress
from tests.planting import disc, f1, is_contiguous, planted, raised, table

HOT = rd.Hotspot("a", r_cold=0)


def rolling(seed, size=3000):
    rng = np.random.default_rng(seed)
    xy = rng.random((size, 2))
    return table(xy, a=suite.rolling(rng, xy, 0.08) + rng.normal(size=size) > 0.95)


def test_panoptic_quality_and_hull_fill_by_hand():
    truth, found = np.array([0, 0, 0, 0, 1, 1, -1]), np.array([0, 0, 0, -1, 1, -1, 2])
    assert panoptic_quality(found, truth) == pytest.approx(0.75 / 2.5)
    square = np.array([(0, 0), (2, 0), (2, 2), (0, 2), (1, 1), (5, 5)])
    assert hull_fill(square, np.array([0, 0, 0, 0, -1, -1])) == 4 / 5


def test_ten_patches_come_back_as_about_ten_regions():
    maps = [crowded.make(12_000, "uniform", False, seed) for seed in range(3)]
    qualities = [panoptic_quality(rd.discover(points, HOT).labels, truth) for points, truth in maps]
    assert np.mean(qualities) > 0.75


@pytest.mark.parametrize("shape", ["ring", "meander", "cross"])
def test_a_band_stays_whole(shape):
    cases = [suite.make(shape, 10_000, "medium", "uniform", seed) for seed in range(20, 24)]
    assert [len(rd.discover(case.points, case.measure).regions) for case in cases] == [1] * 4


@pytest.mark.parametrize(("between", "count"), [(0.12, 2), (0.75, 1)])
def test_two_places_are_one_region_only_if_what_joins_them_is_raised_too(between, count):
    rng = np.random.default_rng(0)
    xy = rng.random((8000, 2))
    ends, neck = disc(xy, (0.32, 0.5), 0.15) | disc(xy, (0.68, 0.5), 0.15), disc(xy, (0.5, 0.5), 0.07)
    result = rd.discover(table(xy, a=rng.random(8000) < np.select([ends, neck], [0.75, between], 0.12)), HOT)
    assert len(result.regions) == count and np.mean(result.labels[ends] >= 0) > 0.9


def test_a_larger_beta_joins_neighbours():
    study = rd.Study(rolling(1))
    apart, joined = (study.run(rd.Settings(HOT, beta=beta)).regions for beta in (1.01, 1.8))
    assert len(joined) < len(apart) and joined["n_points"].max() > 1.5 * apart["n_points"].max()


def test_a_higher_threshold_shrinks_the_regions_steadily():
    study = rd.Study(rolling(2))
    covered = [
        study.run(rd.Settings(HOT.replace(gamma2=gamma))).coverage for gamma in (1.2, 1.6, 2, 2.4, 2.8)
    ]
    assert (np.diff(covered) < 0).all()


def test_each_member_of_a_pattern_is_raised_throughout_its_region():
    rng = np.random.default_rng(0)
    xy = rng.random((6000, 2))
    belt, x = abs(xy[:, 1] - 0.5) < 0.1, xy[:, 0]
    spans = {"a": abs(x - 0.5) < 0.4, "b": abs(x - 0.3) < 0.2, "c": abs(x - 0.7) < 0.2}
    points = table(xy, **{name: raised(rng, belt & span, 0.7, 0.05) for name, span in spans.items()})
    result = rd.discover(points, rd.Colocation(list("abc")), permutations=0)
    found = dict(zip(result.regions["pattern"], result.regions.index, strict=True))
    assert set(found) == {"a, b", "a, c"}
    assert min(f1(result.labels == found[f"a, {name}"], belt & spans[name]) for name in "bc") > 0.85


def test_the_plain_background_is_no_region():
    xy = np.random.default_rng(0).random((3000, 2))
    cases = np.argsort(np.argsort(np.hypot(*(xy - 0.5).T))) < 5
    result = rd.discover(table(xy, a=cases), rd.Hotspot("a"))
    assert result.regions["kind"].tolist() == ["hot"]
    assert (result.labels[cases] == 0).all() and result.regions["n_points"][0] < 20


def test_sparse_ground_beside_a_dense_hot_spot_is_not_swallowed():
    rng = np.random.default_rng(0)
    towns = [rng.normal(centre, 0.03, (size, 2)) for centre, size in (((0.2, 0.5), 150), ((0.8, 0.5), 5000))]
    xy = np.vstack([*towns, rng.random((300, 2))])
    truth = disc(xy, (0.2, 0.5), 0.08)
    found = rd.discover(table(xy, a=raised(rng, truth, 0.4, 0.001)), HOT).labels >= 0
    assert f1(found, truth) > 0.9 and not found[~disc(xy, (0.2, 0.5), 0.25)].any()


@pytest.mark.parametrize("seed", range(4))
def test_turning_or_mirroring_the_map_changes_nothing_and_dropping_a_site_little(seed):
    points = rolling(seed, 2000)
    xy, first = points.get_coordinates().to_numpy(), rd.discover(points, HOT, permutations=99)
    angle = np.random.default_rng(seed).uniform(0, 7)
    turned = xy @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]] * [1, (-1) ** seed]
    second = rd.discover(table(turned, a=points["a"]), HOT, permutations=99)
    assert jaccard(first.labels >= 0, second.labels >= 0) > 0.99
    assert jaccard(first.labels[1:] >= 0, rd.discover(points[1:], HOT, permutations=99).labels >= 0) > 0.75


@pytest.mark.parametrize("seed", range(6))
def test_each_region_holds_its_own_core_which_earns_its_p_value(seed):
    points = rolling(seed, 1500)
    study, settings = rd.Study(points), rd.Settings(HOT, permutations=99)
    result, prepared = study.run(settings), study.prepare(settings)
    tested = result.cores >= 0
    assert len(result.regions) > 1 and is_contiguous(points, result)
    assert (result.labels[tested] == result.cores[tested]).all()
    null = prepared.test.null_distribution(prepared.search.observed(Progress()), 99, 0.05, None, Progress())
    found = prepared.search.find(null, 0.05, Progress())
    assert sorted(null.p_values(found.tested)) == sorted(result.regions["p_value"])
    for number, rewards in enumerate(found.tested):
        # No part of a core has a larger reward than its points of the class have alone.
        held = np.flatnonzero((found.cores == number) & (prepared.problem.sums[:, 1] > 0))
        assert 0 < rewards[null.scores(rewards) > 0].max() <= prepared.problem.reward(held, 0) + 1e-9


def test_an_outline_gains_nothing_from_the_ground_beside_it():
    points, inside = planted(3000, 0, inside=0.9, outside=0.1)
    prepared = rd.Study(points).prepare(rd.Settings(HOT))
    null = prepared.test.null_distribution(prepared.search.observed(Progress()), 99, 0.05, None, Progress())
    space, everywhere = prepared.problem.space, np.arange(3000)
    own = np.isin(everywhere, space.location[inside])
    beside = (space.graph.neighbour_sums(own) > 0) & ~own
    for outline, significant in (own, [0]), (beside, []):
        labels = np.where(outline, 0, -1)
        assert (
            list(significant_cores(prepared.search.candidates, labels, everywhere, 0, null, 0.05))
            == significant
        )


@pytest.mark.parametrize(("size", "inside", "outside"), [(700, 0.8, 0.1), (3000, 0.6, 0.2)])
def test_two_patterns_side_by_side_are_two_regions(size, inside, outside):
    """The best candidate often spans both, with a mixture of their classes for a pattern."""
    qualities = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        xy = rng.random((size, 2))
        truth = np.where((abs(xy - 0.5) < (0.24, 0.13)).all(axis=1), xy[:, 0] > 0.5, -1)
        columns = {name: raised(rng, truth == at // 2, inside, outside) for at, name in enumerate("abcd")}
        result = rd.discover(table(xy, **columns), rd.Colocation(list("abcd")), test_together=False)
        assert f1(result.labels >= 0, truth >= 0) > 0.65
        qualities.append(panoptic_quality(result.labels, truth))
    assert np.mean(qualities) > 0.75


def test_without_refinement_regions_are_hardly_more_than_their_cores():
    result = rd.discover(planted()[0], HOT, algorithm=rd.Multiscale(refine=False))
    assert len(result.regions) and jaccard(result.labels >= 0, result.cores >= 0) > 0.9


def test_the_evidence_of_normal_means_is_their_log_likelihood_ratio():
    rng = np.random.default_rng(0)
    inside, outside = (np.column_stack([np.ones(20_000), rng.normal(mean, 1, 20_000)]) for mean in (1, 0))
    evidence = Evidence.of(np.array([-0.3, 1]), 0, inside, outside)
    values = np.linspace(-2, 3, 6)
    assert evidence.at(np.column_stack([np.ones(6), values]))[0] == pytest.approx(values - 0.5, abs=0.3)
    assert evidence.level == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(("eta", "beta"), [(1, 1), (2, 1), (1, 1.5)])
def test_a_hot_spots_marginal_reward_is_zero_at_the_share_that_calculus_gives(eta, beta):
    points = table(np.c_[np.arange(8), np.arange(8) % 2], a=np.arange(8) < 2)
    objective = rd.Study(points).prepare(rd.Settings(HOT.replace(eta=eta), beta=beta)).problem.objective
    gradient = marginal_reward(objective, 0, np.array([100.0, 70]))
    assert -gradient[0] / gradient[1] == pytest.approx(0.7 - beta / eta * (0.7 - 1.5 * 0.25), abs=1e-3)


def test_a_weak_region_is_drawn_whole_on_a_map_with_a_far_stronger_one():
    rng = np.random.default_rng(0)
    xy = rng.random((40_000, 2))
    strong, weak = disc(xy, (0.3, 0.3), 0.15), disc(xy, (0.8, 0.8), 0.08)
    points = table(xy, a=rng.random(40_000) < np.select([strong, weak], [0.95, 0.3], 0.03))
    assert f1(rd.discover(points, HOT, permutations=0).labels == 1, weak) > 0.9


@pytest.mark.parametrize("seed", range(10))
def test_no_region_has_a_smaller_p_value_than_the_best_candidate_of_the_whole_map(seed):
    points, _ = planted(600, seed, inside=0.45, outside=0.3)
    study, settings = rd.Study(points), rd.Settings(rd.Hotspot("a"), alpha=0.6, permutations=99)
    result, prepared = study.run(settings), study.prepare(settings)
    observed = prepared.search.observed(Progress())
    null = prepared.test.null_distribution(observed, 99, 0.6, None, Progress())
    best = null.p_values(observed * np.eye(2)[:, :, None, None])
    assert (
        result.regions["p_value"]
        >= result.regions["kind"].map({"hot": best[0], "cold": best[1]}).astype(float)
    ).all()
    assert len(result.regions) > 0 or null.scores(observed).max() <= null.critical_strength(0.6)


def test_the_background_of_a_large_hot_spot_is_no_cold_spot():
    """The hot spot lifts the overall share to twice the background's, which is just the cold threshold."""
    maps = [planted(2000, seed, lambda xy: disc(xy, (0.5, 0.5), 0.22), 0.8, 0.1)[0] for seed in range(20)]
    kinds = [set(rd.discover(points, rd.Hotspot("a"), permutations=39).regions["kind"]) for points in maps]
    assert all("hot" in each for each in kinds) and sum("cold" in each for each in kinds) <= 3
