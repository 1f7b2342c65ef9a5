import numpy as np
import pandas as pd
import pytest

from regiondisc.errors import InputError, collect_notices
from regiondisc.layers.steps.log_ratios import add_log_ratios
from tests.layers.steps.tables import lab, points


def ratios(table, names):
    with collect_notices() as notices:
        return add_log_ratios(table, names).filter(like="clr_").to_numpy(), " ".join(notices)


@pytest.mark.parametrize("seed", range(5))
def test_log_ratios_follow_the_formula_and_ignore_dilution(seed):
    rng = np.random.default_rng(seed)
    parts = rng.lognormal(size=(30, 4))
    diluted = pd.DataFrame(parts * rng.random((30, 1)), rng.permutation(30), list("abcd"))
    expected = np.log(parts / parts.prod(axis=1, keepdims=True) ** (1 / 4))
    assert ratios(diluted, list("abcd"))[0] == pytest.approx(expected)


def test_units_are_brought_to_one_scale_also_from_names():
    """1% is 10,000 mg/kg, and 1,000 ppb is 1. The geometric mean is 100."""
    values = {"Fe": [1], "Cu": [100], "Zn": [100], "Au_ppb": [1000], "Ni": [100]}
    layer = points([(0, 0)], units={"Fe": "wt. %", "Cu": "mg/kg", "Zn": "µg/g"}, **values)
    found, notices = ratios(layer, list(values))
    assert found[0] == pytest.approx(np.log([100, 1, 1, 0.01, 1]))
    assert "Converted to mg/kg for the log-ratios: 'Fe', 'Au_ppb'" in notices and "mg/kg: 'Ni'" in notices


def test_limits_zeros_and_gaps():
    table = pd.DataFrame(lab("a", "<4 <2 3 8 8 8 8 nan") | lab("rare", "<1 " * 7 + "2"))
    table["b"] = [2, 2, 2, 0, 2, 8, 32, 2]
    found, notices = ratios(table, ["a", "b", "rare"])
    assert np.exp(2 * found[:, 0]) == pytest.approx([1, 1, 1, 8, 4, 1, 0.25, np.nan], nan_ok=True)
    assert found.shape[1] == 2 and np.isnan(found[-1]).all()
    for said in ("7 of 8 rows", "detection limit: 'rare'", "3 values of 'a' lie under", "of 'b' are 0"):
        assert said in notices


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a"], "two or more"),
        (["a", "depth"], "do not convert"),
        (["a", "water"], "do not convert"),
        (["a", "delta"], "negative"),
        (["a", "blank"], "emptiest, 'blank'"),
        (["a", "rock"], "numbers are needed"),
        (["a", "z"], "no column 'z'"),
    ],
)
def test_what_is_no_composition_is_refused(names, message):
    units = {"a": "ppm", "depth": "m", "water": "mg/L"}
    layer = points([(0, 0)], units=units, a=[1], depth=[2], water=[1], delta=[-3], blank=[np.nan], rock=["x"])
    with pytest.raises(InputError, match=message):
        add_log_ratios(layer, names)
