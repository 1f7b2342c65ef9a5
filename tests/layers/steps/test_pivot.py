import numpy as np
import pandas as pd
import pytest

from regiondisc.errors import InputError, collect_notices
from regiondisc.layers.steps import pivot_wide
from tests.layers.steps.tables import lab, points, written


def test_pivoting_undoes_melting():
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.random((40, 3)), columns=["As", "Fe", "Mn"]).assign(site=range(40))
    long = wide.melt("site").sample(frac=0.8, random_state=0)
    layer = points(np.c_[long["site"], long["site"]], **long.to_dict("list"))
    result = pivot_wide(layer, "variable", "value")
    expected = long.pivot(index="site", columns="variable", values="value").loc[result["site"]]
    np.testing.assert_array_equal(result[["As", "Fe", "Mn"]], expected)
    assert list(result.geometry.x) == list(result["site"]) and result.crs == layer.crs
    assert set(result.columns) == {"site", "geometry", "As", "Fe", "Mn"}


@pytest.mark.parametrize("heading", ["Unit", "result_units", "ResultMeasure/MeasureUnitCode"])
def test_marks_and_units_follow_and_units_are_never_mixed(heading):
    table = pd.DataFrame(
        {
            "site": list("aabbbc"),
            "analyte": ["As", "Fe", "As ", "Fe", "Fe", "As"],
            heading: ["µg/L", "mg/L", "ug/l", "µg/L", "mg/L", None],
            "geologic unit": "till",
            **lab("result", "<5 2 12 300 >4 <1"),
        }
    )
    wide = pivot_wide(table, "analyte", "result", by="site")
    assert [written(wide, name) for name in wide.attrs["units"]] == ["<5 12 <1", "2 >4 nan", "nan 300 nan"]
    assert wide.attrs["units"] == {"As": "µg/L", "Fe (mg/L)": "mg/L", "Fe (µg/L)": "µg/L"}


def test_repeats_and_lost_columns_are_reported():
    table = pd.DataFrame(
        {"site": "a", "analyte": ["As", "As", "As", "site", None], "v": [9, 1, None, 4, 5], "year": range(5)}
    )
    with collect_notices() as notices:
        assert pivot_wide(table, "analyte", "v", "site").iloc[0].to_dict() == {
            "site": "a",
            "As": 5,
            "site_2": 4,
        }
    for phrase in ("took the mean", "within a site: 'year'", "'site_2'", "Set aside 1 row"):
        assert phrase in " ".join(notices)
    assert pivot_wide(table, "analyte", "v", "site", how="latest", date="year")["As"][0] == 1
    assert len(pivot_wide(table, "analyte", "v", ["site", "year"])) == 4


def test_too_many_analytes_and_no_sites_are_refused():
    table = pd.DataFrame({"site": 1, "analyte": range(3000), "v": 1.0})
    with pytest.raises(InputError, match="3,000 columns"):
        pivot_wide(table, "analyte", "v", "site")
    with pytest.raises(InputError, match="name a site"):
        pivot_wide(table, "analyte", "v")
