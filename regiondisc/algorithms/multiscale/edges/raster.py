"""The evidence round some leads as a small image, which looks alike whatever the map's units and density."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ....space.graph import Graph
from .evidence import Evidence

FEWEST_PIXELS, FAINT = 90, 50  # leads with up to FAINT nats of evidence get FEWEST_PIXELS
GROWTH = 0.75  # beyond that, pixels grow with this power of the nats, as long smooth edges need no fine grid
MARGIN = 20  # pixels round the leads, besides a quarter of their width
MOST_PIXELS = 250_000
MULTIPLE = 8  # of the sides, as the network halves them three times
CHANNELS, FEATURES = 8, 5


def pixels_in(size: int, contrast: float) -> float:
    """How many pixels to give leads of `size` locations."""
    return max(FEWEST_PIXELS, min(2 * size, FEWEST_PIXELS * (contrast * size / FAINT) ** GROWTH))


def margin(pixels: float) -> float:
    """How far to look beyond leads of this many pixels, in square roots of their area."""
    return MARGIN / np.sqrt(pixels) + 0.25


class Grid(NamedTuple):
    """`places` are the rows and columns of the locations that are `shown`."""

    shape: tuple[int, int]
    shown: np.ndarray
    places: np.ndarray

    @classmethod
    def covering(cls, xy: np.ndarray, in_lead: np.ndarray, area: float, pixels: float) -> "Grid":
        """A grid that gives about so many `pixels` to the locations `in_lead`, which have this `area`."""
        axes, reach = np.ascontiguousarray(xy.T), margin(pixels) * np.sqrt(area)
        own = axes.compress(in_lead, axis=1)
        low, high = own.min(axis=1, keepdims=True) - reach, own.max(axis=1, keepdims=True) + reach
        shown = ((axes >= low) & (axes <= high)).all(axis=0)
        axes = axes.compress(shown, axis=1)
        low = axes.min(axis=1)
        extent, most = axes.max(axis=1) - low, min(MOST_PIXELS, 4096 + 16 * axes.shape[1])
        pixel = max(np.sqrt(area / pixels), np.sqrt(extent.prod() / most), extent.max() * MULTIPLE / most)
        sides = np.ceil((extent / pixel + 1.01) / MULTIPLE).astype(int) * MULTIPLE
        return cls((sides[0], sides[1]), shown, (axes.T - low - extent / 2) / pixel + (sides - 1) / 2)

    def interpolation(self) -> sparse.csr_array:
        """A row a location: its bilinear weights on the four pixels round it."""
        corner, width = self.places.astype(np.int32), self.shape[1]
        down, across = (self.places - corner).astype(np.float32).T
        weights = (1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across
        pixels = (corner[:, :1] * width + corner[:, 1:]) + np.array([0, 1, width, width + 1])
        return sparse.csr_array(
            (np.column_stack(weights).ravel(), pixels.ravel(), np.arange(0, pixels.size + 1, 4)),
            (len(corner), self.shape[0] * width),
        )


class Window:
    """The part of the map round some leads. The graph's nodes and the grid's places are its `locations`."""

    def __init__(self, locations: np.ndarray, sums: np.ndarray, graph: Graph, grid: Grid) -> None:
        self.locations, self.sums, self.graph, self.grid = locations, sums, graph, grid
        self.interpolation = grid.interpolation()
        self._to_pixels = self.interpolation.T

    def inputs(self, evidence: Evidence, blank: Any = False) -> tuple[np.ndarray, np.ndarray]:
        """What the network reads: an image of `CHANNELS`, and `FEATURES` for each location."""
        ratios, weights = evidence.at(self.sums, blank)
        at_level = evidence.at_level
        total, weight = self._to_pixels @ ratios, self._to_pixels @ weights
        possible = weight * evidence.contrast
        tone = 1 / np.sqrt(1 + (possible / 4) ** 2)  # crowded pixels show their mean, not their sum
        channels = [np.arcsinh((total - weight * each) * tone) for each in (0, evidence.background, at_level)]
        channels += [possible * tone / 2, np.log1p(possible) / 2, np.log1p(weight)]
        channels += [
            np.full(len(total), each) for each in (2 * evidence.level - 1, np.log(evidence.contrast) / 2)
        ]
        image = np.stack(channels, dtype=np.float32).reshape(CHANNELS, *self.grid.shape)
        sizes, means = np.diff(self.graph.starts) + 1, [ratios]
        for _ in range(3):
            means.append((means[-1] + self.graph.neighbour_sums(means[-1])) / sizes)
        return image, np.column_stack(
            [np.ones(len(sizes)), ratios / 2, means[1], means[3], weights * at_level / 2]
        )
