"""Telling separate places apart, by the network's log odds that ground lies in or by just one region."""

import numpy as np
from scipy import ndimage

from ....core.compiled import inlined
from ....space.graph import root
from .raster import Window

# On a rolling background, some raised ground joins any two highs. There a join must also reach this share of
# the highest log odds in the lesser place. A background counts as fully rolling from this autocorrelation on.
SADDLE, ROLLING = 0.42, 0.05
JOIN_PER_BETA = 3.0  # what a rise of 1 in β adds to the log odds of a join


def separate_places(
    window: Window, ratios: np.ndarray, inside: np.ndarray, ground: np.ndarray, beta: float
) -> np.ndarray:
    """Number the sets of a window's locations that are joined by links over positive `ground`.

    A set needs a location `inside`. Those inside that have no such link join the nearest set, and the
    others get -1. `ratios` are the locations' own evidence, which shows whether the background rolls.
    """
    graph, places = window.graph, window.grid.places
    first, second = graph.edges()
    saddles = _lowest_between(ground, places[first], places[second]) + JOIN_PER_BETA * (beta - 1)
    falling = np.flatnonzero(saddles > 0)
    falling = falling[np.argsort(-saddles[falling])]
    share = SADDLE * np.clip(_autocorrelation(ratios, first, second, ~inside) / ROLLING, 0, 1)
    basin, peaks = np.arange(graph.nodes, dtype=np.int32), np.zeros(graph.nodes)
    _watershed(first[falling], second[falling], saddles[falling], share, basin, peaks)
    used = np.bincount(basin, inside & (peaks[basin] > 0)) > 0
    return graph.spread(np.where(used, np.cumsum(used) - 1, -1)[basin], inside)


def _autocorrelation(values: np.ndarray, first: np.ndarray, second: np.ndarray, among: np.ndarray) -> float:
    """Moran's I of the values `among` some nodes, less one standard error."""
    links = among[first] & among[second]
    if not links.any() or not values[among].var() > 0:
        return 0.0
    centred = values - values[among].mean()
    return np.mean(centred[first[links]] * centred[second[links]]) / values[among].var() - links.sum() ** -0.5


def _lowest_between(image: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The image's lowest value at three points between each pair of places."""
    along = [(one * weight + other * (4 - weight)).T / 4 for weight in (1, 2, 3)]
    return np.min([ndimage.map_coordinates(image, each, order=1, mode="nearest") for each in along], axis=0)


@inlined
def _watershed(
    first: np.ndarray,
    second: np.ndarray,
    saddles: np.ndarray,
    share: float,
    basin: np.ndarray,
    peaks: np.ndarray,
) -> None:
    """Join the ends of links, highest first, unless a link is under a `share` of both basins' peaks."""
    for link in range(len(first)):
        one, other = root(basin, first[link]), root(basin, second[link])
        if saddles[link] >= share * min(peaks[one], peaks[other]):
            basin[other], peaks[one] = one, max(peaks[one], peaks[other], saddles[link])
    for node in range(len(basin)):
        basin[node] = root(basin, node)
