"""Several chance data sets at once, laid out so that one pass over the map can search them all."""

from typing import NamedTuple

import numpy as np


class Draws(NamedTuple):
    """In draw d of `size`, location i has the sums ``rows[places[i] + d]``."""

    rows: np.ndarray
    places: np.ndarray
    size: int

    @classmethod
    def single(cls, sums: np.ndarray) -> "Draws":
        """One data set, from the sums of each location."""
        return cls(np.ascontiguousarray(sums), np.arange(len(sums), dtype=np.int32), 1)

    @classmethod
    def stacked(cls, each: list[np.ndarray]) -> "Draws":
        """Several data sets, from the sums of each location in each."""
        if len(each) == 1:
            return cls.single(each[0])
        whole_rows = [
            np.ascontiguousarray(sums).view(f"V{sums[0].nbytes}") for sums in each
        ]  # quicker to copy
        return cls.side_by_side(
            np.hstack(whole_rows).view(each[0].dtype).reshape(len(each[0]), len(each), -1)
        )

    @classmethod
    def side_by_side(cls, sums: np.ndarray) -> "Draws":
        """From sums of the shape (locations, data sets, statistics)."""
        rows, size = np.ascontiguousarray(sums).reshape(-1, sums.shape[2]), sums.shape[1]
        return cls(rows, np.arange(0, len(rows), size, dtype=np.int32), size)

    def part(self, first: int, end: int) -> "Draws":
        """The draws from `first` up to `end`."""
        return Draws(self.rows[first:], self.places, end - first)

    def sums(self, draw: int) -> np.ndarray:
        """The sums of each location in one draw."""
        return self.rows[draw:].take(self.places, axis=0).astype(float, copy=False)
