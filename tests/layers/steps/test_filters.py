import datetime

import numpy as np
import pandas as pd
import pytest

from regiondisc.errors import InputError, collect_notices
from regiondisc.layers.steps import FilterRange, filter_box, filter_dates, filter_range, filter_values
from tests.layers.steps.tables import lab, on_globe, points, written

ARSENIC = pd.DataFrame(lab("As", "3 10 60 <6 <10 <50 >5 >10 >100 nan"))


@pytest.mark.parametrize(
    ("ends", "kept", "unknown"),
    [
        ({"at_most": 10}, "3 10 <6 <10", 3),
        ({"at_least": 10}, "10 60 >10 >100", 3),
        ({"at_least": 0}, "3 10 60 <6 <10 <50 >5 >10 >100", 1),
        ({"at_least": 6, "at_most": 100}, "10 60", 5),
    ],
)
def test_a_limit_counts_only_where_it_settles_the_question(ends, kept, unknown):
    outcome = FilterRange("As", **ends).apply(ARSENIC)
    assert written(outcome.data, "As") == kept
    assert sum(outcome.report.set_aside.values()) == unknown
    assert len(filter_range(ARSENIC, "As", **ends, keep_unknown=True)) == len(kept.split()) + unknown


def test_a_limit_does_not_equal_its_number():
    assert written(filter_values(ARSENIC, "As", [10]), "As") == "10"
    assert written(filter_values(ARSENIC, "As", [10], exclude=True), "As") == "3 60 <6 <10 >10 >100"


def test_categories_are_kept_or_left_out_and_gaps_are_reported():
    layer = points(np.eye(4, 2), units={"depth": "m"}, rock=["a", "b", None, "a"], depth=[1, 2, 3, 4])
    with collect_notices() as notices:
        kept = filter_values(layer, "rock", ["a"], exclude=True)
    assert kept["depth"].to_dict() == {0: 2}
    assert kept.attrs["units"] == {"depth": "m"} and kept.crs == layer.crs
    assert "Set aside 1 row" in notices[0]
    assert list(filter_values(layer, "rock", "a")["depth"]) == [1, 4]


def test_an_index_with_a_name_survives():
    table = pd.DataFrame({"site": ["a", "b"], "v": [1, 2]}).set_index("site")
    assert list(filter_range(table, "v", 2).index) == ["b"]


@pytest.mark.parametrize("zone", [None, "Asia/Dhaka"])
@pytest.mark.parametrize(
    ("start", "end", "kept"),
    [
        ("2020", "2020", [1, 2, 3]),
        (2021, None, [4]),
        (None, "2020-03", [0, 1, 2]),
        (datetime.date(2020, 3, 31), datetime.date(2020, 3, 31), [2]),
        (None, "2020-03-31 12:00", [0, 1]),
    ],
)
def test_a_period_holds_the_whole_of_its_last_day(zone, start, end, kept):
    dates = [
        "1500-12-31 23:59",
        "2020-01-01 00:00",
        "2020-03-31 23:30",
        "2020-12-31 10:00",
        "2021-01-01 00:00",
    ]
    table = pd.DataFrame({"when": pd.to_datetime([*dates, None]).tz_localize(zone), "row": range(6)})
    assert list(filter_dates(table, "when", start, end)["row"]) == kept


@pytest.mark.parametrize(("west", "east"), [(170, -170), (170, 190), (-190, -170)])
def test_a_box_crosses_the_antimeridian_in_any_crs(west, east):
    xy = on_globe(np.random.default_rng(0), 3000)
    xy = xy[abs(xy[:, 1]) < 80]
    expected = np.flatnonzero((abs(xy[:, 0]) >= 170) & (abs(xy[:, 1]) <= 30))
    layer = points(xy, row=range(len(xy)))
    for each in (layer, layer.to_crs(3857), points(np.c_[xy[:, 0] % 360, xy[:, 1]], row=layer["row"])):
        assert list(filter_box(each, west, -30, east, 30)["row"]) == list(expected)
    assert len(filter_box(layer, -180, -90, 180, 90)) == len(layer)


def test_a_box_in_the_layers_own_units():
    xy = [(500_000, 10), (500_100, 10)]
    assert len(filter_box(points(xy, None), 0, 0, 500_000, 10)) == 1
    assert len(filter_box(points(xy, 32635), 0, 0, 500_000, 10, own_units=True)) == 1
    with pytest.raises(InputError, match="own_units"):
        filter_box(points(xy, 32635), 0, 0, 500_000, 10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: filter_range(t, "v", 5, 1), "Swap"),
        (lambda t: filter_range(t, "v", 5), "None of the 2 rows"),
        (lambda t: filter_range(t, "w", 5), "no column 'w'"),
        (lambda t: filter_values(t, "v", ["1"]), "holds numbers"),
        (lambda t: filter_dates(t, "v", "2020"), "dates are needed"),
        (lambda t: filter_dates(t, "when", "01/02/2020"), "year first"),
        (lambda t: filter_dates(t, "when", "now"), "year first"),
        (lambda t: filter_box(t, 0, 0, 1, 1), "needs points"),
        (lambda t: filter_range(t.iloc[:0], "v", 1), "no rows"),
    ],
)
def test_bad_filters_name_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call(pd.DataFrame({"v": [1, 2], "when": pd.to_datetime(["2020-01-01", "2021-01-01"])}))
