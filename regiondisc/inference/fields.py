"""Gaussian random fields with a given covariance, at any locations, in time linear in their number.

A field is a sum of white noises, each on its own lattice and smoothed with quadratic B-splines. A node's
value is a hash of its position, so no lattice is ever stored.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..core.compiled import inlined, jit

Single = np.float32
Word = np.uint32
_SPLINE_RANGE = (
    1.07  # the correlation of smoothed noise is close to exp(-(distance / spacing) ** 2 / _SPLINE_RANGE)
)
_FLAT = 0.15  # points whose thickness is under this share of their extent, as a continent's is, count as flat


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
        return self.simulate_each(coordinates, [rng])[0]

    def simulate_each(self, coordinates: np.ndarray, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        """The same for several generators, with a row for each."""
        keys = np.array([rng.bit_generator.random_raw(1 + len(self.spacings)) for rng in rngs])
        fields = np.empty((len(rngs), coordinates.shape[1]), Single)
        _simulate(keys, coordinates, *self, fields)
        return fields


# Words and singles have 32 bits, so that twice as many fit one vector instruction as of the usual numbers.
# numba widens the result of any arithmetic on words, which is why each is narrowed again.
_X_STEP, _Y_STEP, _Z_STEP = Word(0x9E3779B1), Word(0x85EBCA77), Word(0xC2B2AE3D)


@inlined
def _noise(node: Word, salt: Word) -> Single:
    """A nearly normal number for each node: the sum of the four bytes of a multiply-and-shift hash."""
    bits = Word(Word(node ^ (node >> Word(16))) * Word(0x7FEB352D))
    bits = Word(Word(bits ^ (bits >> Word(15)) ^ salt) * Word(0x846CA68B))
    bits = Word(bits ^ (bits >> Word(16)))
    halves = Word((bits & Word(0xFF00FF)) + (bits >> Word(8) & Word(0xFF00FF)))
    total = np.int32(Word(halves + (halves >> Word(16))) & Word(0x3FF))
    return (Single(total) - Single(2 * 0xFF)) * Single(math.sqrt(3) / 0x100)


@inlined
def _spline(away: Single, first: Single, second: Single, third: Single) -> Single:
    """Between three nodes in a row, `away` from halfway between the first two."""
    half = Single(0.5)
    return half * (first + second) + away * (second - first + away * (half * (first + third) - second))


@inlined
def _along_x(node: Word, salt: Word, x: Single) -> Single:
    second, third = Word(node + _X_STEP), Word(node + _X_STEP + _X_STEP)
    return _spline(x, _noise(node, salt), _noise(second, salt), _noise(third, salt))


@inlined
def _on_plane(node: Word, salt: Word, x: Single, y: Single) -> Single:
    second, third = Word(node + _Y_STEP), Word(node + _Y_STEP + _Y_STEP)
    return _spline(y, _along_x(node, salt, x), _along_x(second, salt, x), _along_x(third, salt, x))


@inlined
def _locate(
    positions: np.ndarray, density: float, shift: float, step: Word, nodes: np.ndarray, away: np.ndarray
) -> None:
    """Add one axis to the number of each point's node, and note how far the point lies into its cell."""
    for point in range(len(nodes)):
        position = positions[point] * density + shift
        start = np.floor(position)
        nodes[point] += Word(Word(np.int64(start)) * step)
        away[point] = position - start


@inlined
def _interpolate(nodes: np.ndarray, salt: Word, away: np.ndarray, layer: np.ndarray) -> None:
    """The smoothed noise at each point, from the first of the 9 or 27 nodes round it."""
    xs, ys, zs = away[0], away[1], away[-1]
    if len(away) == 2:
        for point in range(len(layer)):
            layer[point] = _on_plane(nodes[point], salt, xs[point], ys[point])
        return
    for point in range(len(layer)):
        node, x, y = nodes[point], xs[point], ys[point]
        first, second = _on_plane(node, salt, x, y), _on_plane(Word(node + _Z_STEP), salt, x, y)
        layer[point] = _spline(
            zs[point], first, second, _on_plane(Word(node + _Z_STEP + _Z_STEP), salt, x, y)
        )


@jit
def _simulate(
    all_keys: np.ndarray,
    coordinates: np.ndarray,
    nugget: float,
    spacings: np.ndarray,
    variances: np.ndarray,
    fields: np.ndarray,
) -> None:
    """A lattice's key gives its first node, its salt and its shift. A field's last key is the nugget's."""
    size = coordinates.shape[1]
    nodes, layer, away = np.empty(size, Word), np.empty(size, Single), np.empty(coordinates.shape, Single)
    for each in range(len(fields)):
        keys, field = all_keys[each], fields[each]
        first, salt, height = Word(keys[-1]), Word(keys[-1] >> np.uint64(32)), Single(math.sqrt(nugget))
        for point in range(size):
            field[point] = height * _noise(Word(first + Word(point) * _X_STEP), salt)
        for lattice, spacing in enumerate(spacings):
            key = keys[lattice]
            nodes[:] = Word(key)
            for axis in range(len(coordinates)):
                shift = (key >> np.uint64(20 * axis) & np.uint64(0xFFFFF)) / 0x100000
                step = (_X_STEP, _Y_STEP, _Z_STEP)[axis]
                _locate(coordinates[axis], 1 / spacing, shift, step, nodes, away[axis])
            _interpolate(nodes, Word(key >> np.uint64(32)), away, layer)
            _add_scaled(layer, variances[lattice], field)


@partial(jit, fastmath={"reassoc"})  # so that the sums use vector instructions
def _add_scaled(layer: np.ndarray, variance: float, field: np.ndarray) -> None:
    """Add the layer to the field, with a mean of 0 and this variance."""
    total = squares = 0.0
    for point in range(len(layer)):
        total, squares = total + layer[point], squares + np.float64(layer[point]) ** 2
    mean = total / len(layer)
    centre, scale = Single(mean), Single(math.sqrt(variance / max(squares / len(layer) - mean**2, 1e-12)))
    for point in range(len(field)):
        field[point] += scale * (layer[point] - centre)
