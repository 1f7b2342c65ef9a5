import numpy as np
import pytest
import shapely

from tests.planting import table
from tests.space.test_outlines import scored

LAYOUTS = {
    "even": lambda rng, n: rng.random((n, 2)),
    "grid": lambda rng, n: np.mgrid[:20, : n // 20].reshape(2, -1).T.astype(float),
    "clusters": lambda rng, n: rng.random((6, 2))[rng.integers(0, 6, n)] + rng.normal(0, 0.03, (n, 2)),
    "lines": lambda rng, n: np.c_[rng.integers(0, 8, n) * 50.0, rng.permutation(n)],
    "one line": lambda rng, n: np.c_[np.arange(n), np.arange(n) / 2],
}


def districts(rng, xy):
    """Four touching regions and some unlabelled ground."""
    centres = xy[rng.choice(len(xy), 5, replace=False)]
    return np.linalg.norm(xy[:, None] - centres, axis=2).argmin(axis=1) - 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scattered", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_footprints_hold_their_own_points_only_and_never_overlap(layout, scattered, seed):
    rng = np.random.default_rng(seed)
    xy = LAYOUTS[layout](rng, 400)
    points, labels = table(xy), rng.integers(-1, 3, len(xy)) if scattered else districts(rng, xy)
    result = scored(points, labels)
    shapes = result.footprints
    assert shapes.is_valid.all()
    for region, shape in shapes.items():
        assert (points.intersects(shape) == (labels == region)).all()
    assert shapes.union_all().area == pytest.approx(shapes.area.sum(), rel=1e-9)
    if not scattered:
        assert shapes.area.to_numpy() == pytest.approx(result.regions["area"].to_numpy(), rel=0.03)


@pytest.mark.parametrize("surrounded", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_disc_has_a_round_footprint_without_spikes(seed, surrounded):
    """Among other points, or at the edge of the survey. The cells' own outline is a quarter longer."""
    xy = np.random.default_rng(seed).uniform(-1.5, 1.5, (3000, 2))
    xy = xy[(np.hypot(*xy.T) < 1) | surrounded]
    (shape,) = scored(table(xy), np.where(np.hypot(*xy.T) < 1, 0, -1)).footprints
    assert shape.exterior.length == pytest.approx(2 * np.pi, rel=0.06)
    sides = np.diff(shapely.get_coordinates(shape.exterior) @ [1, 1j])
    assert np.degrees(np.abs(np.angle(sides[1:] / sides[:-1]))).max() < 45


def test_a_lake_without_samples_is_a_hole():
    xy = np.random.default_rng(0).uniform(-1, 1, (3000, 2))
    xy = xy[np.hypot(*xy.T) > 0.5]
    (shape,) = scored(table(xy), np.zeros(len(xy), int)).footprints
    assert shapely.Polygon(max(shape.interiors, key=shapely.length)).area == pytest.approx(np.pi / 4, rel=0.1)


@pytest.mark.parametrize("crs", [None, 32635])
def test_both_outlines_cover_every_subsample_of_a_plot(crs):
    rng = np.random.default_rng(0)
    plots = np.mgrid[:15, :15].reshape(2, -1).T * 1000.0 + [500_000, 6_000_000]
    xy = np.repeat(plots, 8, axis=0) + rng.uniform(-70, 70, (8 * len(plots), 2))
    xy[1::8] = xy[::8]  # and a repeat visit at the very same spot
    points, labels = table(xy, crs), np.repeat(districts(rng, plots), 8)
    result = scored(points, labels)
    assert (result.regions["n_points"] == 8 * result.regions["n_locations"]).all()
    for region, shape in result.footprints.items():
        assert (points.intersects(shape) == (labels == region)).all()
        assert result.regions.geometry[region].equals(points[labels == region].union_all().convex_hull)
    areas = result.regions["area"] if crs is None else result.regions["area_km2"] * 1e6
    assert result.footprints.area.to_numpy() == pytest.approx(areas.to_numpy(), rel=0.03)
