"""From any CRS to coordinates in which distances, angles or areas are true."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyproj
from scipy.spatial import cKDTree

from ..errors import InputError


@dataclass(frozen=True)
class Frame:
    """The body that a CRS describes: an ellipsoid, or a plain plane when there is no CRS."""

    crs: pyproj.CRS | None

    @cached_property
    def on_ellipsoid(self) -> bool:
        """Whether the points lie on an ellipsoid."""
        return self.crs is not None and self.crs.geodetic_crs is not None

    @cached_property
    def _ellipsoid(self) -> Any:
        assert self.crs is not None
        return self.crs.get_geod()

    @cached_property
    def radius(self) -> float:
        """The radius of the sphere with the ellipsoid's area, in metres."""
        return float(self._ellipsoid.a * np.sqrt(_zone_area(np.float64(1), self._ellipsoid.es) / 2))

    @cached_property
    def _to_degrees(self) -> pyproj.Transformer | None:
        assert self.crs is not None
        if self.crs.is_geographic and self.crs.axis_info[0].unit_name == "degree":
            return None
        degrees = pyproj.crs.GeographicCRS(datum=self.crs.geodetic_crs.datum)  # type: ignore[union-attr]
        return pyproj.Transformer.from_crs(self.crs, degrees, always_xy=True)

    def degrees(self, xy: np.ndarray) -> np.ndarray:
        """Longitudes and latitudes of coordinates in the CRS."""
        if self._to_degrees is not None:
            xy = np.column_stack(self._to_degrees.transform(xy[:, 0], xy[:, 1]))
        outside = ~(np.abs(xy[:, 1]) <= 90 + 1e-9) | ~(np.abs(xy[:, 0]) <= 360)
        if outside.any():
            raise InputError(
                f"{outside.sum():,} points lie off the globe in the CRS {self.crs and self.crs.name!r}. "
                "Check that it is the right CRS, and that x and y are not swapped."
            )
        return xy

    def from_degrees(self, lonlat: np.ndarray) -> np.ndarray:
        """The reverse of `degrees`."""
        if self._to_degrees is None:
            return lonlat
        return np.column_stack(self._to_degrees.transform(lonlat[:, 0], lonlat[:, 1], direction="INVERSE"))

    def cartesian(self, xy: np.ndarray) -> np.ndarray:
        """Coordinates for a k-d tree: earth-centred metres, or the plane's own x and y.

        Straight lines between them are chords: see `chord` and `arc`.
        """
        return self.surface(self.degrees(xy)) if self.on_ellipsoid else np.asarray(xy, dtype=float)

    def surface(self, lonlat: np.ndarray) -> np.ndarray:
        """Earth-centred metres of longitudes and latitudes."""
        xyz, squared = _unit_vectors(lonlat[:, 0], np.radians(lonlat[:, 1])), self._ellipsoid.es
        xyz *= (self._ellipsoid.a / np.sqrt(1 - squared * xyz[:, 2] ** 2))[:, None]
        xyz[:, 2] *= 1 - squared
        return xyz

    def chord(self, distance: Any) -> Any:
        """The straight line that spans a distance along the surface."""
        if not self.on_ellipsoid:
            return distance
        return 2 * self.radius * np.sin(np.minimum(distance / (2 * self.radius), np.pi / 2))

    def arc(self, chord: Any) -> Any:
        """The distance along the surface that a straight line spans."""
        if not self.on_ellipsoid:
            return chord
        return 2 * self.radius * np.arcsin(np.minimum(chord / (2 * self.radius), 1))

    def directions(self, lonlat: np.ndarray) -> np.ndarray:
        """Unit vectors on the sphere of `radius`, placed so that areas equal those on the ellipsoid."""
        series = _authalic_series(self._ellipsoid.es)
        latitude = np.radians(lonlat[:, 1])
        return _unit_vectors(lonlat[:, 0], latitude - series(latitude))

    def degrees_of(self, directions: np.ndarray) -> np.ndarray:
        """The reverse of `directions`."""
        x, y, z = directions.T
        series = _authalic_series(self._ellipsoid.es)
        latitude = authalic = np.arctan2(z, np.hypot(x, y))
        for _ in range(6):
            latitude = authalic + series(latitude)
        return np.degrees(np.column_stack([np.arctan2(y, x), latitude]))


@dataclass(frozen=True, eq=False)
class View:
    """Azimuthal maps of the unit sphere about a centre. `axes` are the east, north and up there."""

    axes: np.ndarray

    @classmethod
    def of(cls, directions: np.ndarray) -> "View":
        """Look down on the points' middle. If they wrap the globe, put their widest gap at the back."""
        centre = directions.mean(axis=0)
        length = np.linalg.norm(centre)
        if length < 0.1 or (directions @ centre).min() < -0.5 * length:
            turn = np.arange(2000) + 0.5
            probes = _unit_vectors(turn * 137.50776405, np.arcsin(1 - turn / 1000))
            centre = -probes[cKDTree(directions, balanced_tree=False).query(probes, eps=0.01)[0].argmax()]
        up = centre / np.linalg.norm(centre)
        east = np.cross([0, 0, 1], up) if abs(up[2]) < 1 - 1e-12 else np.array([0.0, 1, 0])
        east /= np.linalg.norm(east)
        return cls(np.array([east, np.cross(up, east), up]))

    def conformal(self, directions: np.ndarray) -> np.ndarray:
        """Stereographic coordinates. Circles stay circles, so the Delaunay graph is the sphere's."""
        local = directions @ self.axes.T
        return 2 * local[:, :2] / (1 + local[:, 2:])

    def equal_area(self, directions: np.ndarray) -> np.ndarray:
        """Lambert's azimuthal coordinates."""
        local = directions @ self.axes.T
        return local[:, :2] * np.sqrt(2 / np.maximum(1 + local[:, 2:], 1e-12))

    def from_conformal(self, plane: np.ndarray) -> np.ndarray:
        """The reverse of `conformal`."""
        quarter = (plane**2).sum(axis=1, keepdims=True) / 4
        return np.hstack([plane, 1 - quarter]) / (1 + quarter) @ self.axes


def _unit_vectors(longitude: np.ndarray, latitude_radians: np.ndarray) -> np.ndarray:
    turn, width = np.radians(longitude), np.cos(latitude_radians)
    return np.column_stack([width * np.cos(turn), width * np.sin(turn), np.sin(latitude_radians)])


def _zone_area(sine: np.float64, squared: float) -> Any:
    """Snyder's q: the area between the equator and a parallel, in units of π a²."""
    if squared == 0:
        return 2 * sine
    eccentricity = np.sqrt(squared)
    return (1 - squared) * (sine / (1 - squared * sine**2) + np.arctanh(eccentricity * sine) / eccentricity)


def _authalic_series(squared: float) -> Any:
    """Geodetic minus authalic latitude as a function of the geodetic one, to the fourth power of e."""
    first, second = squared / 3 + 31 * squared**2 / 180, 17 * squared**2 / 360
    return lambda latitude: first * np.sin(2 * latitude) - second * np.sin(4 * latitude)
