"""From layers as they come, through the steps, to regions."""

import os
from pathlib import Path

import numpy as np
import pyproj
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

import regiondisc as rd
from regiondisc.samples import planted_zones

# The Atlantic is 2,800 km wide at its narrowest.
WIDEST_SEA = 1_400_000


def assert_finds_the_valley(points, measure, least_f1):
    result = rd.discover(points, measure)
    inside = {name: points.within(zone).to_numpy() for name, zone in planted_zones().geometry.items()}
    best, valley = result.labels == 0, inside.pop("together")
    assert 2 * (best & valley).sum() / (best.sum() + valley.sum()) >= least_f1
    assert result.regions["p_value"][0] <= 0.05
    assert all((result.labels[decoy] >= 0).mean() < 0.05 for decoy in inside.values())


def test_a_farm_nearby_and_pollution_co_locate_in_the_planted_valley():
    wells = rd.any_within(rd.sample("wells"), rd.sample("farms"), 1000, "farm nearby")
    assert_finds_the_valley(wells, rd.Colocation(["polluted", "farm nearby"]), 0.85)


def test_cross_k_on_the_stacked_layers_finds_the_planted_valley():
    stack = rd.stack_layers(rd.sample("wells"), rd.sample("farms"), names=["well", "farm"])
    assert_finds_the_valley(stack, rd.CrossK("polluted", "farm", 1000), 0.85)


@pytest.mark.skipif("REGIONDISC_REAL_DATA" not in os.environ, reason="REGIONDISC_REAL_DATA is not set")
def test_groups_of_violent_or_quiet_volcanoes_bridge_no_ocean():
    eruptions = rd.read_points(Path(os.environ["REGIONDISC_REAL_DATA"], "gvp_eruptions_4.8.6.csv"))
    volcanoes = rd.reduce_repeats(eruptions, "maximum")
    largest = eruptions.groupby(["Longitude", "Latitude"], sort=False)["VEI"].max()
    assert len(volcanoes) == 930
    np.testing.assert_array_equal(volcanoes["VEI"], largest)

    result = rd.discover(volcanoes, rd.Hotspot(rd.above("VEI", 3)))
    assert len(result.regions) > 0
    violent = (volcanoes["VEI"] >= 4).to_numpy()
    prior = violent[volcanoes["VEI"].notna()].mean()
    for number in result.regions.index:
        members = result.labels == number
        assert not 0.5 * prior <= violent[members].mean() <= 1.5 * prior
        lon, lat = volcanoes[members].get_coordinates().to_numpy().T
        pairs = np.broadcast_arrays(lon[:, None], lat[:, None], lon, lat)
        distances = pyproj.Geod(ellps="WGS84").inv(*map(np.array, pairs))[2]
        assert minimum_spanning_tree(distances).max() < WIDEST_SEA
