"""Estimates and intervals for what new samples in a region would show."""

import numpy as np
import pytest

import regiondisc as rd
from tests.measures.test_searching import columns, measures
from tests.planting import disc, planted, table


def test_the_interval_holds_a_new_survey_and_the_estimate_beats_the_region_s_own_share():
    held, own_errors, errors = [], [], []
    for seed in range(25):
        points, truth = planted(1500, seed, inside=0.55, outside=0.2)
        result = rd.discover(points, rd.Hotspot("a", r_cold=0), permutations=19)
        for index, region in result.regions.head(1).iterrows():
            chances = np.where(truth, 0.55, 0.2)[result.labels == index]
            new = np.mean(np.random.default_rng([seed, 1]).random((50, len(chances))) < chances, axis=1)
            held.append(np.mean((region["share_low"] <= new) & (new <= region["share_high"])))
            own_errors.append(region["share"] - chances.mean())
            errors.append(region["share_estimate"] - chances.mean())
    assert len(held) > 20 and 0.8 < np.mean(held) < 0.99
    assert abs(np.mean(errors)) < np.mean(own_errors)


def test_a_region_without_exceptions_still_has_room_for_some():
    points, truth = planted(inside=0, outside=0.5)
    result = rd.discover(points, rd.Hotspot("a", r_hot=0), permutations=19)
    region = result.regions.iloc[0]
    assert 0 <= region["share_low"] < region["share_high"] < 0.25 and "90% interval" in result.sentence(0)


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(3)
    xy = rng.random((1500, 2))
    return rd.Study(table(xy, **columns(rng, disc(xy, radius=0.2))))


@pytest.mark.parametrize("key", measures())
def test_every_tested_measure_has_an_interval_for_its_main_figure(study, key):
    result = study.run(rd.Settings(measures()[key], permutations=19, test_together=False))
    [name] = [each.removesuffix("_low") for each in result.regions if each.endswith("_low")]
    low, estimate, high = result.regions.loc[0, [f"{name}_low", f"{name}_estimate", f"{name}_high"]]
    assert low < estimate < high and "90% interval" in result.sentence(0)
    assert f"{name}_low" not in rd.evaluate(study.points, result.measure, result.labels).regions
