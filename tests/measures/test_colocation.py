import itertools
import math

import numpy as np
import pytest

import regiondisc as rd
from regiondisc.errors import collect_notices
from tests.planting import table

HIGH = [rd.high(name) for name in "ABC"]
LOW = [rd.low(name) for name in "ABC"]


def worked(classes):
    return rd.evaluate(rd.sample("worked_example"), rd.Colocation(classes), "region", beta=1)


def in_a_row(**columns):
    size = len(next(iter(columns.values())))
    return table(np.column_stack([np.arange(size), np.arange(size) % 2]), **columns)


def test_the_worked_example_on_high_classes():
    result = worked(HIGH)
    regions = result.regions.sort_index()
    assert regions["interestingness"].tolist() == pytest.approx([1.09375, 0, 0], abs=1e-12)
    assert regions["reward"].tolist() == pytest.approx([5.46875, 0, 0], abs=1e-12)
    assert regions["pattern"].tolist() == ["A↑, B↑", "", ""]
    assert result.table(1).set_index("class")["lambda"].to_dict() == pytest.approx(
        {"A↑": 1.875, "B↑": 2.25, "C↑": 1}
    )


def test_the_worked_example_on_all_six_classes():
    result = worked(HIGH + LOW)
    regions = result.regions.sort_index()
    assert regions["interestingness"].tolist() == pytest.approx([1.09375, 8 / 33, 5 / 7], abs=1e-12)
    assert regions["pattern"].tolist() == ["A↑, B↑", "C↑, B↓", "A↓, C↓"]
    kappa = result.patterns(2).set_index("pattern")["kappa"]
    assert [kappa["C↑, A↓"], kappa["C↑, A↓, B↓"]] == pytest.approx([4 / 21, 16 / 231], abs=1e-12)


def all_sets(measure, points, inside):
    """Every allowed set with a positive kappa, by brute force."""
    holds = {each: each.apply(points).holds.astype(float) for each in measure.classes}
    excess = {each: np.nanmean(h[inside]) / np.nanmean(h) - measure.th for each, h in holds.items()}
    sizes = range(2, measure.max_size + 1)
    free = [each for size in sizes for each in itertools.combinations(measure.classes, size)]
    return {
        frozenset(map(str, chosen)): math.prod(excess[each] for each in chosen) ** measure.eta
        for chosen in measure.patterns or free
        if set(measure.must_include) <= set(chosen)
        and len({each.column for each in chosen}) == len(chosen)
        and all(excess[each] > 1e-12 for each in chosen)
    }


@pytest.mark.parametrize("seed", range(24))
def test_the_best_and_the_ranked_sets_equal_brute_force(seed):
    rng, n = np.random.default_rng(seed), 400
    labels = rng.integers(0, 8, n)
    values = {name: rng.normal(np.where(labels == 0, 2.5, rng.normal(0, 1, 8)[labels])) for name in "uvwxyz"}
    for each in values.values():
        each[rng.random(n) < 0.1] = np.nan
    points = table(rng.random((n, 2)), **values)
    classes = [*map(rd.high, "uvwxyz"), rd.high("u", 0.9), rd.above("v", 0), rd.low("w")]
    classes = classes[:6] if seed % 6 == 3 else classes
    seed_pattern = [classes[each] for each in rng.choice(6, seed % 3, replace=False)]
    listed = [
        [*seed_pattern, *(classes[each] for each in rng.choice(6, size, False))] for size in (2, 2, 3, 4)
    ]
    patterns = [*listed, classes[3:5]] if seed % 4 == 0 else None
    th, eta, size = rng.choice([1, 1.3]), rng.choice([0.5, 1, 2]), rng.integers(2, 6)
    measure = rd.Colocation(classes, th, eta, size, seed_pattern, patterns)
    result = rd.evaluate(points, measure, labels)
    assert result.fitness > 0
    for label, region in result.regions.iterrows():
        kappas, ranked = all_sets(measure, points, labels == label), result.patterns(label)
        assert region["interestingness"] == pytest.approx(max(kappas.values(), default=0))
        assert ranked["kappa"].tolist() == pytest.approx(sorted(kappas.values(), reverse=True)[:50])
        assert [kappas[frozenset(each.split(", "))] for each in ranked["pattern"]] == pytest.approx(
            ranked["kappa"].tolist()
        )
        assert region["pattern"] == next(iter(ranked["pattern"]), "")


def test_classes_that_share_an_area_but_no_samples_are_called_so():
    first = np.arange(100)
    points = in_a_row(a=first < 10, b=(first >= 10) & (first < 20))
    result = rd.evaluate(points, rd.Colocation(["a", "b"]), np.where(first < 20, 0, -1))
    assert result.regions.loc[0, ["n_pattern", "expected_pattern"]].tolist() == [0, 5]
    assert "seldom the same samples" in result.sentence(0)


