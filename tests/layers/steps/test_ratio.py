import pandas as pd
import pytest

from regiondisc.errors import InputError, collect_notices
from regiondisc.layers.steps import add_ratio
from tests.layers.steps.tables import lab, points, written


def test_limits_turn_with_the_division():
    table = pd.DataFrame(
        lab("a", "6 <1 4 <1 >8 <1 >8 >8 1 nan <1 -6") | lab("b", "3 4 <1 <4 2 >2 <2 >2 0 1 -2 3")
    )
    assert written(add_ratio(table, "a", "b"), "a/b") == "2 <0.25 >4 nan >4 <0.5 >4 nan nan nan nan -2"


@pytest.mark.parametrize(("top", "bottom", "unit"), [("mg/L", "mg/l", None), ("µg/L", "m", "(µg/L)/m")])
def test_units_divide_and_the_input_is_untouched(top, bottom, unit):
    layer = points([(0, 0)], units={"a": top, "b": bottom}, a=[1], b=[2])
    result = add_ratio(layer, "a", "b")
    assert result.attrs["units"].get("a/b") == unit and result.crs == layer.crs
    assert list(layer.columns) == ["a", "b", "geometry"] and len(layer.attrs["units"]) == 2


def test_no_column_is_overwritten():
    table = pd.DataFrame({"a": [1], "b": [2], "a/b": [7], "r_qualifier": ["<"]})
    with collect_notices() as notices:
        assert add_ratio(table, "a", "b").iloc[0][["a/b", "a/b_2"]].tolist() == [7, 0.5]
    assert "'a/b_2'" in notices[0]
    for name in ("b", "r", "a_qualifier"):
        with pytest.raises(InputError, match="in use"):
            add_ratio(table, "a", "b", name)
