import numpy as np
import pytest

from regiondisc.errors import InputError, collect_notices
from regiondisc.layers.steps import stack_layers
from tests.layers.steps.tables import lab, points, written


def test_each_layer_becomes_a_class_in_the_first_crs():
    wells = points([(27, 68), (28, 68)], units={"As": "µg/L"}, dry=[True, False], **lab("As", "<5 8"))
    farms = points([(27, 69)], units={"As": "ug/l"}, As=[3]).to_crs(32635).rename_geometry("place")
    stack = stack_layers(wells, farms, names=["wells", "farms"])
    assert stack[["wells", "farms"]].to_numpy().tolist() == [[1, 0], [1, 0], [0, 1]]
    assert list(stack["layer"]) == ["wells", "wells", "farms"]
    assert written(stack, "As") == "<5 8 3" and stack.attrs["units"] == {"As": "µg/L"}
    assert stack["dry"].dtype == "boolean" and list(stack["dry"].isna()) == [False, False, True]
    np.testing.assert_allclose(stack.get_coordinates(), [(27, 68), (28, 68), (27, 69)])


def test_columns_of_other_units_or_kinds_stay_apart():
    a = points([(0, 0)], None, {"As": "mg/L"}, code=[1], **lab("As", "2"))
    b = points([(1, 1)], None, {"As": "µg/L"}, code=["x"], b=[4], **lab("As", "<5"))
    with collect_notices() as notices:
        stack = stack_layers(a, b, b, names=["a", "b", "c"])
    assert written(stack, "As") == "2 nan nan" and written(stack, "As (b)") == "nan <5 <5"
    assert stack.attrs["units"] == {"As": "mg/L", "As (b)": "µg/L"}
    assert list(stack["code (b)"].fillna("")) == ["", "x", "x"] and list(stack["b_2"]) == [0, 1, 0]
    assert "'As (b)'" in " ".join(notices)


def test_a_local_projection_gives_way_to_global_points():
    local, world = points([(27, 68)]).to_crs(32635), points([(117, 1), (-100, -40)])
    stack = stack_layers(local, world, names=["local", "world"])
    np.testing.assert_allclose(stack.get_coordinates(), [(27, 68), (117, 1), (-100, -40)])


@pytest.mark.parametrize(
    ("crss", "names", "message"),
    [
        ((4326, None), "ab", "plain plane"),
        ((None, 4326), "ab", "plain plane"),
        ((4326, 4326), "aa", "its own"),
        ((4326, 4326), "abc", "takes 3 layers"),
    ],
)
def test_bad_stacks_name_the_cause(crss, names, message):
    with pytest.raises(InputError, match=message):
        stack_layers(*(points([(0, 0)], crs) for crs in crss), names=list(names))
