import numpy as np
import pytest
import shapely

from regiondisc.errors import InputError, collect_notices
from regiondisc.layers.steps import attach_polygon
from tests.layers.steps.tables import on_globe, points, shapes


def test_each_point_takes_the_smallest_polygon_that_covers_it():
    rng = np.random.default_rng(0)
    discs = shapely.buffer(shapely.points(rng.uniform(4e5, 5e5, (15, 2))), rng.uniform(5e3, 3e4, 15))
    ours = points(rng.uniform(4e5, 5e5, (500, 2)), 32635)
    expected = [
        min(
            (row for row in range(15) if discs[row].covers(place)),
            key=lambda row: discs[row].area,
            default=-1,
        )
        for place in ours.geometry
    ]
    with collect_notices() as notices:
        result = attach_polygon(ours.to_crs(4326), shapes(discs, 32635, unit=range(15)), prefix="rock ")
    assert list(result["rock unit"].fillna(-1)) == expected
    assert f"{sum(row >= 0 for row in expected)} of 500" in notices[0] and "several" in notices[1]


def test_a_shared_edge_gives_one_row():
    halves = shapes([shapely.box(0, 0, 1, 1), shapely.box(1, 0, 2, 1)], None, side=["west", "east"])
    assert list(attach_polygon(points([(1, 0.5)], None), halves)["side"]) == ["west"]


@pytest.mark.parametrize(
    "polygon",
    [
        shapely.box(160, -30, 200, 30),
        shapely.box(-200, -30, -160, 30),
        shapely.Polygon([(160, -30), (-160, -30), (-160, 30), (160, 30)]),
        shapely.MultiPolygon([shapely.box(160, -30, 180, 30), shapely.box(-180, -30, -160, 30)]),
    ],
)
def test_every_way_to_write_a_polygon_across_the_antimeridian(polygon):
    xy = np.vstack([on_globe(np.random.default_rng(1), 1000), (180, 0), (-180, 0)])
    expected = (abs(xy[:, 0]) >= 160) & (abs(xy[:, 1]) <= 30)
    assert list(attach_polygon(points(xy), shapes([polygon]))["inside"]) == list(expected)


def test_a_polygon_round_the_pole():
    cap = shapes([shapely.Point(0, 0).buffer(500_000)], 3031)
    assert list(attach_polygon(points([(0, -90), (120, -87), (0, -80), (0, 90)]), cap)["inside"]) == [
        1,
        1,
        0,
        0,
    ]


def test_polygons_read_as_points_are_refused():
    with pytest.raises(InputError, match="no polygons"):
        attach_polygon(points([(0, 0)]), points([(0, 0)]))
