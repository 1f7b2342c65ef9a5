import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.errors import collect_notices
from regiondisc.exploration import candidates, likelihood_ratio, variables
from regiondisc.inference.family_wise import FamilyWiseTest
from tests.planting import disc, f1, table


def skewed(n, width, seed=0):
    """Lognormal noise as its logarithms, to plant things in; the locations; and a disc."""
    rng = np.random.default_rng(seed)
    xy = rng.random((n, 2))
    return rng.normal(size=(width, n)), xy, disc(xy, radius=0.2)


def points_of(logs, xy, **others):
    return table(xy, **{f"v{place}": np.exp(each) for place, each in enumerate(logs)}, **others)


def covered(finding, truth):
    return f1(np.isin(np.arange(len(truth)), finding["rows"]), truth)


def test_a_planted_pair_among_twenty_columns_ranks_above_its_members():
    logs, xy, truth = skewed(2000, 20)
    logs[[3, 11]] += 1.3 * truth
    points, partial = points_of(logs, xy), []
    findings = rd.explore(points, permutations=39, provisional=partial.append)
    assert findings["pattern"][0] == "v3↑, v11↑" and findings["measure"][0] == "colocation"
    assert set(findings["pattern"][1:3]) == {"often v3↑", "often v11↑"} and len(findings) <= 4
    assert covered(findings.iloc[0], truth) > 0.8 and (findings["p_value"] <= 0.05).all()
    assert findings["p_together"][0] <= 0.05 and findings["p_value"][0] < 1 / 40
    assert "often v3↑" in set(partial[0]["pattern"])
    for finding in findings.itertuples():
        opened = rd.Study(points).run(finding.settings)
        region = opened.labels[finding.rows[0]]
        assert np.array_equal(np.flatnonzero(opened.labels == region), finding.rows)
        assert opened.sentence(region).split("(p together")[0] == finding.sentence.split("(p together")[0]
        assert opened.regions["p_value"][region] <= 0.05


@pytest.mark.parametrize(
    ("plant", "patterns"),
    [
        (lambda v, _: v + 1.5, ["often v0↑"]),
        (lambda v, _: v - 2, ["often v0↓"]),
        (lambda v, _: 3 * v, ["high variance: v0"]),
        (lambda v, _: v / 4, ["low variance: v0"]),
        (lambda v, w: -0.85 * w + 0.527 * v, ["negative correlation: v0, v1"]),
    ],
)
def test_one_planted_thing_is_one_finding(plant, patterns):
    logs, xy, truth = skewed(2000, 5)
    logs[0] = np.where(truth, plant(logs[0], logs[1]), logs[0])
    findings = rd.explore(points_of(logs, xy))
    assert findings["pattern"].tolist() == patterns
    assert covered(findings.iloc[0], truth) > 0.7


def test_a_correlation_that_holds_everywhere_is_no_finding_but_its_reversal_is():
    logs, xy, truth = skewed(2000, 2)
    assert rd.explore(points_of([logs[0], logs[0] + logs[1] / 2], xy)).empty
    findings = rd.explore(points_of([logs[0], np.where(truth, -1, 1) * logs[0] + logs[1] / 2], xy))
    assert findings["pattern"][0] == "negative correlation: v0, v1"


def test_noise_seldom_gives_a_finding():
    """At a true 5%, more than 6 of 40 has a chance of 0.3%."""
    alarms = [
        len(rd.explore(points_of(*skewed(300, 3, seed)[:2]), permutations=39)) > 0 for seed in range(40)
    ]
    assert sum(alarms) <= 6


def test_the_whole_search_holds_its_level_and_no_family_drowns_another():
    rng = np.random.default_rng(0)
    families, alarms, hits = ["heavy"] * 12 + ["light"] * 2, 0, 0
    for _ in range(300):
        maxima = [*np.exp(rng.gumbel(size=(12, 100, 1, 1, 3)) / 2), *rng.normal(10, 1, (2, 100, 1, 1, 3))]
        whole = FamilyWiseTest.of(maxima, families)
        best = [whole.p_value(at, each[0]) for at, each in enumerate(maxima)]
        alarms, hits = (
            alarms + (min(best) <= 0.05),
            hits + (whole.p_value(13, np.array([[[16, 0, 0]]])) <= 0.05),
        )
    assert 6 <= alarms <= 26 and hits >= 270


@pytest.mark.parametrize("chance", ["gumbel", "lognormal", "pareto", "poisson"])
def test_the_fitted_tail_holds_its_level_and_reaches_a_thousandth(chance):
    """At a true 0.3%, over 20 of 4,000 has a chance of 1%."""
    rng, shape = np.random.default_rng(0), (200, 1, 1, 1)
    draw = {
        "pareto": lambda size: rng.pareto(3, size),
        "poisson": lambda size: rng.poisson(1, size) * 1.0,
    }.get(chance, getattr(rng, chance))
    p_values = []
    for _ in range(40):
        maxima = np.abs(draw(size=shape))
        whole = FamilyWiseTest.of([maxima[:100]], ["one"])
        p_values += [whole.p_value(0, each) for each in maxima[100:]]
        assert whole.p_value(0, np.full((1, 1, 1), 1e4)) == 0.001
    assert np.count_nonzero(np.array(p_values) <= 0.003) <= 20


