"""Footprints on the conformal plane: smooth outlines round exactly each region's own points.

A footprint has the area of its locations' Voronoi cells, and runs close to their outline. Where the cells
end at unsampled ground, *ghost points* are put beyond them, so that a boundary always has two sides.
"""

import numpy as np
import shapely
from scipy.spatial import cKDTree

from . import voronoi
from .boundary import Crossings, smooth_rings
from .contiguity import Contiguity
from .delaunay import triangulation
from .graph import Graph
from .locations import Locations

# A ghost is dropped if a location is nearer to it than this share of its distance from its own location.
# So gaps too narrow to be unsampled ground are closed.
_GHOST_CLEARANCE = 0.8


def footprints(places: Locations, contiguity: Contiguity, regions: list[np.ndarray]) -> np.ndarray:
    """A Polygon or MultiPolygon for each region, given as an array of its locations."""
    shapes = np.full(len(regions), shapely.Polygon())
    if not regions:
        return shapes
    region_of = np.full(places.size, -1, np.int32)
    for region in reversed(range(len(regions))):
        region_of[regions[region]] = region
    inside = region_of >= 0
    own, nearby = np.flatnonzero(inside), np.flatnonzero(inside | (contiguity.delaunay.matrix() @ inside))
    cells = voronoi.cells(places, contiguity, own)
    ghosts, beside = _ghosts(places.plane, own, nearby, cells)

    # Locations are numbered in spatial order, which the triangulation needs to be fast.
    order = np.argsort(np.concatenate([nearby, beside]), kind="stable")
    xy, triangles = triangulation(np.vstack([places.plane[nearby], ghosts])[order])
    labels, areas = np.full(len(xy), -1, np.int32), np.zeros(len(xy))
    labels[np.flatnonzero(order < len(nearby))] = region_of[nearby]
    areas[labels >= 0] = cells.areas / (1 if places.view is None else places.frame.radius**2)

    def weight(at: np.ndarray) -> np.ndarray:
        return np.ones(len(at)) if places.view is None else 1 / (1 + (at.real**2 + at.imag**2) / 4)

    points, crossings = xy.view(complex).ravel(), Crossings.of(triangles, labels)
    pieces = _pieces(triangles, labels)
    firsts = crossings.inner[np.unique(crossings.ring, return_index=True)[1]]  # a point inside each ring
    vertices, ring = smooth_rings(
        points, crossings, pieces[firsts], np.bincount(pieces + 1, areas)[1:], weight
    )
    rings = shapely.linearrings(vertices.real, vertices.imag, indices=ring)
    return _assembled(rings, pieces[firsts], labels[firsts], shapes)


def _ghosts(
    plane: np.ndarray, own: np.ndarray, nearby: np.ndarray, cells: voronoi.Cells
) -> tuple[np.ndarray, np.ndarray]:
    """Mirror images of locations in those sides of their cells that face unsampled ground, and whose."""
    cell = np.repeat(np.arange(len(own)), np.diff(cells.starts))
    corner = np.flatnonzero(cells.trimmed[cell])
    cell = cell[corner]
    following = np.where(corner + 1 < cells.starts[cell + 1], corner + 1, cells.starts[cell])
    corners, site = cells.corners.view(complex).ravel(), plane[own[cell]].view(complex).ravel()
    side, spoke = corners[following] - corners[corner], corners[corner] - site
    real = np.abs(side) > 1e-6 * np.abs(spoke)
    side, spoke, site, cell = side[real], spoke[real], site[real], cell[real]
    offset = 2j * side * (spoke / side).imag
    # On a grid of their own, ghosts that nearly coincide become one.
    step = 2.0 ** (np.frexp(np.abs(offset))[1] - 4)
    ghosts, first = np.unique(np.round((site + offset) / step) * step, return_index=True)
    ghosts = np.column_stack([ghosts.real, ghosts.imag])
    nearest = cKDTree(plane[nearby], balanced_tree=False, compact_nodes=False).query(ghosts)[0]
    clear = nearest > _GHOST_CLEARANCE * np.abs(offset[first])
    return ghosts[clear], own[cell[first[clear]]]


def _pieces(triangles: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Number the connected pieces of the regions. Each has one outer ring, and perhaps holes."""
    first, second = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    within = (first < second) & (labels[first] >= 0)
    return Graph.of(first[within], second[within], len(labels)).pieces(labels)


def _assembled(rings: np.ndarray, piece: np.ndarray, region: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """Put each ring into the polygon of its piece, and each polygon into the shape of its region."""
    shell = shapely.is_ccw(rings)
    order = np.lexsort((~shell, piece))
    polygons, region = shapely.polygons(rings[order], indices=piece[order]), region[order][shell[order]]
    order = np.argsort(region, kind="stable")
    shapely.multipolygons(polygons[order], indices=region[order], out=shapes)
    return np.where(shapely.get_num_geometries(shapes) == 1, shapely.get_geometry(shapes, 0), shapes)
