import numpy as np
import pytest

import regiondisc as rd
from regiondisc.tuning.agreement import overlap
from tests.planting import planted

HOT = rd.Hotspot("a", r_cold=0)
POINTS, _ = planted(1200, inside=0.9)


def settings(*names, **options):
    return [rd.Settings(HOT, name, **{"permutations": 19} | options) for name in names]


@pytest.mark.parametrize("seed", range(20))
def test_agreement_is_the_weighted_best_match(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.integers(-1, rng.integers(1, 6, (2, 1)), (2, 40))
    regions = [[set(np.flatnonzero(each == r)) for r in set(each) - {-1}] for each in (first, second)]
    matched = sum(
        len(one) * max(len(one & other) / len(one | other) for other in others)
        for own, others in (regions, regions[::-1])
        for one in own
    )
    assert rd.agreement(first, second) == pytest.approx(matched / sum(map(len, regions[0] + regions[1])))


def test_agreement_at_its_ends():
    assert rd.agreement([-1, -1], [-1, -1]) == overlap([-1, -1], [-1, -1]) == 1
    assert rd.agreement([0, -1], [-1, -1]) == rd.agreement([0, -1], [-1, 0]) == 0
    assert rd.agreement(np.array(["x", "x", -1], object), [7, 7, -1]) == 1
    assert (rd.agreement([0, 0, 0, 0], [0, 0, 1, 1]), overlap([0, 0, 0, 0], [0, 0, 1, 1])) == (0.5, 1)
    with pytest.raises(rd.InputError, match="2 labels on one side and 3"):
        rd.agreement([0, 0], [0, 0, 0])


def test_a_comparison_reports_what_each_search_finds_alone():
    chosen = settings("multiscale", "schg", "mosaic")
    comparison = rd.compare(POINTS, chosen)
    table, passed = comparison.table(), {}
    assert table.index.tolist() == ["Multiscale", "SCHG", "MOSAIC"] and comparison.same_reward
    for name, each in zip(table.index, chosen, strict=True):
        alone = rd.Study(POINTS).run(each)
        passing = alone.regions.index[alone.regions["p_value"] <= 0.05]
        passed[name] = np.where(np.isin(alone.labels, passing), alone.labels, -1)
        assert comparison[name].labels.tolist() == alone.labels.tolist()
        assert table.loc[name].tolist()[:5] == pytest.approx(
            [alone.fitness, len(alone.regions), np.mean(alone.labels >= 0)]
            + [len(passing), np.mean(passed[name] >= 0)]
        )
    assert (
        comparison.agreement().loc["SCHG", "MOSAIC"] == rd.agreement(passed["SCHG"], passed["MOSAIC"]) > 0.4
    )
    assert comparison.overlap().loc["SCHG", "Multiscale"] == overlap(passed["SCHG"], passed["Multiscale"])


def test_all_regions_come_before_any_p_value():
    seen, fractions = [], []
    rd.compare(
        POINTS,
        settings("schg", "scah"),
        on_update=seen.append,
        progress=lambda done, _: fractions.append(done),
    )
    tested = [each.table()["significant"].notna().tolist() for each in seen]
    assert [each.untested for each in seen] == [["SCHG"], ["SCHG", "SCAH"], ["SCAH"], []]
    assert tested == [[False], [False, False], [True, False], [True, True]]
    assert np.diff(fractions).min() > -1e-12 and fractions[-1] == pytest.approx(1)


def test_a_cancelled_comparison_goes_on_where_it_stopped():
    seen, chosen = [], settings("schg", "scah")
    with pytest.raises(rd.Cancelled):
        rd.compare(POINTS, chosen, on_update=seen.append, progress=lambda *_: len(seen) < 3)
    resumed = []
    finished = rd.compare(POINTS, chosen, earlier=seen[-1], on_update=resumed.append)
    assert [each.entries for each in resumed] == [seen[-1].entries, finished.entries]
    assert finished["SCHG"] is seen[-1]["SCHG"] and finished["SCAH"].regions["p_value"].notna().all()
    assert rd.compare(POINTS.iloc[:600], chosen, earlier=finished)["SCHG"].n_used == 600


def test_fitness_compares_only_under_one_reward():
    comparison = rd.compare(POINTS, settings("schg") + settings("schg", beta=1.2, permutations=0))
    assert list(comparison.entries) == ["SCHG 1", "SCHG 2"] and not comparison.same_reward
    assert comparison.table()["significant"].isna().tolist() == [False, True]


def test_a_notice_is_given_once():
    points = POINTS.assign(a=POINTS["a"].astype("boolean").mask(POINTS.index < 5))
    with pytest.warns(rd.Notice, match="5 of 1,200 points") as notices:
        rd.compare(points, settings("schg", "scah"))
    assert len(notices) == 1


@pytest.mark.parametrize("wrong", [[], ["schg"], "schg", settings("schg")[0]])
def test_other_things_than_settings_are_refused(wrong):
    with pytest.raises(rd.InputError, match="list or dictionary of Settings"):
        rd.compare(POINTS, wrong)