def test_a_search_in_which_chance_seldom_finds_anything_gets_no_tail():
    """Here the data is one of the 1 in 100 chance data sets that have a reward at all."""
    usual, seldom = np.random.default_rng(0).gumbel(5, size=(100, 1, 1, 1)), np.eye(100, 1)[..., None, None]
    assert FamilyWiseTest.of([usual, seldom], ["one", "one"]).p_value(1, seldom[0]) == 0.01


def test_categories_count_but_ids_and_names_of_areas_do_not():
    logs, xy, truth = skewed(1500, 3)
    rock = np.where(truth & (logs[1] > -0.5), "basalt", np.where(logs[2] > 0, "granite", "shale"))
    points = points_of(
        logs[:1], xy, rock=rock, sample_id=xy[:, 0] * 9, county=np.where(xy[:, 0] > 0.5, "E", "W")
    )
    with collect_notices() as notices:
        findings = rd.explore(points)
    assert findings["pattern"][0] == "often rock = basalt" and set(findings["columns"]) == {("rock",)}
    assert "'sample_id'" in notices[0] and "'county'" in notices[1]
    assert set(rd.explore(points, ["county"])["columns"]) == {("county",)}


def test_a_long_table_is_sampled_and_rows_refer_to_the_whole():
    logs, xy, truth = skewed(6000, 2)
    logs[0] += 2 * truth
    points = points_of(logs, xy).set_axis(np.arange(6000)[::-1])
    points.loc[points.index[:10], "geometry"] = None
    with collect_notices() as notices:
        findings = rd.explore(points, most_points=1500)
    assert "10 of 6,000 rows have no location" in notices[0] and "1,500 of the 5,990" in notices[1]
    assert truth[findings["rows"][0]].mean() > 0.8


def test_a_wide_table_keeps_the_pairs_that_correlate_most():
    logs, xy, _ = skewed(400, 85)
    logs[70] += logs[60]
    points = points_of(logs, xy)
    points.loc[0, ["v1", "v2", "v3", "v4", "v5"]] = np.nan
    with collect_notices() as notices:
        names = variables.chosen_columns(rd.Study(points), None)
        searches = [
            each.settings.measure
            for each in candidates.candidates(rd.Study(points), names, {})
            if each.family == "correlation"
        ]
    pairs = {(each.x, each.y) for each in searches}
    assert len(names) == 80 and "'v1', 'v2', 'v3', 'v4', 'v5'" in notices[0]
    assert len(pairs) == 200 and ("v60", "v70") in pairs and "3,160 pairs" in notices[1]


def test_evidence_by_formula():
    inside, holds = np.arange(100) < 20, (np.arange(100) < 20).astype(float)
    pure = -20 * np.log(0.2) - 80 * np.log(0.8) - np.log(20) / 2
    assert likelihood_ratio.of_classes([holds], inside) == pytest.approx(pure)
    assert likelihood_ratio.of_classes([holds, holds], inside) == pytest.approx(pure)
    signs = np.resize([1.0, -1.0], 100)
    spread = (100 * np.log(2.6) - 20 * np.log(9) - np.log(20)) / 2
    assert likelihood_ratio.of_variance(signs * (1 + 2 * holds), inside) == pytest.approx(spread)
    assert likelihood_ratio.of_variance(signs + 5 * holds, inside) < 0
    other = np.resize([1.0, 1.0, -1.0, -1.0], 100)
    linked = np.where(inside, 0.6 * signs + 0.8 * other, other)
    gain = 20 * np.log((1 - 0.12 * 0.6) / 0.8) - 50 * np.log(1 - 0.12**2)
    assert likelihood_ratio.of_correlation(signs, linked, inside) == pytest.approx(gain - np.log(20) / 2)


def test_bad_input_is_refused_and_the_search_can_be_cancelled():
    points = points_of(*skewed(200, 2)[:2], day=pd.Timestamp("2020-01-01"), same=1)
    for arguments, message in [
        ({"points": points.head(5)}, "needs 40 or more"),
        ({"points": points[["same", "geometry"]]}, "no column to explore"),
        ({"points": pd.DataFrame({"a": [1]})}, "must be a GeoDataFrame"),
        ({"columns": ["v9"]}, "no column 'v9'"),
        ({"columns": ["day"]}, "must hold numbers"),
        ({"columns": "same"}, "Too few points have values"),
        ({"order": "tall"}, "one of 'broad', 'intense'"),
        ({"most_places": 0}, "most_places is 0"),
        ({"alpha": 0}, "alpha is 0"),
        ({"permutations": 0}, "permutations is 0"),
    ]:
        with pytest.raises(rd.InputError, match=message):
            rd.explore(**{"points": points} | arguments)
    with pytest.raises(rd.Cancelled):
        rd.explore(points, progress=lambda fraction, stage: fraction < 0.1)


def test_adjusted_evidence_by_formula():
    inside, holds = np.arange(100) < 20, (np.arange(100) % 40 < 10).astype(float)
    plain = likelihood_ratio.of_classes([holds], inside)
    assert likelihood_ratio.of_adjusted_class(holds, np.full(100, 0.3), inside) == pytest.approx(plain)
    as_expected = np.where(inside, 0.5, 0.25)
    assert likelihood_ratio.of_adjusted_class(holds, as_expected, inside) == pytest.approx(-np.log(20) / 2)
