import numpy as np
import pytest

import regiondisc as rd
from regiondisc.tuning.sweep import default_parameters, default_values, plateaus
from tests.planting import f1, planted

POINTS, TRUTH = planted(1500)
SETTINGS = rd.Settings(rd.Colocation(list("abcd")), permutations=39)


@pytest.fixture(scope="module")
def swept():
    return rd.sweep(POINTS, SETTINGS, {"th": [1.25, 1, 1.5, 8, 9, 10], "beta": [1.1, 1.2, 1.3]})


def test_each_cell_is_the_search_under_its_settings(swept):
    for cell, row in swept.cells.iterrows():
        measure = rd.Colocation(list("abcd"), th=row["th"])
        result = rd.discover(POINTS, measure, beta=row["beta"], permutations=39)
        assert swept.settings[cell] == result.settings
        assert np.array_equal(swept.labels[cell], result.labels)
        assert (row["n_regions"], row["coverage"]) == (len(result.regions), np.mean(result.labels >= 0))
    assert list(swept.grid("coverage").columns) == [1, 1.25, 1.5, 8, 9, 10]


def test_the_widest_plateau_holds_the_planted_region_and_empty_cells_are_in_none(swept):
    assert f1(swept.labels[swept.plateaus.index[0]] >= 0, TRUTH) > 0.8
    beyond_reach = swept.cells[swept.cells["th"] > 1 / POINTS["a"].mean()]
    assert len(beyond_reach) == 9 and (beyond_reach["plateau"] == -1).all()
    assert beyond_reach["agreement"].isna().all()


def run(start, stop):
    return np.where((start <= np.arange(200)) & (np.arange(200) < stop), 0, -1)


def test_a_slow_drift_is_not_one_plateau():
    """Neighbours overlap by 92/108, and cells two apart by 84/116, which is under 0.8."""
    found = plateaus([run(8 * cell, 8 * cell + 100) for cell in range(9)], [0, 1, 0] * 3, (1, 9))
    assert found["plateau"].tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert np.flatnonzero(found["centre"]).tolist() == [1, 4, 7]


def test_like_cells_must_adjoin():
    one, other = run(0, 50), run(100, 150)
    assert (plateaus([one, one, other, one, one], [1] * 5, (1, 5))["plateau"] == -1).all()


def test_a_strip_is_no_plateau():
    one, other, third = run(0, 50), run(60, 110), run(120, 170)
    found = plateaus([one, other, third] * 2 + [one, third, third], [1] * 9, (3, 3))
    assert found["plateau"].tolist() == [-1, -1, 0, -1, -1, 0, -1, 0, 0]


@pytest.mark.parametrize("small", [run(0, 0), run(150, 155)], ids=["lost", "moved"])
def test_a_plateau_keeps_its_small_regions(small):
    """The large region alone makes the agreement over 0.95."""
    both, other = (np.where(each == 0, 1, run(0, 100)) for each in (run(190, 195), small))
    assert rd.agreement(both, other) > 0.95
    found = plateaus([both] * 4 + [other] * 3, [1] * 7, (1, 7))
    assert found["plateau"].tolist() == [0, 0, 0, 0, 1, 1, 1]


def test_defaults_are_the_threshold_and_beta_and_hold_the_present_values():
    assert default_parameters(SETTINGS) == ("th", "beta")
    assert default_parameters(rd.Settings(rd.Hotspot("a"))) == ("gamma2", "beta")
    assert default_values(SETTINGS.replace(beta=1.33), "beta") == [1, 1.2, 1.33, 1.6, 1.8, 2]


def test_parameters_of_the_search_itself_can_be_swept():
    swept = rd.sweep(POINTS, rd.Hotspot("a", r_cold=0), {"max_points": [30, 1000], "scale": [16, 32]})
    assert [each.algorithm.scale for each in swept.settings] == [16, 16, 32, 32]
    assert [each.max_points for each in swept.settings] == [30, 1000, 30, 1000]


@pytest.mark.parametrize(
    ("over", "message"),
    [
        ("th", "two different parameters"),
        (("th", "th"), "two different parameters"),
        (("th", "gamma"), "no numeric parameter 'gamma'"),
        ({"th": [0.5], "beta": None}, "th is 0.5"),
        ({"th": [], "beta": None}, "one or more numbers"),
        (("th", "max_gap"), "no usual range"),
        ({"th": range(1, 102), "beta": [1, 2, 3, 4]}, "404 settings"),
    ],
)
def test_bad_grids_are_refused(over, message):
    with pytest.raises(rd.InputError, match=message):
        rd.sweep(POINTS, SETTINGS, over)


def test_a_sweep_can_be_cancelled():
    with pytest.raises(rd.Cancelled):
        rd.sweep(POINTS, SETTINGS, progress=lambda fraction, stage: fraction == 0)
