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
    null = NullDistribution.of(np.array([[95.0]]), np.arange(1.0, 100).reshape(99, 1, 1))
    assert null.p_values(null.strength(np.array([95, 95.5, 1000, 0]), 0)) == pytest.approx(
        [0.06, 0.05, 0.01, 1]
    )


@pytest.mark.parametrize("alpha", [0.01, 0.05, 0.3])
def test_exceeding_the_critical_value_is_having_a_small_p_value(alpha):
    rng = np.random.default_rng(0)
    maxima = rng.poisson([[1, 5, 20], [0.01, 3, 9]], (100, 2, 3)).astype(float)
    null, rewards, strata = (
        NullDistribution.of(maxima[0], maxima[1:]),
        rng.integers(1, 45, 2000),
        rng.integers(6, size=2000),
    )
    assert (
        (rewards > null.critical_values(alpha)[strata])
        == (null.p_values(null.strength(rewards, strata)) <= alpha)
    ).all()


def test_exactly_one_in_twenty_exchangeable_runs_is_significant():
    maxima = np.random.default_rng(1).gumbel([[10, 5, 1]], [[3, 1, 2]], (20, 1, 3))
    hits = 0
    for each in range(20):
        null = NullDistribution.of(maxima[each], np.delete(maxima, each, axis=0))
        hits += (maxima[each].ravel() > null.critical_values(0.05)).any()
    assert hits == 1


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
