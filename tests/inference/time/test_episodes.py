import pickle

import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.measures import MEASURES
from tests.documented import run_python
from tests.inference.time.surveys import ROUNDS, wells
from tests.planting import f1, table

pytestmark = pytest.mark.filterwarnings("ignore::regiondisc.Notice")
HIGH = rd.NormalScan("high")
OF_LEVELS = [
    rd.Colocation(["a", "b"]),
    rd.Hotspot("a"),
    rd.Purity("rock", 3),
    rd.PairColocation(["a", "b"]),
    rd.ColocationWith("a", ["b"]),
    rd.PriorColocation(["a", "b"]),
    rd.InverseColocation(["a", "lacking"]),
    rd.AntiColocation(["lacking", "missing"]),
    rd.ContinuousColocation(["high", "also_high"], 0.5),
    rd.BernoulliScan("a"),
    rd.PoissonScan("sick", "people"),
    HIGH,
]
OF_SPREAD = [rd.HighVariance("wild"), rd.LowVariance("calm"), rd.Correlation("x", "y")]
REFUSED = [rd.CrossK("a", "b", 0.1), rd.Diversity("rock"), rd.Representative(["a"]), rd.Change("high")]


def episodes(points, measure=HIGH, time="sampled", **settings):
    return rd.discover(points, measure, time=time, permutations=19, **settings)


def test_every_measure_of_values_has_a_case():
    cases = {each.key for each in OF_LEVELS + OF_SPREAD + REFUSED}
    assert cases >= {key for key, each in MEASURES.items() if not each.counts_points}


@pytest.mark.parametrize("measure", OF_LEVELS + OF_SPREAD, ids=lambda each: each.key)
def test_it_finds_the_episode_beside_a_lasting_patch_and_an_odd_year(measure):
    surveys = [
        wells(1 + each, lasting=True, everywhere=[11]) for each in range(5 if measure in OF_SPREAD else 1)
    ]
    results = [episodes(points, measure) for points, _ in surveys]
    scores = [f1(result.labels >= 0, truth) for result, (_, truth) in zip(results, surveys, strict=True)]
    result, truth = results[np.argmax(scores)], surveys[0][1]
    if measure in OF_SPREAD:  # an episode of so few samples often shows no more than its place
        assert sorted(scores)[-2] > 0.5
    elif measure.key in ("pair_colocation", "colocation_with"):  # a logarithm rewards a wide margin
        assert np.mean(result.labels[truth] == 0) > 0.9 and np.mean(result.labels >= 0) < 0.3
    else:
        assert scores[0] > 0.75
    assert result.regions["status"][0] == "over" and "nan" not in result.sentence(0)
    assert result.time_chart(0).data["y"].notna().sum() > 2 * ROUNDS - 4


@pytest.mark.parametrize("measure", REFUSED, ids=lambda each: each.key)
def test_a_measure_with_no_meaning_in_time_says_so(measure):
    with pytest.raises(rd.InputError, match="cannot be used with a time"):
        episodes(wells()[0], measure)


@pytest.mark.parametrize("measure", [HIGH, rd.Hotspot("a")], ids=lambda each: each.key)
def test_a_lasting_patch_and_an_odd_year_are_no_episodes(measure):
    """At a level of 5%, five or more alarms in 25 have a chance of under 1%."""
    surveys = (wells(seed, (), 100, lasting=True, everywhere=[3, 11])[0] for seed in range(25))
    assert (
        sum(len(episodes(each.sample(frac=0.8, random_state=0), measure).regions) > 0 for each in surveys) < 5
    )


def test_levels_that_multiply_leave_no_episode_where_both_are_high():
    points = wells(2, (), lasting=True, everywhere=[11])[0]
    assert episodes(points.assign(high=np.exp(points["high"]))).regions.empty


def test_an_episode_leaves_no_echo_in_the_other_years_of_its_sites():
    points, truth = wells(3, range(4, 10))
    result = episodes(points, rd.NormalScan("high", "both"))
    assert result.sides.tolist() == [1] and f1(result.labels == 0, truth) > 0.9


def test_your_own_measure_needs_no_baseline():
    class Mean(rd.Measure):
        def tally(self, points):
            return rd.Tally([points["high"].to_numpy()], [points["high"].mean() + 1])

        @staticmethod
        def score(sums, params):
            return sums[1] / sums[0] - params[0]

    points, truth = wells(1, lasting=True, everywhere=[11])
    result = episodes(points, Mean())
    assert f1(result.labels >= 0, truth) > 0.85 and result.time_chart(0).y_title == "interestingness"


