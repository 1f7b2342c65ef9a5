"""Gaussian random fields with a given covariance, at any locations, in time linear in their number.

A field is a sum of white noises, each on its own lattice and smoothed with quadratic B-splines. A node's
value is a hash of its position, so no lattice is ever stored.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.compiled import inlined, jit

Single = np.float32  # twice as many of these fit one vector instruction
_MOMENT_SAMPLE = 4000  # locations
_SPLINE_RANGE = (
    1.07  # the correlation of smoothed noise is close to exp(-(distance / spacing) ** 2 / _SPLINE_RANGE)
)
_FLAT = 0.1  # points whose thickness is under this share of their extent lie on a plane


def flattened(xyz: np.ndarray) -> np.ndarray:
    """Coordinates along the points' principal axes: two, unless they cover much of a globe."""
    centred = xyz - xyz.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    turned *= np.where((turned**3).sum(axis=0) < 0, -1, 1)  # an eigenvector's sign is arbitrary
    extents = np.ptp(turned, axis=0)
    return np.ascontiguousarray(turned if extents[-1] > _FLAT * extents[0] else turned[:, :2])


def correlations(distances: np.ndarray, spacings: np.ndarray) -> np.ndarray:
    """The correlation of each lattice's smoothed noise (columns) at each distance (rows)."""
    return np.exp(-((distances[:, None] / spacings) ** 2) / _SPLINE_RANGE)


class Covariance(NamedTuple):
    """The variance of white noise (the `nugget`), and the `variances` of lattices with these `spacings`.

    The variances are those within the map, and every field has them exactly. Left to chance, a broad lattice
    would mostly fall short of its share, and the fields would be rougher than the data.
    """

    nugget: float
    spacings: np.ndarray
    variances: np.ndarray

    def simulate(self, coordinates: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One field at some `flattened` coordinates, given with a row for each axis."""
        field, layer = np.empty((2, coordinates.shape[1]), Single)
        keys = rng.integers(2**63, size=1 + len(self.spacings), dtype=np.uint64)
        _white_noise(keys[-1], math.sqrt(self.nugget), field)
        shifts = rng.random((len(self.spacings), 3))
        for key, spacing, shift, variance in zip(keys, self.spacings, shifts, self.variances, strict=False):
            _smoothed_noise(key, coordinates, 1 / spacing, shift, layer)
            _add_scaled(layer, variance, field)
        return field


@inlined
def _noise(key: np.uint64) -> Single:
    """A nearly normal number for each key: the sum of the four quarters of its SplitMix64 hash."""
    bits = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    halves = (bits & np.uint64(0xFFFF0000FFFF)) + (bits >> np.uint64(16) & np.uint64(0xFFFF0000FFFF))
    total = np.int32((halves + (halves >> np.uint64(32))) & np.uint64(0xFFFFF))
    return Single(total - 2 * 0xFFFF) * Single(math.sqrt(3) / 0x10000)


_X_STEP, _Y_STEP, _Z_STEP = (
    np.uint64(k) for k in (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9)
)


@inlined
def _spline(away: Single, first: Single, second: Single, third: Single) -> Single:
    """Between three nodes in a row, `away` from halfway between the first two."""
    half = Single(0.5)
    return half * (first + second) + away * (second - first + away * (half * (first + third) - second))


@inlined
def _along_x(key: np.uint64, x: Single) -> Single:
    return _spline(x, _noise(key), _noise(key + _X_STEP), _noise(key + _X_STEP + _X_STEP))


@inlined
def _on_plane(key: np.uint64, x: Single, y: Single) -> Single:
    return _spline(y, _along_x(key, x), _along_x(key + _Y_STEP, x), _along_x(key + _Y_STEP + _Y_STEP, x))


@inlined
def _cell(position: float, step: np.uint64) -> tuple[np.uint64, Single]:
    """What a position on one axis adds to a node's key, and how far it lies into its cell."""
    start = np.floor(position)
    return np.uint64(np.int64(start)) * step, Single(position - start)


@jit
def _white_noise(key: np.uint64, height: float, field: np.ndarray) -> None:
    for point in range(len(field)):
        field[point] = height * _noise(key + np.uint64(point) * _X_STEP)


@jit
def _smoothed_noise(
    key: np.uint64, coordinates: np.ndarray, density: float, shift: np.ndarray, field: np.ndarray
) -> None:
    xs, ys, (x_shift, y_shift, z_shift) = coordinates[0], coordinates[1], shift
    if len(coordinates) == 2:
        for point in range(len(field)):
            column, x = _cell(xs[point] * density + x_shift, _X_STEP)
            row, y = _cell(ys[point] * density + y_shift, _Y_STEP)
            field[point] = _on_plane(key + column + row, x, y)
        return
    zs = coordinates[2]
    for point in range(len(field)):
        column, x = _cell(xs[point] * density + x_shift, _X_STEP)
        row, y = _cell(ys[point] * density + y_shift, _Y_STEP)
        layer, z = _cell(zs[point] * density + z_shift, _Z_STEP)
        node = key + column + row + layer
        first, second = _on_plane(node, x, y), _on_plane(node + _Z_STEP, x, y)
        field[point] = _spline(z, first, second, _on_plane(node + _Z_STEP + _Z_STEP, x, y))


@jit
def _add_scaled(layer: np.ndarray, variance: float, field: np.ndarray) -> None:
    """Add the layer to the field, with a mean of 0 and this variance."""
    some = layer[:: len(layer) // _MOMENT_SAMPLE + 1]
    total = squares = 0.0
    for value in some:
        total, squares = total + value, squares + np.float64(value) ** 2
    mean = total / len(some)
    centre, scale = Single(mean), Single(math.sqrt(variance / max(squares / len(some) - mean**2, 1e-12)))
    for point in range(len(field)):
        field[point] += scale * (layer[point] - centre)
