import numpy as np
import pyproj
import pytest
import shapely

import regiondisc as rd
from tests.planting import table

GEOD = pyproj.Geod(ellps="WGS84")


def scored(points, labels):
    return rd.evaluate(points.assign(a=np.arange(len(points)) % 2 == 0), rd.Hotspot("a"), labels)


def globe(rng, n, south=-90, north=90):
    sines = rng.uniform(*np.sin(np.radians([south, north])), n)
    return np.c_[rng.uniform(-180, 180, n), np.degrees(np.arcsin(sines))]


def hard_case(name):
    rng = np.random.default_rng(0)
    unit = rng.random((600, 2))
    radius = np.hypot(*(unit - 0.5).T)
    rings = np.select([radius < 0.15, radius < 0.35], [0, 1], -1)
    pacific = unit * 20 + [170, -10]
    wrapped = np.c_[(pacific[:, 0] + 180) % 360 - 180, pacific[:, 1]]
    cap, world = globe(rng, 600, 70), globe(rng, 1500)
    caps = np.select([cap[:, 1] > 83, cap[:, 1] > 77], [0, 1], -1)
    grid = np.mgrid[:20, :20].reshape(2, -1).T
    return {
        "plane": lambda: (table(unit), rings),
        "plot": lambda: (table(unit * 50 + [500_000, 7_500_000], 32635), rings),
        "antimeridian": lambda: (table(wrapped, 4326), rings),
        "0 to 360": lambda: (table(pacific, 4326), rings),
        "mercator seam": lambda: (table(wrapped, 4326).to_crs(3857), rings),
        "north pole": lambda: (table(cap, 4326), caps),
        "south pole": lambda: (table(cap * [1, -1], 4326), caps),
        "polar projection": lambda: (table(cap, 4326).to_crs(3413), caps),
        "belts": lambda: (
            table(world, 4326),
            np.select([abs(world[:, 1]) < 15, world[:, 1] > 50], [0, 1], -1),
        ),
        "both poles": lambda: (table(world, 4326), np.where(np.hypot(*world.T) < 30, 0, 1)),
        "grid": lambda: (table(grid + [10, 40], 4326), np.where(grid[:, 0] < 10, grid[:, 1] // 10, -1)),
        "line": lambda: (table(np.c_[np.arange(30), np.arange(30)] / 10, 4326), np.arange(30) // 10 - 1),
        "three points": lambda: (table([(0, 0), (1, 0), (0, 1)], 4326), np.array([0, 0, 1])),
        "one location": lambda: (table([(5, 5)] * 4, 4326), np.zeros(4, int)),
    }[name]()


CASES = ["plane", "plot", "antimeridian", "0 to 360", "mercator seam", "north pole", "south pole"]
CASES += ["polar projection", "belts", "both poles", "grid", "line", "three points", "one location"]


@pytest.mark.parametrize("name", CASES)
def test_footprints_cover_exactly_their_own_points_and_hulls_at_least_those(name):
    points, labels = hard_case(name)
    result = scored(points, labels)
    for region, footprint in result.footprints.items():
        hull = result.regions.geometry[region]
        assert footprint.is_valid and hull.is_valid and hull.area > 0
        assert (points.intersects(footprint) == (labels == region)).all()
        assert points[labels == region].intersects(hull).all()
    assert shapely.union_all(result.footprints).area == pytest.approx(
        shapely.area(result.footprints.array).sum(), rel=1e-9
    )


@pytest.mark.parametrize("name", [name for name in CASES if name not in ("plane", "belts", "both poles")])
def test_area_is_the_footprints_true_area(name):
    result = scored(*hard_case(name))
    shapes = result.footprints.segmentize(0.1 if result.footprints.crs.is_geographic else 1e4).to_crs(4326)
    areas = [abs(GEOD.geometry_area_perimeter(shapely.orient_polygons(shape))[0]) / 1e6 for shape in shapes]
    assert result.regions["area_km2"].to_numpy() == pytest.approx(areas, rel=0.01)


def test_the_cells_of_a_sampled_globe_add_up_to_the_earth():
    assert scored(*hard_case("both poles")).regions["area_km2"].sum() == pytest.approx(510.07e6, rel=0.02)


def test_a_footprint_of_the_whole_globe_is_not_turned_inside_out():
    points = hard_case("both poles")[0]
    assert points.intersects(scored(points, np.zeros(len(points), int)).footprints[0]).all()


def test_of_two_given_regions_at_one_location_only_one_has_ground():
    footprints = scored(table([(5, 5)] * 4, 4326), np.array([0, 0, 1, 1])).footprints
    assert sorted(footprints.is_empty) == [False, True]


def test_a_plot_has_about_its_own_area():
    points, _ = hard_case("plot")
    assert scored(points, np.zeros(600, int)).regions["area_km2"][0] * 1e6 == pytest.approx(2500, rel=0.08)


@pytest.mark.parametrize("name", ["antimeridian", "mercator seam"])
def test_a_hull_over_the_antimeridian_is_cut_there(name):
    hull = scored(*hard_case(name)).regions.to_crs(4326).geometry[1]
    assert len(hull.geoms) == 2
    assert hull.area == pytest.approx(np.pi * 7**2, rel=0.1)


def test_hull_is_the_convex_hull():
    points, labels = hard_case("plot")
    assert scored(points, labels).regions.geometry[1].equals(points[labels == 1].union_all().convex_hull)
