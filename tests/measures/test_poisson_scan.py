import numpy as np
import pytest

import regiondisc as rd
from tests.planting import disc, table

MEASURE = rd.PoissonScan("sick", "people")


def towns(sick, people):
    return table(np.random.default_rng(0).random((len(sick), 2)), sick=sick, people=people)


def test_the_null_spreads_the_cases_in_proportion_to_the_population():
    points = towns([900, 100, 0, 0, np.nan], [100, 300, 600, 0, 5000])
    prepared = rd.Study(points).prepare(rd.Settings(MEASURE, null="multinomial"))
    draws = np.array(
        [prepared.sampler.draw(seed)[prepared.problem.space.location[:4], 1] for seed in range(200)]
    )
    assert (draws.sum(axis=1) == 1000).all()
    assert draws.mean(axis=0) == pytest.approx([100, 300, 600, 0], rel=0.03)


def test_the_figures_of_a_region():
    result = rd.evaluate(towns([30, 10, 10], [1000, 2000, 2000]), MEASURE, [0, -1, -1], beta=1)
    ratio = 30 * np.log(30 / 10) + 20 * np.log(20 / 40)
    figures = result.regions.loc[
        0, ["observed", "expected", "relative_risk", "log_likelihood_ratio", "reward"]
    ]
    assert figures.tolist() == pytest.approx([30, 10, 6, ratio, ratio])


@pytest.mark.parametrize(
    ("sick", "people", "message"),
    [
        ([1.5, 2], [10, 10], "fractional"),
        ([-1, 2], [10, 10], "negative"),
        ([1, 2], [-10, 10], "negative"),
        ([1, 2], [0, 10], "of 0"),
        ([0, 0], [10, 10], "adds up to 0"),
    ],
)
def test_impossible_counts_are_refused(sick, people, message):
    with pytest.raises(rd.InputError, match=message):
        MEASURE.tally(towns(sick, people))


@pytest.mark.parametrize(("null", "told"), [(None, "allow for that"), ("multinomial", "are too small")])
def test_rates_that_vary_from_site_to_site_are_reported(null, told):
    sick = np.random.default_rng(0).negative_binomial(1, 0.05, 200)
    [notice] = rd.Study(towns(sick, np.full(200, 1000))).prepare(rd.Settings(MEASURE, null=null)).notices
    assert told in notice


@pytest.mark.parametrize("spread", [0, 0.15, 0.5, 1])
def test_the_spread_of_the_rates_is_recovered_beside_a_real_region(spread):
    rng = np.random.default_rng(1)
    xy, people = rng.random((4000, 2)), np.ceil(rng.lognormal(7, 0.8, 4000))
    rates = 0.02 * rng.lognormal(0, spread, 4000) * np.where(disc(xy), 1.5, 1)
    study = rd.Study(table(xy, sick=rng.poisson(people * rates), people=people))
    drawn = study.prepare(rd.Settings(MEASURE)).sampler.dispersion ** 0.5
    assert drawn == pytest.approx(spread, rel=0.15, abs=0.05)
