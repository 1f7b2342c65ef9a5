"""The best pair of classes, for the measures that score pairs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ... import columns
from ...errors import listing, notify
from ..base import Region
from .class_counts import ClassCounts
from .class_patterns import ClassPatterns, Ranked


@dataclass(frozen=True, eq=False)
class Pairs:
    """Classes applied to a table, and which of them, by rows and columns, may form a pair."""

    counts: ClassCounts
    allowed: np.ndarray

    @classmethod
    def of(cls, points: pd.DataFrame, counts: ClassCounts, allowed: np.ndarray) -> "Pairs":
        """Say where a pair would be two cuts of one number, which follow each other by construction."""
        names = np.array([each.column for each in counts.classes], object)
        paired = dict.fromkeys(names[(allowed & (names[:, None] == names)).any(axis=1)])
        if numeric := [name for name in paired if columns.kind(points[name]) == "number"]:
            notify(
                f"Several classes are cut from {listing(numeric)}, and a pair of them says little. "
                "Keep one cut of each column."
            )
        return cls(counts, allowed)


class PairMeasure(ClassPatterns):
    """A measure whose patterns are pairs. Its tally's context is a `Pairs`."""

    def _pair_scores(self, region: Region) -> np.ndarray:
        """The score of each pair of classes, allowed or not."""
        raise NotImplementedError

    def _ranked(self, region: Region, most: int) -> Ranked:
        scores = np.where(region.tally.context.allowed, self._pair_scores(region), 0)
        first, second = np.nonzero(scores > 0)
        best = np.argsort(-scores[first, second], kind="stable")[:most]
        return [
            (float(scores[i, j]), (int(i), int(j))) for i, j in zip(first[best], second[best], strict=True)
        ]


def unordered(counts: ClassCounts) -> np.ndarray:
    """Allows each pair of different classes once."""
    return ~np.tri(len(counts.members), dtype=bool)
