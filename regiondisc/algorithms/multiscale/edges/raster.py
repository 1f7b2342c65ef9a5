"""The evidence round a region as a small image, which looks alike whatever the map's units and density."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ....space.graph import Graph
from .evidence import Odds

SPAN = 90  # pixels in a region of up to FAINT nats
FAINT = 50
GROWTH = 0.75  # beyond, they grow with this power of the nats, as long smooth edges need no fine grid
MARGIN = 20  # pixels round the region, besides a quarter of its width
PIXELS = 160_000  # at most; also at most 16 a location, and 4,096 more
MULTIPLE = 8  # of the sides, as the network halves them three times
CHANNELS, CLUES = 6, 5


def pixels_in(size: int, contrast: float) -> float:
    """How many pixels to give a region of `size` locations."""
    return max(SPAN, min(size, SPAN * (contrast * size / FAINT) ** GROWTH))


def margin(pixels: float) -> float:
    """How far to look beyond a region of this many pixels, in square roots of its area."""
    return MARGIN / np.sqrt(pixels) + 0.25


class Grid(NamedTuple):
    """`places` are the rows and columns of the locations that are `shown`."""

    shape: tuple[int, int]
    shown: np.ndarray
    places: np.ndarray

    @classmethod
    def round(cls, xy: np.ndarray, region: np.ndarray, area: float, pixels: float) -> "Grid":
        """A grid over the locations that `region` marks, which have about this `area`."""
        axes, reach = np.ascontiguousarray(xy.T), margin(pixels) * np.sqrt(area)
        own = axes.compress(region, axis=1)
        shown = (
            (axes >= own.min(1, keepdims=True) - reach) & (axes <= own.max(1, keepdims=True) + reach)
        ).all(0)
        axes = axes.compress(shown, axis=1)
        low = axes.min(axis=1)
        extent, most = axes.max(axis=1) - low, min(PIXELS, 4096 + 16 * axes.shape[1])
        pixel = max(np.sqrt(area / pixels), np.sqrt(extent.prod() / most), extent.max() * MULTIPLE / most)
        sides = np.ceil((extent / pixel + 1.01) / MULTIPLE).astype(int) * MULTIPLE
        return cls((sides[0], sides[1]), shown, (axes.T - low - extent / 2) / pixel + (sides - 1) / 2)

    def shares(self) -> sparse.csr_array:
        """A row a location: its bilinear weights on the four pixels round it."""
        corner, width = self.places.astype(np.int32), self.shape[1]
        down, across = (self.places - corner).astype(np.float32).T
        weights = (1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across
        pixels = (corner[:, :1] * width + corner[:, 1:]) + np.array([0, 1, width, width + 1])
        return sparse.csr_array(
            (np.column_stack(weights).ravel(), pixels.ravel(), np.arange(0, pixels.size + 1, 4)),
            (len(corner), self.shape[0] * width),
        )


class Sketch(NamedTuple):
    """What the network sees. The graph's nodes and the arrays' rows are the `locations`."""

    locations: np.ndarray
    graph: Graph
    grid: Grid
    odds: Odds
    evidence: np.ndarray
    in_core: np.ndarray

    def image(self, shares: sparse.csr_array) -> np.ndarray:
        """Rows, columns and `CHANNELS`. Crowded pixels are toned down, towards their mean evidence."""
        count = shares.sum(axis=0)
        total, possible = self.evidence @ shares, count * self.odds.contrast
        tone = 1 / np.hypot(1, possible / 4)
        excess = total - count * self.odds.usual
        sums = [np.arcsinh(each * tone) for each in (total, excess)]
        channels = [*sums, possible * tone / 2, np.log1p(possible) / 2, np.log1p(count)]
        channels.append(self.in_core.astype(np.float32) @ shares / (count + 0.1))
        return np.stack(channels, axis=-1, dtype=np.float32).reshape(*self.grid.shape, CHANNELS)

    def clues(self) -> np.ndarray:
        """For each location: 1, its evidence, the means of that over 1 and 3 steps, and the core."""
        links, sizes = self.graph.matrix(), np.diff(self.graph.starts) + 1
        means = [self.evidence]
        for _ in range(3):
            means.append((means[-1] + links @ means[-1]) / sizes)
        return np.column_stack([np.ones(len(sizes)), means[0] / 2, means[1], means[3], self.in_core - 0.5])
