"""A region's two outlines, convex hull and footprint, and its area. `labels` has one entry a location."""

import numpy as np
import shapely
from scipy import sparse

from . import unproject, voronoi
from .frame import View
from .space import Space


def members(labels: np.ndarray, count: int) -> list[np.ndarray]:
    """The positions that carry each label from 0 to count - 1."""
    inside = np.flatnonzero(labels >= 0)
    inside = inside[np.argsort(labels[inside], kind="stable")]
    return np.split(inside, np.cumsum(np.bincount(labels[inside], minlength=count)))[:count]


def areas(space: Space, regions: list[np.ndarray]) -> np.ndarray:
    """The true areas of the regions' footprints: square metres, or the plane's own units squared."""
    if not regions:
        return np.empty(0)
    starts = np.cumsum([0] + [len(region) for region in regions[:-1]])
    return np.add.reduceat(voronoi.cells(space, np.concatenate(regions)).areas, starts)


def hulls(space: Space, regions: list[np.ndarray]) -> np.ndarray:
    """Convex hulls in the data's CRS. Points on one line have no area, so they get that of their cells."""
    shapes = _planar_hulls([space.xy[region] for region in regions])
    flat = ~(shapely.area(shapes) > 1e-9 * shapely.length(shapes) ** 2)
    west = unproject.seam(space.frame, space.xy) if space.frame.round else 0.0
    if flat.any():
        thin = [regions[each] for each in np.flatnonzero(flat)]
        found = voronoi.cells(space, np.concatenate(thin))
        ends = found.starts[np.cumsum([len(region) for region in thin])]
        shapes[flat] = _in_crs(space, _planar_hulls(np.split(found.corners, ends[:-1])))
    for each in np.flatnonzero(~flat & space.frame.round):
        if unproject.torn(space.frame, space.xy[regions[each]]):
            shapes[each] = _hull_over_seam(space, regions[each], west)
    return shapes


def footprints(space: Space, regions: list[np.ndarray]) -> np.ndarray:
    """For each region, the union of its locations' cells in the data's CRS. No two overlap."""
    delaunay = space.delaunay.matrix()
    planar = [_footprint(space, region, delaunay[region]) for region in regions]
    shapes = _in_crs(space, np.array(planar, dtype=object))
    for first, second in shapely.STRtree(shapes).query(shapes, predicate="overlaps").T:
        if first < second:  # a hairline, where a shared border was bent into the CRS by different vertices
            shapes[second] = unproject.valid(shapes[second] - shapes[first])
    return shapes


def _planar_hulls(point_sets: list[np.ndarray]) -> np.ndarray:
    if not point_sets:
        return np.empty(0, object)
    closed = [np.vstack([xy, xy[:1]]) for xy in point_sets]
    owner = np.repeat(np.arange(len(closed)), [len(xy) for xy in closed])
    return shapely.convex_hull(shapely.linestrings(np.vstack(closed), indices=owner))


def _in_crs(space: Space, shapes: np.ndarray) -> np.ndarray:
    if space.view is None or len(shapes) == 0:
        return shapes
    return unproject.unproject(shapes, space.frame, space.view, unproject.seam(space.frame, space.xy))


def _hull_over_seam(space: Space, region: np.ndarray, west: float) -> shapely.Geometry:
    lonlat = space.frame.degrees(space.xy[region])
    longitudes = np.sort(lonlat[:, 0])
    gaps = np.diff(longitudes, append=longitudes[0] + 360)
    directions = space.frame.directions(lonlat)
    view = View.of(directions)
    if gaps.max() < 180 and (directions @ view.axes[2]).min() > 0:  # round a pole
        hull = _planar_hulls([view.conformal(directions)])
        hull = shapely.buffer(hull, shapely.length(hull) / 5000, join_style="mitre")
        return unproject.unproject(hull, space.frame, view, west)[0]
    start = longitudes[(gaps.argmax() + 1) % len(gaps)]
    lonlat[lonlat[:, 0] < start, 0] += 360
    hull = _planar_hulls([lonlat])[0].buffer(1e-9, join_style="mitre")
    return unproject.from_degrees(unproject.folded(hull, west), space.frame, west)


def _footprint(space: Space, region: np.ndarray, links: sparse.csr_array) -> shapely.Geometry:
    """Only the cells on the rim are united. The holes that they leave for the inner cells are filled."""
    found = voronoi.cells(space, region)
    whole = np.isin(links.indices, region[~found.trimmed])
    inner = ~found.trimmed
    inner[np.repeat(np.arange(len(region)), np.diff(links.indptr))[~whole]] = False
    owner = np.repeat(np.arange(len(region)), np.diff(found.starts))
    on_rim = ~inner[owner]
    rings = shapely.linearrings(found.corners[on_rim], indices=(np.cumsum(~inner) - 1)[owner[on_rim]])
    # Neighbours compute their shared corners apart, so they are grown by a hair to leave no cracks.
    hair = max(1e-7 * float(np.median(shapely.length(rings))), 1e-14 * float(np.abs(found.corners).max()))
    rim = shapely.union_all(shapely.buffer(shapely.polygons(rings), hair, join_style="mitre"))
    if not inner.any():
        return shapely.simplify(rim, 4 * hair)
    faces = shapely.get_parts(shapely.polygonize([rim.boundary]))
    own = np.unique(
        shapely.STRtree(shapely.points(space.plane[region])).query(faces, predicate="contains")[0]
    )
    return shapely.simplify(shapely.union_all(faces[own]), 4 * hair)
