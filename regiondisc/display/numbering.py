"""The numbers that regions bear on maps and in tables. People count from 1, and Python from 0."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import shapely

from ..ranking import Ranking


def region_number(label: Any) -> Any:
    """What people call the found region of this label, or those of an index: 1 is the best."""
    return label + 1


def region_numbers(result: Ranking) -> pd.Index:
    """The number of each region. Regions given to `evaluate` keep their labels."""
    index = result.regions.index
    return region_number(index) if isinstance(index, pd.RangeIndex) else index


def number_anchor(shape: shapely.Geometry) -> tuple[shapely.Geometry, np.ndarray]:
    """A shape's largest part, and the point deepest inside it, where its number goes."""
    parts = shapely.get_parts(shape)
    largest = parts[shapely.area(parts).argmax()]
    if largest.area == 0:
        return largest, shapely.get_coordinates(largest.point_on_surface())[0]
    radius = shapely.maximum_inscribed_circle(largest, largest.area / largest.length / 4)
    return largest, shapely.get_coordinates(radius)[0]


def numbers_in_words(numbers: Sequence[Any], most: int = 5) -> str:
    """The first few of some regions' numbers, for a legend.

    >>> numbers_in_words([1, 2, 4], most=2)
    '1, 2, …'
    """
    return ", ".join(map(str, numbers[:most])) + (", …" if len(numbers) > most else "")
