"""Null models that keep a column's geography."""

import pickle

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import regiondisc as rd
from benchmarks import false_alarms, hard_noise
from regiondisc.inference import fields
from tests.planting import disc, f1, planted, raised, table

MAPS, MOST_ALARMS = 12, 3  # at a true 5%, more than this has a chance of 0.002
SKIPPED = ("one rate", "14%", "repeat visits", "background, a yes", "adjust_for, a high")


def variogram(xy, values):
    bins = np.digitize(pdist(xy), [0.02, 0.04, 0.08, 0.16])
    return np.bincount(bins, pdist(values[:, None], "sqeuclidean")) / np.bincount(bins) / (2 * values.var())


def draws(points, measure, count=6, **options):
    """The locations, their real sums and some drawn ones."""
    prepared = rd.Study(points).prepare(rd.Settings(measure, **options))
    xy = prepared.problem.space.locations.xy
    return xy / np.ptp(xy), prepared.problem.sums, [prepared.sampler.draw(seed) for seed in range(count)]


@pytest.mark.parametrize("axes", [2, 3])
def test_a_field_has_the_covariance_it_was_asked_for(axes):
    rng = np.random.default_rng(0)
    starts = 500 * rng.random((axes, 5000))
    covariance = fields.Covariance(0.3, np.array([1.0, 4.0]), np.array([0.5, 0.2]))
    for distance in (0.3, 1, 3):
        step = rng.normal(size=starts.shape)
        ends = starts + distance * step / np.linalg.norm(step, axis=0)
        first, second = covariance.simulate(np.hstack([starts, ends]), rng).reshape(2, -1)
        expected = fields.correlations(np.array([distance]), covariance.spacings) @ covariance.variances
        assert np.mean(first * second) == pytest.approx(expected[0], abs=0.05)
        assert first.var() == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("nugget", [0, 0.4, 1])
def test_a_surrogate_keeps_the_values_and_the_variogram(nugget):
    survey = hard_noise.Map(0, False)
    points = table(survey.xy, v=survey.smooth(0.07, nugget))
    xy, real, drawn = draws(points, rd.LowVariance("v"))
    assert all(np.array_equal(np.sort(each[:, 1]), np.sort(real[:, 1])) for each in drawn)
    assert abs(np.mean([np.corrcoef(each[:, 1], real[:, 1])[0, 1] for each in drawn])) < 0.15
    usual = np.mean([variogram(xy, each[:, 1]) for each in drawn], axis=0)
    assert usual == pytest.approx(variogram(xy, real[:, 1]), abs=0.08)


def test_two_columns_keep_their_pairs_and_both_geographies():
    survey = hard_noise.Map(2, False)
    y = survey.smooth(0.1, 0.05)
    xy, real, drawn = draws(table(survey.xy, x=y + survey.white(), y=y), rd.Correlation("x", "y"))
    assert sorted(map(tuple, drawn[0])) == sorted(map(tuple, real))
    for place in (1, 2):
        usual = np.mean([variogram(xy, each[:, place]) for each in drawn], axis=0)
        assert usual == pytest.approx(variogram(xy, real[:, place]), abs=0.1)


def test_independent_classes_keep_their_patches_and_gaps_but_part_company():
    survey = hard_noise.Map(4, False)
    v = survey.smooth(0.06, 0.2)
    points = table(survey.xy, a=v, b=np.where(survey.xy[:, 0] < 0.2, np.nan, v))
    xy, real, drawn = draws(points, rd.Colocation([rd.high("a"), rd.high("b")]), null="independent")
    assert all(np.array_equal(each[:, 3], real[:, 3]) and (each[:, 2] <= each[:, 3]).all() for each in drawn)
    assert all(np.array_equal(each.sum(axis=0), real.sum(axis=0)) for each in drawn)
    assert abs(np.mean([np.corrcoef(each[:, 1], each[:, 2])[0, 1] for each in drawn])) < 0.15
    usual = np.mean([variogram(xy, each[:, 1]) for each in drawn], axis=0)
    assert usual == pytest.approx(variogram(xy, real[:, 1]), abs=0.12)


