import numpy as np
import pyproj
import pytest

import regiondisc as rd
from regiondisc.examples import EXAMPLES
from regiondisc.measures.shared import close_pairs
from regiondisc.samples import planted_zones
from tests.measures import direct
from tests.planting import table


def repeated(seed):
    """Three rows at each location, with scattered gaps."""
    points, labels = direct.messy(seed)
    return points.set_geometry(np.repeat(points.geometry.array[:80], 3)), labels


def test_rows_at_one_location_are_each_others_neighbours():
    points, labels = repeated(0)
    measure = rd.CrossK("a", "b", 0.05)
    regions = rd.evaluate(points, measure, labels).regions
    expected = [direct.interestingness(measure, points, labels == each) for each in regions.index]
    assert regions["interestingness"].tolist() == pytest.approx(expected) and max(expected) > 0


def test_a_shuffle_equals_the_tally_of_moved_locations():
    points, settings = repeated(1)[0], rd.Settings(rd.CrossK("a", "b", 0.15))
    prepared = rd.Study(points).prepare(settings)
    space, order = prepared.problem.space, prepared.sampler.labels.order(3)
    kept = points[space.location >= 0]
    destination = np.argsort(order)[space.location[space.location >= 0]]
    moved = table(space.locations.xy[destination], a=kept["a"].to_numpy(), b=kept["b"].to_numpy())
    assert np.array_equal(prepared.sampler.draw(3), rd.Study(moved).prepare(settings).problem.sums)


@pytest.mark.parametrize(("start", "crs"), [((179.999, 70), 4326), ((20, 65), 3857), ((-99, 40), 2277)])
def test_distances_are_true_metres(start, crs):
    ellipsoid = pyproj.Geod(ellps="WGS84")
    lonlat = [
        start,
        *(ellipsoid.fwd(*start, *step)[:2] for step in [(90, 995), (0, 995), (80, 1005), (180, 1005)]),
    ]
    points = table(lonlat, 4326, a=np.arange(5) == 0, b=np.arange(5) % 2 == 1).to_crs(crs)
    row = rd.evaluate(points, rd.CrossK("a", "b", 1000), [0] * 5).table(0).iloc[0]
    assert (row["neighbours"], row["of_the_kind_sought"], row["K"]) == (2, 1, pytest.approx(0.5 / 0.4))


def test_rows_without_a_location_are_nobodys_neighbours():
    points, labels = direct.messy(2)
    measure, blank = rd.CrossK("a", "b", 0.1), points.copy()
    blank.loc[:19, "geometry"] = None
    assert (
        rd.evaluate(blank, measure, labels).fitness == rd.evaluate(points[20:], measure, labels[20:]).fitness
    )
    assert rd.CrossK.suggest(blank).distance > 0


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(close_pairs, "MAX_PAIRS", 10_000)
    with pytest.raises(rd.InputError, match="shorter distance"):
        rd.discover(direct.messy(0)[0], rd.CrossK("a", "b", 2))


def test_a_distance_that_reaches_no_one_is_reported():
    with pytest.warns(rd.Notice, match="Raise the distance"):
        assert rd.discover(direct.messy(0)[0], rd.CrossK("a", "b", 1e-9), permutations=19).regions.empty


def test_stacked_wells_and_farms_give_the_planted_valley():
    example = EXAMPLES["cross_k"]
    points = example.layer().data
    suggested = rd.CrossK.suggest(points)
    assert (suggested.a.name, suggested.b.name) == ("polluted", "farm")
    top = rd.Study(points).run(example.settings).labels == 0
    covered = {name: top[points.within(zone)].mean() for name, zone in planted_zones().geometry.items()}
    assert covered["together"] > 0.6 and max(covered["polluted only"], covered["farms only"]) < 0.1
    assert top.sum() < 2 * points.within(planted_zones().geometry["together"]).sum()


def test_the_suggested_distance_is_that_of_the_pattern():
    """Among sparse points, a third of the wells have a farm within 1 km."""
    rng = np.random.default_rng(0)
    wells, farms = 200_000 * rng.random((2, 300, 2))
    farms[:100] = wells[:100] + rng.uniform(-700, 700, (100, 2))
    is_well = np.arange(600) < 300
    points = table(np.vstack([wells, farms]), a=is_well, b=~is_well)
    assert 500 < rd.CrossK.suggest(points).distance < 2000


def test_a_farm_right_beside_a_well_is_a_neighbour_and_no_repeat_visit():
    rng = np.random.default_rng(0)
    wells, farms = 200_000 * rng.random((2, 300, 2))
    paired = wells[:, 0] < 60_000
    farms[paired] = wells[paired] + rng.uniform(-10, 10, (paired.sum(), 2))
    points = table(np.vstack([wells, farms]), a=np.arange(600) < 300, b=np.arange(600) >= 300)
    result = rd.discover(points, rd.CrossK("a", "b", 500), permutations=19)
    assert result.regions["p_together"][0] <= 0.05 and (result.labels[:300][paired] == 0).mean() > 0.7
