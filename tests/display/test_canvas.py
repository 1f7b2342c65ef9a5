import geopandas as gpd
import numpy as np
import pytest
import shapely

from regiondisc.display.deck.canvas import Canvas
from regiondisc.display.deck.points import placed


def layer(x, y, crs="EPSG:4326"):
    return gpd.GeoDataFrame(geometry=gpd.points_from_xy(x, y), crs=crs)


@pytest.mark.parametrize("x", [[170, 179, -179, -170], [170, 179, 181, 190]])
def test_points_across_the_antimeridian_stay_together(x):
    place = placed(layer(x, [0, 1, 2, 3]))
    assert place.canvas.kind == "mercator"
    assert np.diff(place.positions[:, 0]) == pytest.approx([9, 2, 9])


def test_a_shape_cut_at_the_antimeridian_is_drawn_whole():
    cut = shapely.MultiPolygon([shapely.box(175, 0, 180, 2), shapely.box(-180, 0, -177, 2)])
    (drawn,) = Canvas("mercator", (179.0, 0.0)).shapes(gpd.GeoSeries([cut], crs=4326))
    assert drawn.bounds == pytest.approx((175, 0, 183, 2), abs=1e-6)
    assert drawn.length == pytest.approx(2 * (8 + 2))


def test_a_shape_at_the_back_of_the_map_is_not_smeared_across_it():
    (drawn,) = Canvas("mercator", (180.0, 0.0)).shapes(gpd.GeoSeries([shapely.box(-3, 0, 5, 2)], crs=4326))
    assert drawn.area == pytest.approx(16)


@pytest.mark.parametrize("pole", [90, -90])
def test_points_round_a_pole_are_seen_from_above_it(pole):
    ring = layer([0, 90, 180, -90], [pole * 88 / 90] * 4)
    place = placed(ring)
    assert place.canvas.kind == "polar"
    assert np.hypot(*place.positions.T) == pytest.approx([2] * 4)
    # Seen from outside the globe, east is anticlockwise in the north and clockwise in the south.
    assert shapely.LinearRing(place.positions).is_ccw == (pole > 0)


def test_a_polar_cap_is_a_disc():
    cap = gpd.GeoSeries([shapely.box(-180, 80, 180, 90)], crs=4326)
    (disc,) = Canvas("polar", (0.0, 90.0)).shapes(cap)
    assert (disc.area, disc.length) == pytest.approx((np.pi * 10**2, 2 * np.pi * 10), rel=1e-3)


def test_both_poles_together_get_the_whole_world():
    place = placed(layer([0, 10, 20], [-89, 0, 89]))
    assert place.positions[:, 1].tolist() == [-89, 0, 89]


def test_projected_points_land_on_their_degrees():
    assert placed(layer([500_000], [0], "EPSG:32635")).positions[0] == pytest.approx([27, 0])


def test_a_small_plot_without_a_crs_keeps_its_shape_in_single_precision():
    positions = placed(layer(5e5 + np.array([0, 0.1, 50]), 7e6 + np.array([0, 0, 25]), None)).positions
    steps = np.diff(positions.astype(np.float32), axis=0)
    assert steps[0, 0] / steps[1, 1] == pytest.approx(0.1 / 25, rel=1e-3)


def test_rows_without_a_position_are_skipped_and_the_rest_keep_their_numbers():
    points = gpd.GeoDataFrame(
        geometry=[shapely.Point(1, 2), None, shapely.Point(np.nan, 0), shapely.Point(3, 4)]
    )
    assert placed(points).rows.tolist() == [0, 3]


def test_a_projected_line_across_the_antimeridian_keeps_its_length():
    line = gpd.GeoSeries([shapely.LineString([(178, -17), (182, -17)]).segmentize(0.1)], crs=4326).to_crs(
        32760
    )
    assert Canvas("mercator", (180.0, 0.0)).shapes(line)[0].length == pytest.approx(4, rel=1e-3)


def test_a_band_round_the_world_keeps_its_area_wherever_the_map_is_centred():
    band = gpd.GeoSeries([shapely.box(-180, 10, 180, 20)], crs=4326)
    for middle in (0.0, 100.0, -179.5):
        assert Canvas("mercator", (middle, 0.0)).shapes(band)[0].area == pytest.approx(3600)