@pytest.mark.parametrize(
    "measure",
    [rd.Colocation(["a", "b"]), rd.ContinuousColocation(["v", "w"]), rd.CrossK("a", "b", 0.1)],
    ids=lambda measure: measure.key,
)
def test_independent_draws_take_repeats_and_gaps_and_survive_pickling(measure):
    rng = np.random.default_rng(0)
    xy = np.repeat(rng.random((150, 2)), rng.integers(1, 6, 150), axis=0)
    values = np.where(rng.random((4, len(xy))) < 0.15, np.nan, rng.normal(size=(4, len(xy))))
    points = table(xy, a=np.sign(values[0]).clip(0), b=np.sign(values[1]).clip(0), v=values[2], w=values[3])
    prepared = rd.Study(points).prepare(rd.Settings(measure, null="independent"))
    drawn, real = pickle.loads(pickle.dumps(prepared.sampler)).draw(3), prepared.problem.sums
    assert np.array_equal(drawn, prepared.sampler.draw(3)) and not np.array_equal(drawn, real)
    assert drawn[:, 0].sum() == real[:, 0].sum()
    assert drawn.sum(axis=0) == pytest.approx(real.sum(axis=0), rel=0.5)


@pytest.mark.parametrize("size", [2, 3, 12])
def test_a_few_points_on_a_line_give_no_region_and_no_error(size):
    values = np.random.default_rng(size).normal(size=(2, size))
    points = table(np.column_stack([np.arange(size), np.zeros(size)]), x=values[0], y=values[1])
    for measure in (rd.LowVariance("x"), rd.Correlation("x", "y"), rd.ContinuousColocation(["x", "y"])):
        assert rd.discover(
            points, measure, null=measure.null_models[-1 if measure.has_patterns else 0], permutations=19
        ).regions.empty


@pytest.mark.parametrize(
    "name", [name for name in hard_noise.SIMULATED if not any(each in name for each in SKIPPED)]
)
def test_hard_noise_seldom_gives_a_region_and_a_planted_one_is_found(name):
    make = hard_noise.SIMULATED[name]
    assert sum(false_alarms.flagged(make(seed, False), 19).any() for seed in range(MAPS)) <= MOST_ALARMS
    cases = (make(seed, True) for seed in range(6))
    assert any(f1(false_alarms.flagged(case, 19), case.truth) > 0.6 for case in cases)


def test_the_plain_shuffle_remains_a_choice():
    assert false_alarms.flagged(
        hard_noise.SIMULATED["LowVariance, a smooth field"](0, False), 19, "shuffle"
    ).any()
    with pytest.raises(rd.InputError, match="does not suit"):
        rd.Settings(rd.Hotspot("a"), null="surrogate")


def test_p_together_tells_a_shared_patch_from_a_chance_overlap():
    """a and b are raised in one disc. c and d are unrelated, but so broad that they must meet."""
    points, truth = planted()
    rng, xy = np.random.default_rng(1), points.get_coordinates().to_numpy()
    points["c"], points["d"] = (raised(rng, xy[:, axis] > 0.5, 0.6, 0.1) for axis in (0, 1))
    shared, met = (rd.discover(points, rd.Colocation(list(pair)), permutations=99) for pair in ("ab", "cd"))
    assert shared.regions["p_together"][0] <= 0.05 < met.regions["p_together"].min()
    assert "more than coincidence" in shared.sentence(0) and "may be coincidence" in met.sentence(0)
    assert any("99 data sets" in each for each in shared.statistics_text)


def test_regions_come_before_p_together_and_do_not_depend_on_it():
    points, early = planted()[0], []
    settings = rd.Settings(rd.Colocation(["a", "b"]), permutations=19)
    result = rd.Study(points).run(settings, provisional=early.append)
    skipped = rd.Study(points).run(settings.replace(test_together=False))
    for other in (*early, skipped):
        assert np.array_equal(other.labels, result.labels) and other.regions["p_together"].isna().all()
    assert len(early) == 1 and result.regions["p_together"].notna().all()
    assert "p_together" not in rd.discover(points, rd.Hotspot("a"), permutations=19).regions


def test_each_region_gets_its_own_p_together():
    rng = np.random.default_rng(2)
    xy = rng.random((3000, 2))
    shares = 0.1 + 0.8 * disc(xy, (0.75, 0.75), 0.12) + 0.3 * disc(xy, (0.3, 0.3), 0.15)
    result = rd.discover(
        table(xy, **{name: rng.random(3000) < shares for name in "ab"}), rd.Colocation(["a", "b"])
    )
    strong, weak = (result.labels[np.hypot(*(xy - centre).T).argmin()] for centre in (0.75, 0.3))
    assert result.regions["p_together"][strong] < result.regions["p_together"][weak]
