import numpy as np
import pytest
import shapely

import regiondisc as rd
from tests.planting import planted


def test_a_huge_coordinate_is_no_location():
    points = planted()[0]
    points.loc[0, "geometry"] = shapely.Point(-3.4e38, -3.4e38)
    with pytest.warns(rd.Notice, match="1 of 2,000 rows have no location"):
        result = rd.discover(points, rd.Hotspot("a"), permutations=19)
    without = rd.discover(points[1:], rd.Hotspot("a"), permutations=19)
    assert len(result.regions) and np.array_equal(result.labels[1:], without.labels)
