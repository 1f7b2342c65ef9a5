"""People count regions from 1, and Python from 0."""

from typing import Any

import pandas as pd

from ..ranking import Ranking


def region_number(label: Any) -> Any:
    """What people call the found region of this label, or those of an index: 1 is the best."""
    return label + 1


def region_numbers(result: Ranking) -> pd.Index:
    """The number of each region. Regions given to `evaluate` keep their labels."""
    index = result.regions.index
    return region_number(index) if isinstance(index, pd.RangeIndex) else index
