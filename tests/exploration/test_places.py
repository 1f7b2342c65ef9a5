import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.errors import collect_notices
from regiondisc.exploration.flat import flat_table
from regiondisc.exploration.places import SAME_PLACE, leading, ordered, place_numbers
from tests.planting import disc, f1, table

RNG = np.random.default_rng(0)
XY = RNG.random((2500, 2))
PROVINCE, BASIN, DEPOSIT = (
    disc(XY, (0.3, 0.3), 0.25),
    disc(XY, (0.75, 0.75), 0.17),
    disc(XY, (0.3, 0.35), 0.06),
)
SHIFTS = {"Al": 1.6 * PROVINCE, "Na": 1.6 * PROVINCE, "Ca": -2 * BASIN, "As": 4 * DEPOSIT, "Sb": 4 * DEPOSIT}
POINTS = table(XY, **{name: np.exp(shift + RNG.normal(size=len(XY))) for name, shift in SHIFTS.items()})


@pytest.fixture(scope="module")
def findings():
    return rd.explore(POINTS, permutations=39)


def headed(findings):
    """The planted area that each headline matches best."""
    areas = {"province": PROVINCE, "basin": BASIN, "deposit": DEPOSIT}
    masks = [np.isin(np.arange(len(XY)), rows) for rows in findings["rows"][findings["headline"]]]
    return [max(areas, key=lambda name: f1(mask, areas[name])) for mask in masks]


def test_each_planted_area_is_one_place_even_inside_another(findings):
    assert headed(findings)[:3] == ["province", "basin", "deposit"] and findings["place"].max() <= 3
    assert findings["place"][findings["headline"]].tolist()[:3] == [0, 1, 2]
    assert set(findings["columns"]) >= {("Al", "Na"), *((name,) for name in SHIFTS)}
    assert "low variance: Ca" not in set(findings["pattern"])  # that is only the ground outside the basin
    assert findings["evidence"].is_monotonic_decreasing
    summaries = findings.groupby("place")["place_summary"].first()
    words = [set(each.replace(",", "").split()) for each in summaries]
    assert words[:2] == [{"high", "Al", "Na"}, {"low", "Ca"}] and words[2] >= {"high", "As", "Sb"}


def test_the_intense_order_puts_the_deposit_first_and_keeps_the_groups(findings):
    intense = ordered(findings, "intense")
    assert headed(intense)[0] == "deposit" and intense["intensity"].is_monotonic_decreasing
    assert "highest" in intense["pattern"][0] and DEPOSIT[intense["rows"][0]].mean() > 0.8
    groups = [set(each.groupby("place")["sentence"].agg(frozenset)) for each in (findings, intense)]
    assert groups[0] == groups[1]
    again = rd.explore(POINTS, ["Al", "As"], order="intense", permutations=19)
    assert headed(again)[:2] == ["deposit", "province"]


def test_a_short_list_keeps_the_best_of_both_orders_and_says_so(findings):
    with collect_notices() as notices:
        assert headed(leading(findings, 2)) == ["province", "deposit"]
        assert len(leading(findings, None)) == len(findings)
    assert len(notices) == 1 and f"2 most marked of {findings['place'].nunique()} places" in notices[0]


@pytest.mark.parametrize("seed", range(10))
def test_every_region_overlaps_its_first_and_no_two_firsts_do(seed):
    ends = np.sort(np.random.default_rng(seed).choice(300, (25, 2), replace=False))
    regions = [set(range(*each)) for each in ends]
    places = place_numbers([np.arange(*each) for each in ends]).tolist()
    firsts = [regions[places.index(place)] for place in range(max(places) + 1)]

    def alike(one, other):
        return len(one & other) / len(one | other) >= SAME_PLACE

    assert all(alike(region, firsts[place]) for region, place in zip(regions, places, strict=True))
    assert all(alike(one, other) == (one is other) for one in firsts for other in firsts)


def test_the_flat_table_says_where_each_finding_is(findings):
    flat = flat_table(ordered(findings, "intense"), POINTS).groupby("place").first()
    assert flat.loc[1, ["x", "y"]].tolist() == pytest.approx([0.3, 0.35], abs=0.03)
    assert flat.index[0] == 1 and "longitude" not in flat
    on_earth = flat_table(findings, POINTS.set_crs(4326).to_crs(3857))
    assert on_earth.loc[0, ["longitude", "latitude"]].tolist() == pytest.approx([0.3, 0.3], abs=0.05)
    assert list(pd.DataFrame(flat_table(findings[:0], POINTS))) == list(flat_table(findings, POINTS))
