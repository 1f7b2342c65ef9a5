import numpy as np
import pytest
from scipy.spatial.distance import cdist

import regiondisc as rd
from regiondisc.errors import collect_notices
from tests.planting import disc, f1, table


def covers(findings, truth):
    return np.array([f1(np.isin(np.arange(len(truth)), rows), truth) for rows in findings["rows"]])


def test_what_depth_explains_goes_and_the_rest_stays():
    rng = np.random.default_rng(0)
    xy, noise = rng.random((1200, 2)), rng.normal(size=(2, 1200))
    deep, source = disc(xy, (0.3, 0.3), 0.2), disc(xy, (0.75, 0.7), 0.15)
    depth = 3 * deep + noise[0]
    points = table(xy, depth=depth, feet=depth / 0.3048, As=np.exp(depth + 3 * source + noise[1]))
    assert covers(rd.explore(points, ["As"], permutations=19), deep).max() > 0.7
    points.loc[:4, "depth"] = np.nan
    with collect_notices() as notices:
        findings = rd.explore(points, adjust_for="depth", permutations=39)
    assert covers(findings, source)[0] > 0.7 and covers(findings, deep).max() < 0.3
    assert set(findings["columns"]) == {("As",)} and findings["settings"][0].adjust_for == ("depth",)
    assert "5 of 1,200 points lack 'depth'" in notices[0] and "'feet' restates 'depth'" in notices[1]
    for wrong, message in [
        ({"columns": ["depth"]}, "both searched"),
        ({"adjust_for": ["z"]}, "no column 'z'"),
    ]:
        with pytest.raises(rd.InputError, match=message):
            rd.explore(points, **{"adjust_for": ["depth"]} | wrong)


def test_an_anomaly_at_the_foot_of_a_trend_is_found_against_its_background():
    rng = np.random.default_rng(0)
    xy = rng.random((2000, 2))
    anomaly = disc(xy, (0.2, 0.5), 0.06)
    logs = 15 * xy[:, 0] + 4 * anomaly + rng.normal(size=2000)
    assert logs[anomaly].max() < np.quantile(logs, 0.75)
    findings = rd.explore(table(xy, Cu=np.exp(logs)), order="intense", permutations=39)
    best = findings.iloc[covers(findings, anomaly).argmax()]
    assert covers(findings, anomaly).max() > 0.7 and best["headline"] and best["place"] <= 1
    assert best["pattern"].endswith("locally") and best["settings"].background


def test_unrelated_smooth_columns_have_hot_spots_but_seldom_a_relation():
    """Shuffles would give a relation on nearly every map. At a true 10%, over 3 of 8 has a chance of 0.5%."""
    rng = np.random.default_rng(0)
    xy = rng.random((400, 2))
    factor = np.linalg.cholesky(np.exp(-cdist(xy, xy) / 0.15))
    alarms, coincidences = 0, []
    for _ in range(8):
        fields = rng.normal(size=(3, 400)) @ factor.T
        found = rd.explore(table(xy, **dict(zip("abc", fields, strict=True))), permutations=39)
        doubted = found["p_together"] > 0.05
        assert "hotspot" in set(found["measure"])
        assert found["p_together"].notna().equals(found["measure"] == "colocation")
        alarms += ((found["measure"] != "hotspot") & ~doubted).any()
        coincidences += list(found["sentence"][doubted])
    assert alarms <= 3 and coincidences and all("may be coincidence" in each for each in coincidences)
