"""A small U-Net that reads the evidence in a window, and says where regions lie and which ground joins them.

Its weights were fitted on simulated maps by the scripts in ``training/``. It has no part in the test against
chance. The architecture follows Ronneberger, Fischer and Brox (2015), *U-Net: convolutional networks for
biomedical image segmentation*.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .convolution import convolved
from .evidence import Evidence
from .raster import FEATURES, Window

WEIGHTS = Path(__file__).with_name("network.npz")
WIDTHS = (16, 32, 48, 64)  # channels at full, half, quarter and eighth size


def unet(
    image: Any, layer: Callable[..., Any], halved: Callable[..., Any], doubled: Callable[..., Any]
) -> Any:
    """At each pixel, the coefficients of the `FEATURES`, and last the log odds of lying by just one region.

    Training passes in PyTorch's operations.
    ``layer(name, values, channels, side, rectified)`` is a convolution with a square kernel.
    """
    levels = [layer("in", image, WIDTHS[0], 3, True)]
    for depth, width in enumerate(WIDTHS[1:], 1):
        values = layer(f"down{depth}", halved(levels[-1]), width, 3, True)
        levels.append(values + layer(f"across{depth}", values, width, 3, True))
    values = levels.pop()
    values = values + layer("bottom", values, WIDTHS[-1], 3, True)
    for depth in reversed(range(len(levels))):
        values = levels[depth] + doubled(layer(f"narrow{depth}", values, WIDTHS[depth], 1, False))
        values = values + layer(f"up{depth}", values, WIDTHS[depth], 3, True)
    return layer("out", values, FEATURES + 1, 1, False)


def log_odds(window: Window, evidence: Evidence, blank: Any = False) -> tuple[np.ndarray, np.ndarray]:
    """For each location, that it lies in a region; and for each pixel, that it is in or near just one.

    `blank` is as in `Evidence.at`.
    """
    image, features = window.inputs(evidence, blank)
    answer = unet(image, _layer, _halved, _doubled)
    coefficients = window.interpolation @ answer[:FEATURES].reshape(FEATURES, -1).T
    return np.einsum("ij,ij->i", coefficients, features), answer[FEATURES]


@cache
def _weights(file: Path) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each layer, a row a channel: its kernel by row, column and input channel; and the biases."""
    with np.load(file) as stored:
        return {
            name: (values[:-1].T.astype(np.float32, order="C"), values[-1].astype(np.float32))
            for name, values in stored.items()
        }


def _layer(name: str, values: np.ndarray, channels: int, side: int, rectified: bool) -> np.ndarray:
    kernel, bias = _weights(WEIGHTS)[name]
    return convolved(values, kernel.reshape(channels, side * side, -1), bias, rectified)


def _halved(values: np.ndarray) -> np.ndarray:
    values = values[:, ::2] + values[:, 1::2]
    return (values[..., ::2] + values[..., 1::2]) / 4


def _doubled(values: np.ndarray) -> np.ndarray:
    doubled = np.empty((len(values), values.shape[1], 2, 2 * values.shape[2]), np.float32)
    doubled[..., ::2] = doubled[..., 1::2] = values[:, :, None]
    return doubled.reshape(len(values), 2 * values.shape[1], -1)
