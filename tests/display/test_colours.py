import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.display.colours import CATEGORIES, colour_by, region_colouring
from tests.export import cases


def labels_of(values, **options):
    colouring = colour_by(pd.Series(values), "title", **options)
    return [colouring.labels[code] for code in colouring.codes]


@pytest.mark.parametrize("seed", range(5))
def test_each_number_lies_in_the_range_that_its_colour_names(seed):
    rng = np.random.default_rng(seed)
    values = np.maximum(rng.lognormal(0, 2, 300), seed**3).round(1)
    for value, label in zip(values, labels_of(values), strict=True):
        low, high = (float(end.replace(",", "")) for end in label.split(" to "))
        assert low * 0.99 <= value <= high * 1.01


def test_large_numbers_that_differ_little_get_labels_that_differ():
    assert len(set(labels_of(1e7 + np.linspace(0, 1, 70)))) == 7


def test_limits_give_equal_steps():
    assert labels_of([0, 0.3, 1, np.nan], limits=(0, 1)) == ["0 to 0.2", "0.2 to 0.4", "0.8 to 1", "missing"]


def test_few_values_constants_and_gaps_are_named_as_they_are():
    assert labels_of([2, 2, np.inf]) == ["2", "2", "missing"]
    assert labels_of([np.nan, np.nan]) == ["missing"] * 2
    assert labels_of([True, None, False]) == ["True", "missing", "False"]
    assert labels_of(pd.to_datetime(["2020-01-05", None], utc=True)) == ["2020-01-05", "missing"]


def test_rare_categories_share_one_colour():
    common = list("abcdefghi")
    assert labels_of(["x", *common * 2, "y"]) == ["others", *common * 2, "others"]


def test_the_legend_escapes_names():
    assert "<img" not in colour_by(pd.Series(["<img src=x>"]), "<img src=y>").legend()


@pytest.mark.parametrize("measure", [rd.Hotspot("a"), rd.BernoulliScan("a", direction="both")])
def test_raised_is_red_and_lowered_is_blue_whichever_ranks_first(measure):
    points = cases.found().points
    for labels in (cases.found().labels + 1, -cases.found().labels):
        result = rd.evaluate(points, measure, labels)
        colouring = region_colouring(result)
        raised = points["a"].groupby(labels).mean()[result.regions.index] > points["a"].mean()
        assert list(colouring.rgb[colouring.codes, 0] > 200) == list(raised)


def test_a_column_named_like_a_side_does_not_choose_the_colour():
    points = cases.found().points.assign(
        **{"hot water": cases.found().points["a"], "b": cases.found().points["a"]}
    )
    colouring = region_colouring(rd.evaluate(points, rd.Colocation(["hot water", "b"]), cases.found().labels))
    assert colouring.colours[colouring.codes[0]] == CATEGORIES[0]
