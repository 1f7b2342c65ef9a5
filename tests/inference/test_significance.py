import numpy as np
import pytest
from scipy import stats

import regiondisc as rd
from benchmarks.noise import KINDS, noise
from regiondisc.core.parallel import InlineExecutor
from regiondisc.inference.significance import NullDistribution
from tests.documented import run_python
from tests.planting import planted, table


def test_p_value_is_the_share_of_shuffles_at_least_as_strong():
    null = NullDistribution.of(np.full((1, 1, 1), 95.0), np.arange(1.0, 100).reshape(99, 1, 1, 1))
    rewards = np.reshape([95, 95.5, 1000, 20, 0], (-1, 1, 1, 1))
    assert null.p_values(rewards) == pytest.approx([0.06, 0.05, 0.01, 0.81, 1])


def test_strength_adds_the_squares_of_one_sides_positive_scores():
    null = NullDistribution(np.full((2, 1, 3), 10.0), np.full((2, 1, 3), 2.0), np.empty(0))
    assert null.strength(np.array([[[16, 18, 0]], [[18, 10, 12]]])) == pytest.approx(np.hypot(3, 4))
    assert null.strength(np.array([[[8, 4, 0]], [[0, 0, 0]]])) == pytest.approx(-1)


@pytest.mark.parametrize("alpha", [0.01, 0.05, 0.3])
def test_exceeding_the_critical_strength_is_having_a_small_p_value(alpha):
    rng = np.random.default_rng(0)
    maxima = rng.poisson([[[1, 5, 20]], [[0.01, 3, 9]]], (2100, 2, 1, 3)).astype(float)
    null, others = NullDistribution.of(maxima[0], maxima[1:100]), maxima[100:]
    passed = null.p_values(others) <= alpha
    assert passed.any() and ((null.strength(others) > null.critical_strength(alpha)) == passed).all()


def test_exactly_one_in_twenty_exchangeable_runs_is_significant():
    maxima = np.random.default_rng(1).gumbel([10, 5, 1], [3, 1, 2], (20, 2, 2, 3))
    nulls = [NullDistribution.of(maxima[each], np.delete(maxima, each, axis=0)) for each in range(20)]
    assert sum(null.p_values(own) <= 0.05 for null, own in zip(nulls, maxima, strict=True)) == 1


def test_a_noisy_kind_of_candidate_does_not_drown_a_quiet_one():
    chance = np.random.default_rng(0).gumbel([[5], [100]], [[1], [30]], (199, 1, 2, 3))
    observed = np.array([[[15.0, 5, 5], [100, 100, 100]]])  # ten of the quiet kind's scales over its mode
    assert NullDistribution.of(observed, chance).p_values(observed) <= 0.02


@pytest.mark.parametrize("chance", ["gumbel", "lognormal", "exponential"])
def test_a_fitted_tail_holds_its_level(chance):
    """At a true 0.2%, over 32 of 10,000 has a chance of under 1%."""
    rng, small = np.random.default_rng(0), 0
    for _ in range(50):
        maxima = np.abs(getattr(rng, chance)(size=(300, 1, 2, 3)))
        null = NullDistribution.of(maxima[0], maxima[1:100])
        p_values, exact = null.extrapolated_p_values(maxima[100:]), null.p_values(maxima[100:])
        assert (p_values == exact)[exact > 0.01].all() and (p_values <= exact).all()
        small += np.count_nonzero(p_values <= 0.002)
    assert small <= 32


def test_only_the_default_number_of_draws_gets_a_fitted_tail():
    study, hot = rd.Study(planted(3000)[0]), rd.Hotspot("a", r_cold=0)
    default, given = (study.run(rd.Settings(hot, permutations=each)) for each in (None, 399))
    assert default.details["shuffles"] == given.details["shuffles"] == 399
    assert (default.regions["p_value"][0], given.regions["p_value"][0]) == (0.001, 1 / 400)
    assert [b"Hill 1975" in rd.to_bytes(each, "html") for each in (default, given)] == [True, False]


def test_a_scan_finds_a_small_compact_cluster():
    """Its log-likelihood ratio is about 15, where the best circle in noise seldom reaches 10."""
    rng, found = np.random.default_rng(3), 0
    for _ in range(10):
        xy = rng.random((2000, 2))
        inside = np.hypot(*(xy - 0.5).T).argsort().argsort() < 30
        points = table(xy, a=rng.random(2000) < np.where(inside, 0.67, 0.2))
        found += (rd.discover(points, rd.BernoulliScan("a"), permutations=99).labels[inside] >= 0).any()
    assert found >= 7


@pytest.mark.parametrize("kind", KINDS)
def test_noise_gives_a_region_about_once_in_twenty(kind):
    runs = [
        rd.discover(*noise(kind, 400, seed), permutations=19, executor=InlineExecutor())
        for seed in range(200)
    ]
    assert 2 <= sum(len(run.regions) > 0 for run in runs) <= stats.binom.ppf(0.999, 200, 0.05)


def test_shuffles_move_whole_locations_and_leave_geographic_gaps():
    rng = np.random.default_rng(2)
    xy = np.repeat(rng.random((300, 2)), rng.integers(1, 5, 300), axis=0)
    points = table(xy, a=rng.random(len(xy)), b=np.where(xy[:, 0] < 0.4, np.nan, rng.random(len(xy))))
    prepared = rd.Study(points).prepare(rd.Settings(rd.Colocation([rd.high("a"), rd.high("b")])))
    real, drawn = prepared.problem.sums, prepared.sampler.draw(7)
    assert sorted(map(tuple, real)) == sorted(map(tuple, drawn))
    assert ((drawn[:, -1] == 0) == (prepared.problem.space.locations.xy[:, 0] < 0.4)).all()
    assert (real != drawn).any(axis=1).mean() > 0.5


def test_every_order_is_as_likely_as_any_other():
    points = table([(0, 0), (1, 0), (0, 1), (1, 2)], a=[True, False, True, False])
    null = rd.Study(points).prepare(rd.Settings(rd.Hotspot("a"))).sampler
    counts = np.unique([null.order(seed) for seed in range(4800)], axis=0, return_counts=True)[1]
    assert len(counts) == 24 and stats.chisquare(counts).pvalue > 0.001


def test_scattered_gaps_in_many_columns_leave_the_test_its_power():
    points, truth = planted(1500)
    rng = np.random.default_rng(3)
    for each in range(40):
        points[f"x{each}"] = np.where(rng.random(1500) < 0.15, np.nan, rng.random(1500) < 0.25)
    result = rd.discover(points, rd.Colocation(["a", "b", *points.filter(like="x")]), permutations=99)
    assert result.regions["p_value"][0] == 0.01
    assert truth[result.labels == 0].mean() > 0.8


def test_shuffling_stops_early_on_plain_noise():
    runs = [rd.discover(*noise("even", 300, seed)) for seed in range(8)]
    assert {run.details["shuffles"] for run in runs} == {99, 999}
    assert all(run.details["shuffles"] == 999 for run in runs if len(run.regions))


def test_the_code_of_the_page_runs(capsys):
    run_python("docs/significance.md")
    assert "90% interval" in capsys.readouterr().out
