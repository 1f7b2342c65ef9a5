import geopandas as gpd
import numpy as np
import pytest
import shapely

from regiondisc.space.longitudes import cut_at_seam
from regiondisc.space.wgs84 import in_wgs84

# A square round the origin, with an arm that a ray from the origin crosses twice.
HOOK = 3e5 * np.array([(-1, -1), (4, -1), (4, 4), (-1, 4), (-1, 3), (3, 3), (3, 0), (1, 0), (1, 1), (-1, 1)])


@pytest.mark.parametrize("crs", [3413, 3031])
@pytest.mark.parametrize("start", range(len(HOOK)))
def test_a_bent_shape_round_a_pole_keeps_its_ground_wherever_its_ring_starts(crs, start):
    shape = gpd.GeoSeries([shapely.Polygon(np.roll(HOOK, start, axis=0))], crs=crs)
    points = gpd.GeoSeries.from_xy(*np.random.default_rng(0).uniform(-5e5, 14e5, (2, 500)), crs=crs)
    assert (points.to_crs(4326).intersects(in_wgs84(shape)[0]) == points.intersects(shape[0])).all()


@pytest.mark.parametrize("west", [-180, 0, -25.5])
def test_cutting_keeps_areas_and_lengths_and_leaves_all_on_the_map(west):
    lefts = np.linspace(-540, 540, 37)
    boxes = shapely.box(lefts, 0, lefts + 60, 10)
    lines = shapely.linestrings([[(left, 5), (left + 60, 5)] for left in lefts])
    cut = cut_at_seam(np.append(boxes, lines), west)
    assert shapely.area(cut[:37]) == pytest.approx(600) and shapely.length(cut[37:]) == pytest.approx(60)
    assert shapely.box(west, -90, west + 360, 90).covers(cut).all()
