import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from tests.planting import disc, f1, table

pytestmark = pytest.mark.filterwarnings("ignore::regiondisc.Notice")


def surveys(seed=0, revisited=True, rise=2.5, sizes=(600, 600)):
    """Two surveys. All values rise by 1, one patch is high in both, and another rises further."""
    rng = np.random.default_rng(seed)
    first = rng.random((sizes[0], 2))
    xy = np.vstack([first, first if revisited else rng.random((sizes[1], 2))])
    later = np.repeat([0, 1], sizes)
    values = rng.normal(later + 3.0 * disc(xy, (0.75, 0.25), 0.2) + rise * later * disc(xy, radius=0.2))
    return table(xy, value=values, year=2005 + 15 * later), disc(xy, radius=0.2)


def test_the_score_is_the_mean_of_the_sites_standardised_changes():
    points, truth = surveys(rise=1.5)
    points["value"] = points["value"].clip(-1, 4)  # even enough to need no transform
    changes = np.subtract(*points["value"].to_numpy().reshape(2, -1)[::-1])
    scores = (changes - np.median(changes)) / changes.std()
    result = rd.evaluate(points, rd.Change("value", th=0.1, eta=2), truth - 1, beta=1)
    expected = (scores[truth[:600]].mean() - 0.1) ** 2
    assert result.regions["interestingness"][0] == pytest.approx(expected, rel=0.02)
    assert result.fitness == pytest.approx(expected * truth[:600].sum(), rel=0.02)
    medians = points["value"][truth].groupby(points["year"]).median()
    assert result.regions.loc[0, ["earlier", "later"]].tolist() == pytest.approx(medians.tolist())


@pytest.mark.parametrize(("revisited", "sizes"), [(True, (600, 600)), (False, (500, 1500))])
def test_it_finds_the_rise_and_not_the_patch_that_was_high_before(revisited, sizes):
    points, truth = surveys(0, revisited, sizes=sizes)
    result = rd.discover(points, rd.Change("value"), alpha=0.01, permutations=99)
    assert result.regions["pattern"].tolist() == ["value rose"] and f1(result.labels == 0, truth) > 0.85
    assert "(year < 2020) and the later one (year ≥ 2020)" in result.sentence(0)


@pytest.mark.parametrize("revisited", [True, False])
def test_a_rise_everywhere_is_no_region(revisited):
    """At a level of 5%, five or more alarms in 25 have a chance of under 1%."""
    maps = (surveys(seed, revisited, 0, (300, 300))[0] for seed in range(25))
    assert sum(len(rd.discover(each, rd.Change("value"), permutations=19).regions) > 0 for each in maps) < 5


def test_a_place_that_lags_behind_a_general_rise_did_not_fall():
    points, truth = surveys(rise=-2)
    points["value"] += 3 * (points["year"] == 2020)
    result = rd.evaluate(points, rd.Change("value"), truth - 1)
    assert result.regions["pattern"][0] == "value rose less than elsewhere"


def test_with_no_column_it_compares_the_numbers_of_points():
    rng = np.random.default_rng(0)
    xy = np.vstack([rng.random((1500, 2)), rng.normal((0.3, 0.6), 0.03, (120, 2))])
    days = np.append(rng.uniform(0, 60, 1500), rng.uniform(40, 60, 120))
    points = table(xy, time=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))
    result = rd.discover(points, rd.Change(later=rd.above("time", "2020-02-10")), permutations=19)
    own = days[result.labels == 0]
    assert np.mean(result.labels[1500:] == 0) > 0.8
    assert f"went from {np.sum(own <= 40)} to {np.sum(own > 40)}" in result.sentence(0)


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        (rd.Change("value", rd.above("year", 2030)), "No point lies in the later period"),
        (rd.Change("value", rd.above("year", 2000), rd.below("year", 2010)), "lie in both periods"),
        (rd.Change("year"), "is both what changed"),
    ],
)
def test_periods_that_cannot_be_compared_say_why(measure, message):
    with pytest.raises(rd.InputError, match=message):
        rd.discover(surveys()[0], measure)