def test_start_and_end_are_in_the_columns_own_terms_and_the_region_is_the_same():
    points, truth = wells()
    points["zoned"] = points["sampled"].dt.tz_localize("Pacific/Auckland")
    points["text"] = points["sampled"].dt.strftime("%Y-%m-%d")
    results = {time: episodes(points, time=time) for time in ("sampled", "zoned", "text", "year")}
    for time, result in results.items():
        own = result.points_of(0)["sampled" if time == "text" else time]
        assert result.regions.loc[0, ["start", "end"]].tolist() == [own.min(), own.max()]
        assert f1(result.labels == 0, truth) > 0.9
    assert results["year"].regions.loc[0, ["start", "end"]].tolist() == [2015, 2018]
    assert results["year"].regions["n_locations"][0] == results["year"].points_of(0)["site"].nunique()
    assert "It ran from year 2015 to 2018, and is over." in results["year"].sentence(0)


def test_rows_with_no_date_and_sites_with_one_visit_are_counted_and_set_aside():
    points = wells()[0]
    points = points[(points["site"] >= 10) | (points["year"] == 2012)].assign(high=lambda p: p["high"] + 9)
    points.loc[points.index[-7:], "sampled"] = pd.NaT
    result = episodes(points)
    assert result.n_used == len(points) - 17
    assert [each.split()[0] for each in result.notices] == ["7", "10"]


def test_one_mistyped_year_changes_little():
    points, truth = wells()
    points.loc[0, "year"] = 201
    result = episodes(points, time="year")
    assert not result.notices and f1(result.labels >= 0, truth) > 0.9


def test_sites_that_were_visited_once_are_pooled():
    points, truth = wells(sites=2500, lasting=True)
    once = points.sample(frac=1, random_state=0).drop_duplicates("site")
    result = episodes(once)
    assert "visited only once" in result.notices[0] and f1(result.labels >= 0, truth[once.index]) > 0.75


def test_a_dozen_wells_with_a_long_record_can_have_an_episode():
    rng = np.random.default_rng(0)
    well, month = np.indices((12, 120)).reshape(2, -1)
    truth = np.isin(well, [0, 1, 4]) & (month >= 50) & (month < 68)
    xy = np.column_stack([well % 4, well // 4]) + rng.normal(0, 0.1, (12, 2))[well]
    points = table(xy, month=month, high=rng.normal(well + 3.0 * truth))
    assert f1(episodes(points, time="month").labels >= 0, truth) > 0.8


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda p: p[p["year"] == 2012].assign(sampled=pd.Timestamp("2012")), {}, "one period"),
        (lambda p: p[p["site"] < 3], {}, "at least 4 sites"),
        (lambda p: p.assign(high=p["people"]), {}, "'high' never changes"),
        (lambda p: p.assign(high=p["people"] + p["year"]), {}, "explain a column"),
        (lambda p: p.assign(sampled=pd.NaT), {}, "No point has a value"),
        (lambda p: p, {"time": "year", "time_step": "week"}, "plain numbers"),
        (lambda p: p, {"measure": rd.NormalScan("year"), "time": "year"}, "both asked about"),
        (lambda p: p, {"null": "shuffle"}, "always high"),
    ],
)
def test_data_that_cannot_have_episodes_says_why(change, settings, message):
    with pytest.raises(rd.InputError, match=message):
        episodes(change(wells(sites=60)[0]), **settings)


@pytest.mark.parametrize("kept", [1, 0.6])
def test_chance_data_rearranges_each_period_and_moves_histories_whole(kept):
    points = wells(sites=80)[0].sample(frac=kept, random_state=0)
    prepared = rd.Study(points).prepare(rd.Settings(HIGH, time="sampled"))
    space, sampler = prepared.problem.space, pickle.loads(pickle.dumps(prepared.sampler))
    rows = points.iloc[np.argsort(space.location)]
    order = sampler.order(5)
    given = rows.iloc[order]
    assert sorted(order) == list(range(len(points))) and (order != np.arange(len(order))).mean() > 0.7
    assert given["year"].tolist() == rows["year"].tolist()
    donors = given["site"].groupby(rows["site"].to_numpy())
    assert donors.agg(lambda each: each.value_counts().max()).sum() >= kept * 0.95 * len(points)


def test_given_regions_are_scored_as_the_search_scored_them():
    points = wells()[0]
    result = episodes(points, rd.Hotspot("a"))
    again = rd.evaluate(points, result.measure, result.labels, time="sampled")
    assert again.fitness == pytest.approx(result.fitness) and result.fitness > 0


def test_the_page_on_time_runs_and_finds_what_was_planted():
    names = run_python("docs/time.md")
    regions = names["result"].regions.sort_values("start")
    assert regions["status"].tolist() == ["over", "growing"]
    assert regions["end"].dt.strftime("%Y-%m").tolist() == ["2018-04", "2023-10"]
    assert names["changed"].regions["pattern"].tolist() == ["nitrate rose"]
