import numpy as np
import pandas as pd
import pytest

from regiondisc.errors import InputError, collect_notices
from regiondisc.layers.steps import reduce_repeats
from tests.layers.files import untidy
from tests.layers.steps.tables import lab, points, written


@pytest.mark.parametrize(("how", "statistic"), [("mean", np.mean), ("median", np.median), ("maximum", max)])
def test_numbers_equal_a_loop_over_the_sites(how, statistic):
    rng = np.random.default_rng(0)
    xy = rng.integers(0, 9, (300, 2))
    values = np.where(rng.random(300) < 0.3, np.nan, rng.normal(size=300))
    layer = points(xy, units={"v": "m"}, v=values).set_axis(rng.integers(0, 5, 300))
    reduced = reduce_repeats(layer, how)
    sites = list(dict.fromkeys(map(tuple, xy)))
    members = [values[(xy == site).all(axis=1)] for site in sites]
    expected = [statistic(known) if len(known := each[~np.isnan(each)]) else np.nan for each in members]
    np.testing.assert_allclose(reduced["v"], expected)
    np.testing.assert_array_equal(reduced.get_coordinates(), sites)
    assert list(reduced["n_samples"]) == [len(each) for each in members]
    assert reduced.attrs["units"] == {"v": "m"} and reduced.crs == layer.crs


@pytest.mark.parametrize(
    ("values", "mean", "median", "maximum"),
    [
        ("<5", "<5", "<5", "<5"),
        ("<0.1 <0.1 <0.1", "<0.1", "<0.1", "<0.1"),
        ("<1 <5", "<3", "<3", "<5"),
        ("3 <5", "<4", "<4", "<5"),
        ("5 <5", "<5", "<5", "5"),
        ("20 <1", "10.25", "10.25", "20"),
        ("8 10 <6 nan", "7", "8", "10"),
        ("20 30 >100", ">50", "30", ">100"),
        ("<2 >100", ">50", ">50", ">100"),
        ("nan nan", "nan", "nan", "nan"),
    ],
)
def test_limits_are_not_measurements(values, mean, median, maximum):
    table = pd.DataFrame({"site": "a", **lab("As", values)})
    found = [written(reduce_repeats(table, how, "site"), "As") for how in ("mean", "median", "maximum")]
    assert found == [mean, median, maximum]


def test_other_kinds_of_column():
    when = pd.to_datetime(["2020-01-01", "2022-01-01", "2021-01-01", None])
    layer = points(
        [(1, 1), (1, 1), (1, 1), (2, 2)],
        name=[None, "A", "A", "B"],
        crew=["x", "y", "x", "z"],
        dry=[True, False, False, True],
        code=[2**60 + 1] * 3 + [5],
        when=when,
    )
    with collect_notices() as notices:
        mean = reduce_repeats(layer)
    assert list(mean["name"]) == ["A", "B"] and list(mean["crew"].fillna("")) == ["", "z"]
    assert "'crew'" in notices[0]
    assert list(mean["code"]) == [2**60 + 1, 5] and mean["when"][0] == when[1]
    assert list(mean["dry"]) == [False, True]
    assert list(reduce_repeats(layer, "maximum")["dry"]) == [True, True]


@pytest.mark.parametrize("dates", [[2021, 2020, None, None], pd.to_datetime(["2021", "1500", None, None])])
def test_the_latest_keeps_its_whole_row(dates):
    layer = points([(1, 1), (1, 1), (1, 1), (2, 2)], when=dates, **lab("As", "<5 9 7 3"))
    assert written(reduce_repeats(layer, "latest", date="when"), "As") == "<5 3"
    with pytest.raises(InputError, match="date column"):
        reduce_repeats(layer, "latest")


def test_named_sites_may_move_and_blank_names_stay_apart():
    layer = points([(1, 1), (1.001, 1), (3, 3), (4, 4), (5, 5), (6, 6)], v=[1, 3, 5, 7, 9, 11])
    layer["site"] = ["a", "a ", None, None, " ", " "]
    with collect_notices() as notices:
        assert list(reduce_repeats(layer, by=["site"])["v"]) == [2, 5, 7, 9, 11]
    assert "4 rows lack 'site'" in notices[0] and "lies 110 m from it" in notices[1]


def test_one_place_written_two_ways_is_one_site():
    layer = points([(180, 5), (-180, 5), (350.1, 0), (-9.9, -0.0), (10, 90), (20, 90)], v=range(6))
    assert list(reduce_repeats(layer)["v"]) == [0.5, 2.5, 4.5]


def test_a_long_table_keeps_its_analytes_and_units_apart():
    long = untidy("long_units.csv").data
    reduced = reduce_repeats(long)
    first = reduced[reduced["site"] == "A"]
    assert first[["analyte", "result", "unit", "n_samples"]].to_numpy().tolist() == [
        ["As", 30, "ug/L", 3],
        ["Fe", 2, "mg/L", 2],
    ]
    assert first["sample_no"].isna().all()
    assert reduce_repeats(long.rename(columns={"analyte": "what"}).drop(columns="unit"))["result"][0] == 30
    assert reduce_repeats(long.drop(columns="analyte"), "latest", date="date")["result"][:2].tolist() == [
        60,
        2.5,
    ]
