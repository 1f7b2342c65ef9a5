"""Shapes drawn on a conformal map, brought back to the data's CRS: whole at the poles, cut at the seam."""

import numpy as np
import shapely
from shapely import affinity

from .frame import Frame, View

_LONGEST_STEP = 0.004  # radians, about 25 km
_TEAR = 1e7  # a jump this long, in a projection's units, is the edge of its map


def seam(frame: Frame, xy: np.ndarray) -> float:
    """The western edge of the 360 degrees that the CRS, or data given as 0 to 360, spans."""
    assert frame.crs is not None
    if frame.crs.is_geographic:
        return 0.0 if frame.degrees(xy)[:, 0].max() > 180 + 1e-9 else -180.0
    operation = frame.crs.coordinate_operation
    origins = [p.value for p in (operation.params if operation else []) if p.name.startswith("Longitude of")]
    return (float(origins[0]) if origins else 0.0) - 180


def torn(frame: Frame, xy: np.ndarray) -> bool:
    """Whether points, in the CRS, lie so far apart east to west that its seam may run between them."""
    assert frame.crs is not None
    return bool(np.ptp(xy[:, 0]) > (180 if frame.crs.is_geographic else _TEAR))


def unproject(shapes: np.ndarray, frame: Frame, view: View, west: float) -> np.ndarray:
    """Polygons on the view's conformal plane as polygons in the frame's CRS."""
    with np.errstate(divide="ignore", invalid="ignore"):
        poles = shapely.points(np.nan_to_num(view.conformal(np.array([[0, 0, 1.0], [0, 0, -1.0]])), nan=1e9))
    from_pole = shapely.distance(shapely.boundary(shapes)[:, None], poles).min(axis=1)
    shapes = shapely.segmentize(
        shapes, np.clip(from_pole / 50, shapely.length(shapes) / 20_000, _LONGEST_STEP)
    )

    def degrees(plane: np.ndarray) -> np.ndarray:
        lonlat = frame.degrees_of(view.from_conformal(plane))
        lonlat[:, 0] = (lonlat[:, 0] - west) % 360 + west
        return lonlat

    def inside(ring: shapely.LinearRing) -> shapely.Geometry:
        north, south = shapely.contains(shapely.Polygon(ring), poles)
        return enclosed(degrees(shapely.get_coordinates(ring)), north, south, west)

    def mended(shape: shapely.Geometry, direct: shapely.Geometry) -> shapely.Geometry:
        if not torn(frame, shapely.get_coordinates(direct)):
            return valid(direct)
        parts = [
            inside(part.exterior) - shapely.union_all([inside(hole) for hole in part.interiors])
            for part in shapely.get_parts(shape)
        ]
        return from_degrees(shapely.union_all(parts), frame, west)

    direct = shapely.transform(shapes, lambda plane: frame.from_degrees(degrees(plane)))
    return np.array([mended(*pair) for pair in zip(shapes, direct, strict=True)], dtype=object)


def folded(shape: shapely.Geometry, west: float) -> shapely.Geometry:
    """A shape with unwrapped longitudes, cut at the seam and moved into the world that starts at `west`."""
    left, _, right, _ = shape.bounds
    world = shapely.box(west, -90, west + 360, 90)
    turns = range(int((left - west) // 360), int((right - west) // 360) + 1)
    return valid(shapely.union_all([affinity.translate(shape, -360 * turn) & world for turn in turns]))


def from_degrees(shape: shapely.Geometry, frame: Frame, west: float) -> shapely.Geometry:
    """A folded shape in the frame's CRS."""
    assert frame.crs is not None
    if frame.crs.is_projected:
        shape = shapely.segmentize(
            shape & shapely.box(west + 1e-7, -89.9999, west + 360 - 1e-7, 89.9999), 0.25
        )
    return valid(shapely.transform(shape, frame.from_degrees))


def valid(shape: shapely.Geometry) -> shapely.Geometry:
    """The shape's area as a valid Polygon or MultiPolygon."""
    if shape.geom_type == "GeometryCollection":
        return shapely.union_all([valid(part) for part in shapely.get_parts(shape) if part.area > 0])
    return shape if shape.is_valid else shapely.make_valid(shape, method="structure", keep_collapsed=False)


def enclosed(ring: np.ndarray, north: bool, south: bool, west: float) -> shapely.Geometry:
    """The ground inside a ring of degrees, given which poles it holds."""
    ring[:, 0] = np.unwrap(ring[:, 0], period=360)
    if abs(ring[-1, 0] - ring[0, 0]) > 180:
        pole = 90 if north else -90
        ring = np.vstack([ring, [ring[-1, 0], pole], [ring[0, 0], pole]])
        # Both ends must fold onto exactly one meridian, or a hairline is left between them.
        ring[:, 0] = np.round(ring[:, 0] * 2**32) / 2**32
    shape = folded(valid(shapely.Polygon(ring)), west)
    return shapely.box(west, -90, west + 360, 90) - shape if north and south else shape
