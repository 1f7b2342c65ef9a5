"""What is known of a censored value: the bounds between which it lies."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ... import columns


class Bounds(NamedTuple):
    """A column's values, and which of them are upper (`below`) or lower (`above`) limits."""

    values: np.ndarray
    below: np.ndarray
    above: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame, name: str) -> "Bounds":
        """Read a numeric column with its marks."""
        values = columns.numbers(table, name)
        known = ~np.isnan(values)
        return cls(values, *(columns.censored(table, name, mark) & known for mark in "<>"))

    @property
    def low(self) -> np.ndarray:
        """The least that each value can be. What lies under a positive detection limit is not negative."""
        return np.where(self.below, np.where(self.values > 0, 0, -np.inf), self.values)

    @property
    def high(self) -> np.ndarray:
        """The most that each value can be."""
        return np.where(self.above, np.inf, self.values)

    def take(self, rows: np.ndarray) -> "Bounds":
        """The given rows. Row -1 is missing."""
        return Bounds(
            np.where(rows < 0, np.nan, self.values[rows]),
            self.below[rows] & (rows >= 0),
            self.above[rows] & (rows >= 0),
        )

    def marks(self) -> Any:
        """The qualifier column, or None if nothing is censored."""
        if not (self.below.any() or self.above.any()):
            return None
        return pd.array(["<", ">"], dtype="str").take(self.below + 2 * self.above - 1, allow_fill=True)