@pytest.mark.parametrize(
    "measure",
    [
        rd.Colocation(["a", "b"]),
        rd.PairColocation(["a", "b"]),
        rd.ColocationWith("a", ["b"]),
        rd.PriorColocation(["a", "b"]),
        rd.InverseColocation(["a", "rest"]),
        rd.AntiColocation(["rest", "also_rest"]),
        rd.ContinuousColocation(["a", "b"]),
        rd.CrossK("a", "b", 2),
    ],
    ids=lambda measure: measure.key,
)
def test_a_search_needs_support_and_given_regions_do_not(measure):
    def score(measure, size):
        held = np.arange(100) < size
        points = in_a_row(a=held, b=held, rest=~held, also_rest=~held)
        return rd.evaluate(points, measure, np.where(held, 0, -1)).fitness

    assert score(measure, 4) > 0 == score(measure.for_search(), 4)
    assert score(measure.for_search(), 6) == score(measure, 6) > 0
    assert score(measure.replace(min_support=0).for_search(), 4) > 0


def test_a_search_ignores_a_class_that_is_mostly_unknown_in_the_region():
    row = np.arange(100)
    points = in_a_row(a=row < 20, b=np.where((row >= 9) & (row < 20), np.nan, row < 9))
    labels, measure = np.where(row < 20, 0, -1), rd.Colocation(["a", "b"])
    assert rd.evaluate(points, measure, labels).fitness > 0
    assert rd.evaluate(points, measure.for_search(), labels).fitness == 0


def test_what_cannot_score_is_reported():
    row = np.arange(20)
    points = in_a_row(well=row < 15, farm=row >= 15, never=row < 0)
    with collect_notices() as notices:
        rd.Colocation(["well", "farm", "never"], th=2).tally(points)
    assert ["'never' holds nowhere" in notices[0], "meet" in notices[1], "'well' cannot" in notices[2]] == [
        True
    ] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"classes": [rd.high("x"), rd.above("x", 99)]}, "at least 2"),
        ({"classes": [rd.high("x"), rd.above("x", 5)]}, "two cuts"),
        ({"must_include": [rd.high("x"), rd.low("x")]}, "two cuts"),
        ({"must_include": [rd.above("x", 99)]}, "holds nowhere"),
        ({"must_include": [rd.high("x"), rd.high("y"), rd.low("y")], "max_size": 2}, "max_size"),
        ({"patterns": [[rd.high("x")]]}, "under 2"),
        ({"th": 0.5}, "at least 1"),
    ],
)
def test_impossible_settings_are_refused(arguments, message):
    with pytest.raises(rd.InputError, match=message):
        measure = rd.Colocation(**{"classes": [rd.high("x"), rd.high("y")]} | arguments)
        measure.tally(in_a_row(x=np.arange(20), y=np.arange(20) % 7))


def test_a_hierarchy_bars_ancestors_at_any_remove():
    row = np.arange(100)
    points = in_a_row(igneous=row < 20, basalt=row < 10, wet=(row < 5) | (row > 80))
    hierarchy = {"igneous": ["volcanic"], "volcanic": ["basalt"]}
    measure, labels = rd.PriorColocation(["igneous", "basalt", "wet"]), np.where(row < 10, 0, -1)
    assert rd.evaluate(points, measure, labels).regions["pattern"][0] == "igneous, basalt"
    ranked = rd.evaluate(points, measure.replace(hierarchy=hierarchy), labels).patterns(0)
    assert set(ranked["pattern"]) == {"igneous, wet", "basalt, wet"}
    with pytest.raises(rd.InputError, match="include themselves"):
        measure.replace(hierarchy=hierarchy | {"basalt": ["igneous"]}).tally(points)
    with pytest.raises(rd.InputError, match="every pair"):
        rd.PriorColocation(["igneous", "basalt"], hierarchy=hierarchy).tally(points)


def test_too_many_continuous_sets_are_refused_before_any_is_made():
    with pytest.raises(rd.InputError, match="1,140 sets.*limit.*250"):
        rd.ContinuousColocation(list("abcdefghij")).tally(in_a_row(a=np.arange(9)))


def test_quantiles_of_a_mostly_censored_column_are_left_out_if_they_can_be_spared():
    row = np.arange(100.0)
    points = in_a_row(x=row, y=row % 7, Co=np.maximum(row, 90), Co_qualifier=np.where(row < 90, "<", None))

    def used(*classes, **options):
        result = rd.evaluate(points, rd.Colocation([rd.high("x"), *classes], **options), row // 50)
        return set(result.table(1)["class"])

    with pytest.warns(rd.Notice, match="Left out.*'Co↑'"):
        assert used(rd.high("y"), rd.high("Co")) == {"x↑", "y↑"}
    assert "Co↑" in used(rd.high("Co")) & used(rd.high("y"), must_include=[rd.high("Co")])
    assert "Co↑" in used(rd.high("y"), patterns=[[rd.high("x"), rd.high("Co")]])
    assert "Co > 90" in used(rd.high("y"), rd.above("Co", 90))
