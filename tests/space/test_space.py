import numpy as np
import pyproj
import pytest
from scipy.sparse import csgraph
from scipy.spatial import ConvexHull, Delaunay, distance_matrix

import regiondisc as rd
from regiondisc.space.contiguity import Contiguity
from regiondisc.space.frame import Frame
from regiondisc.space.graph import Graph
from tests.planting import table


def space_of(xy, crs=None, **options):
    return rd.Study(table(xy, crs)).geometry(**options).space


def delaunay_of(space):
    return Contiguity.of(space.locations, None).delaunay


def pairs(graph):
    return set(zip(*graph.edges(), strict=True))


def sides(triangles):
    return {tuple(sorted((t[i], t[i - 1]))) for t in triangles for i in range(3)}


@pytest.mark.parametrize("seed", range(3))
def test_contiguity_is_delaunay_without_long_edges(seed):
    rng = np.random.default_rng(seed)
    space = space_of(rng.random((300, 2)) ** 2, max_gap=0.15)
    apart = distance_matrix(space.locations.xy, space.locations.xy)
    reach = np.sort(apart, axis=1)[:, 8]
    expected = {
        (a, b)
        for a, b in sides(Delaunay(space.locations.xy).simplices)
        if apart[a, b] <= min(0.15, 2 * max(reach[a], reach[b]))
    }
    assert pairs(space.graph) <= expected
    on_rim = ((space.locations.xy < 0.01) | (space.locations.xy > 0.9)).any(axis=1)
    assert all(on_rim[a] and on_rim[b] for a, b in expected - pairs(space.graph))


def test_global_graph_is_the_spheres():
    rng = np.random.default_rng(0)
    space = space_of(np.c_[rng.uniform(-180, 180, 500), np.degrees(np.arcsin(rng.uniform(-1, 1, 500)))], 4326)
    expected = sides(ConvexHull(space.locations.frame.directions(space.locations.xy)).simplices)
    assert pairs(delaunay_of(space)) <= expected
    assert len(expected - pairs(delaunay_of(space))) <= 6


def test_one_place_under_several_names_is_one_location():
    space = space_of([(180, 10), (-180, 10), (0, 90), (77, 90), (350, 5), (-10, 5)], 4326)
    assert space.size == 3
    assert (space.location[::2] == space.location[1::2]).all()


@pytest.mark.parametrize("crs", [4326, 3857, 32635, 2263, 4807])
def test_distances_are_true_metres_in_any_crs(crs):
    lonlat = np.array([[-74.0, 40.7], [-73.9, 40.8]]) + ([100, 20] if crs in (32635, 4807) else 0)
    xy = table(lonlat, 4326).to_crs(crs).get_coordinates().to_numpy()
    frame = Frame(pyproj.CRS(crs))
    first, second = frame.cartesian(xy)
    expected = pyproj.Geod(ellps="WGS84").inv(*lonlat.ravel())[2]
    assert frame.arc(np.linalg.norm(first - second)) == pytest.approx(expected, rel=2e-4)


def test_projected_numbers_given_as_degrees_are_refused():
    with pytest.raises(rd.InputError, match="off the globe"):
        space_of([(500_000, 7_000_000), (500_100, 7_000_100)], 4326)


def test_islands_are_not_joined_but_a_line_is():
    rng = np.random.default_rng(1)
    islands = space_of(np.vstack([rng.random((6, 2)), rng.random((200, 2)) + 40]), 4326)
    assert csgraph.connected_components(islands.graph.matrix())[0] == 2
    line = space_of(np.c_[np.arange(50.0), 2 * np.arange(50.0)])
    assert csgraph.connected_components(line.graph.matrix())[0] == 1


def test_a_tiny_plot_far_from_another_point_stays_connected():
    plot = np.random.default_rng(2).random((300, 2)) * 5 + [500_000, 7_000_000]
    space = space_of(np.vstack([plot, [[500_000, 10]]]), 32635)
    assert np.bincount(csgraph.connected_components(space.graph.matrix())[1]).max() == 300


@pytest.mark.parametrize("depth", [1, 3, 5])
def test_cells_are_contiguous_and_halve_in_number(depth):
    space = space_of(np.random.default_rng(3).random((2048, 2)))
    cells = space.cells(depth)
    assert cells.max() + 1 == 2048 >> depth
    assert space.graph.pieces(cells).max() == cells.max()
    assert (np.bincount(cells) == space.level(depth).sizes).all()


@pytest.mark.parametrize("seed", range(3))
def test_pieces_are_the_components_of_each_label(seed):
    rng = np.random.default_rng(seed)
    (first, second), labels = rng.integers(60, size=(2, 90)), rng.integers(-1, 2, 60)
    same = labels[first] == labels[second]
    expected = csgraph.connected_components(Graph.of(first[same], second[same], 60).matrix())[1][labels >= 0]
    pieces = Graph.of(first, second, 60).pieces(labels)
    assert (pieces[labels < 0] == -1).all()
    assert (np.equal.outer(*[pieces[labels >= 0]] * 2) == np.equal.outer(expected, expected)).all()


@pytest.mark.parametrize("layout", ["tiny clusters", "turned grid", "circle"])
def test_no_neighbour_is_missed_where_rounding_bites(layout):
    rng, turns = np.random.default_rng(4), np.arange(200) / 32
    space = space_of(
        {
            "tiny clusters": rng.random((201, 2)) + np.repeat([[0, 0], [1e7, 0], [0, 5e6]], 67, axis=0),
            "turned grid": np.mgrid[:14, :14].reshape(2, -1).T @ [[0.6, 0.8], [-0.8, 0.6]],
            "circle": np.c_[np.cos(turns), np.sin(turns)],
        }[layout]
    )
    squares = distance_matrix(space.locations.xy, space.locations.xy) ** 2
    via = squares[:, None] + squares[None]
    via[np.arange(space.size), :, np.arange(space.size)] = via[
        :, np.arange(space.size), np.arange(space.size)
    ] = np.inf
    gabriel = set(zip(*np.nonzero(np.triu(via.min(axis=2) > 1.0001 * squares, 1)), strict=True))
    assert len(gabriel) >= space.size - 3
    assert gabriel <= pairs(delaunay_of(space))
    assert len(pairs(delaunay_of(space))) <= 3 * space.size - 6
