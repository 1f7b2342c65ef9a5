import numpy as np
import shapely

from regiondisc.display.basemap import basemap_lines


def test_no_line_crosses_or_follows_the_antimeridian():
    corners, line = shapely.get_coordinates(basemap_lines(), return_index=True)
    start, end = corners[:-1, 0], corners[1:, 0]
    joined = line[1:] == line[:-1]
    assert np.abs(end - start)[joined].max() < 180
    assert not (joined & (abs(start) == 180) & (abs(end) == 180)).any()


def test_lines_pass_known_places():
    lines = basemap_lines()
    places = {"coast": (18.5, -34.35), "border": (-110, 49), "lake": (32.45, 0.05)}
    for kind, place in places.items():
        assert shapely.distance(lines[kind].to_numpy(), shapely.Point(place)).min() < 0.15
