import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.tuning.stability import compared
from tests.planting import disc, planted

POINTS, TRUTH = planted(1500, inside=0.85)
MEASURE = rd.Hotspot("a", r_cold=0)


def test_shares_and_scores_by_hand():
    """-2 marks points that a run did not see."""
    result = rd.evaluate(POINTS.head(6).assign(a=[True, False] * 3), MEASURE, [7, 7, 7, 3, 3, -1])
    found = compared(result, [np.array([0, 0, 1, 1, -1, -1]), np.array([0, 0, -2, -2, -2, 0])])
    assert found.points.tolist() == [1, 1, 1, 1, 0, 0.5]
    assert found.regions.to_dict() == pytest.approx({7: 2 / 3, 3: 1 / 3})


def test_a_planted_region_survives_subsampling_and_chance_regions_do_not():
    found = rd.stability(rd.discover(POINTS, MEASURE, permutations=39), subsamples=8)
    xy = POINTS.get_coordinates().to_numpy()
    assert found.runs == 8 and found.regions[0] > 0.7
    assert np.nanmean(found.points[disc(xy, radius=0.1)]) > 0.9
    assert np.nanmean(found.points[~disc(xy, radius=0.22)]) < 0.03
    noise = rd.discover(POINTS, rd.Hotspot("c", r_cold=0), alpha=0.9, permutations=39)
    assert rd.stability(noise, subsamples=8).regions.mean() < found.regions[0] - 0.1


def test_rows_at_one_location_are_left_out_together():
    twice = pd.concat([POINTS, POINTS], ignore_index=True)
    found = rd.stability(rd.discover(twice, MEASURE, permutations=19), subsamples=2, share=0.5)
    first, second = found.points.reshape(2, -1)
    assert np.array_equal(first, second, equal_nan=True)
    assert np.isnan(first).mean() == pytest.approx(0.25, abs=0.04)


def test_across_a_sweep_empty_cells_count_against_a_region():
    result = rd.discover(POINTS, MEASURE, permutations=39)
    swept = rd.sweep(POINTS, result.settings, {"gamma2": [1.5, 50], "beta": [1.01]})
    found = rd.stability(result, swept)
    assert np.array_equal(found.points, (result.labels >= 0) / 2) and (found.regions == 0.5).all()
    with pytest.raises(rd.InputError, match="Sweep the points that"):
        rd.stability(rd.discover(POINTS.head(500), MEASURE, permutations=19), swept)


def test_a_result_without_regions_has_no_scores():
    found = rd.stability(rd.discover(POINTS, MEASURE.replace(gamma2=50)), subsamples=2)
    assert found.regions.empty and np.nanmax(found.points) == 0
