import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.errors import collect_notices
from tests.measures.direct import messy
from tests.planting import table

ON_X = [
    rd.HighVariance("x", 1),
    rd.LowVariance("x"),
    rd.Correlation("x", "y"),
    rd.NormalScan("x"),
    rd.ContinuousColocation(["x", "y"]),
]
on_x = pytest.mark.parametrize("measure", ON_X, ids=lambda measure: measure.key)


def scores(points, measure, labels):
    return rd.evaluate(points, measure, labels).regions["interestingness"].sort_index().tolist()


@on_x
@pytest.mark.parametrize(("offset", "factor"), [(1e7, 1), (-1e11, 1), (0, 1e-200), (0, 1e200)])
def test_offsets_and_units_lose_no_precision(measure, offset, factor):
    points, labels = messy(0)
    points["x"] = (points["x"] * 1024).round() / 1024
    moved = points.assign(x=points["x"] * factor + offset)
    assert scores(moved, measure, labels) == pytest.approx(scores(points, measure, labels), rel=1e-10)


@on_x
def test_detection_limits_are_levelled_and_counted(measure):
    points, labels = messy(1, gaps=0)
    true, limits = np.exp(points["x"]), np.where(labels % 2, 0.2, 0.8)
    reported = points.assign(x=np.maximum(true, limits), x_qualifier=np.where(true < limits, "<", None))
    with pytest.warns(rd.Notice, match=f"{(true < 0.8).sum()} values of 'x' lie under"):
        found = scores(reported, measure, labels)
    assert found == pytest.approx(scores(points.assign(x=true.mask(true < 0.8, 0.4)), measure, labels))


@on_x
def test_columns_that_cannot_be_scored_are_refused(measure):
    points = messy(0)[0]
    with pytest.raises(rd.InputError, match="'x' is the same everywhere"):
        measure.tally(points.assign(x=0.1))
    with pytest.raises(rd.InputError, match="'x' has no values"):
        measure.tally(points.assign(x=np.nan))
    with pytest.raises(rd.InputError, match="no logarithm.*normal_scores"):
        measure.replace(transform="log").tally(points)


def test_a_constant_region_has_the_floor_variance_and_no_correlation():
    points, labels = messy(0, gaps=0)
    points.loc[labels == 0, "x"] = 3.3
    assert scores(points, rd.LowVariance("x", 2), labels)[0] == pytest.approx(np.log10(1e6 / 2))
    assert scores(points, rd.Correlation("x", "y", 0), labels)[0] == 0
    assert rd.evaluate(points, rd.LowVariance("x"), labels).sentence(0).startswith("x is 3.3 in all")


def test_tables_keep_the_original_units():
    points, labels = messy(0)
    points.attrs["units"] = {"z": "ppm"}
    row = rd.evaluate(points, rd.HighVariance("z", transform="log"), labels).table(2).iloc[0]
    assert (row["column"], row["median"]) == ("z (ppm)", pytest.approx(points["z"][labels == 2].median()))


def test_the_fitting_transform_is_the_mildest_that_works():
    z = np.random.default_rng(0).normal(size=2000)
    points = pd.DataFrame({"even": z, "skewed": np.exp(z), "signed": z**3, "zeros": np.exp(z).round()})
    advised = [rd.fitting_transform(points, name).transform for name in points]
    assert advised == ["none", "log", "normal_scores", "normal_scores"]
    transform, reason = rd.fitting_transform(points, "even", "skewed")
    assert transform == "normal_scores" and "of skewed would" in reason


def test_a_correlation_that_holds_everywhere_is_reported_and_not_suggested():
    rng = np.random.default_rng(0)
    u = rng.normal(size=500)
    points = table(rng.random((500, 2)), u=u, v=u + rng.normal(size=500))
    with collect_notices() as notices:
        rd.Correlation.suggest(points).tally(points)
        rd.Correlation("u", "v", sign="negative").tally(points)
    assert not notices
    with pytest.warns(rd.Notice, match="over the whole map"):
        rd.Correlation("u", "v").tally(points)
