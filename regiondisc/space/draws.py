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
        rows = np.hstack(whole_rows).view(each[0].dtype).reshape(-1, each[0].shape[1])
        return cls(rows, np.arange(0, len(rows), len(each), dtype=np.int32), len(each))

    def part(self, first: int, end: int) -> "Draws":
        """The draws from `first` up to `end`."""
        return Draws(self.rows[first:], self.places, end - first)

    def sums(self, draw: int) -> np.ndarray:
        """The sums of each location in one draw."""
        return self.rows[draw:].take(self.places, axis=0).astype(float, copy=False)
