"""The one interface between measures and algorithms."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ..core.charts import Chart
from ..core.objective import POINTS
from ..core.parameters import Configurable
from ..errors import InputError
from ..space.shuffle import Sampler, Shuffle
from ..space.space import Space
from .classes import CLASS_KINDS, Class, checked_classes

FRAMEWORK = "The region discovery framework of Eick and colleagues."


@dataclass(frozen=True, eq=False)
class Tally:
    """A measure's additive statistics for one table of points.

    columns
        One array a statistic, with one value a point and NaN where unknown. Summed over a region they are
        ``sums[1:]``; ``sums[0]`` is its number of points. A point that is NaN throughout is set aside.
    params
        The numbers that `Measure.score` gets beside the sums.
    sides
        For a measure that rewards opposite things (hot and cold), the `params` that reward only one each.
        Sides are searched apart and tested apart, so that the noisier one cannot hide the other.
    least
        The fewest points that can have a score worth the name.
    context
        Whatever the measure wants back when it explains a region.
    search_params
        For a measure with one side, `params` for the default search to use in place of the reported ones.
    exposure, size
        The places in the sums of what the other sums are relative to (a population, say), and of the size
        that β weighs. Both are the number of points, unless given.
    """

    columns: Sequence[np.ndarray]
    params: Any = ()
    sides: Sequence[Any] = ()
    least: int = 1
    context: Any = None
    search_params: Any = None
    exposure: int = POINTS
    size: int = POINTS

    @cached_property
    def totals(self) -> np.ndarray:
        """The sum of each of the `columns` over the whole table."""
        return np.array([np.nansum(values, dtype=float) for values in self.columns])


@dataclass(frozen=True, eq=False)
class Region:
    """One region, as a measure sees it when explaining it. `rows` are its positions in `points`."""

    points: pd.DataFrame
    rows: np.ndarray
    sums: np.ndarray
    interestingness: float
    tally: Tally
    used: np.ndarray = field(repr=False)

    @property
    def outside(self) -> np.ndarray:
        """A mask of the points in the search that are not in this region."""
        mask = self.used.copy()
        mask[self.rows] = False
        return mask


class Measure(Configurable):
    """What "interesting" means. A measure needs only `tally` and `score`; the rest explains it to people."""

    key: ClassVar[str] = ""
    question: ClassVar[str] = ""
    formula: ClassVar[str] = ""  # LaTeX
    source: ClassVar[str] = ""
    sampling: ClassVar[bool] = False  # asks for ordinary regions, so there is nothing to test
    null_models: ClassVar[tuple[str, ...]] = ("shuffle",)  # those that suit it, the default first

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, declaration in self.parameters().items():
            value = getattr(self, name)
            if declaration.kind in CLASS_KINDS and not (value is None and declaration.default is None):
                object.__setattr__(self, name, checked_classes(declaration.kind, name, value))
        if len(inspect.signature(type(self).score).parameters) != 2:
            raise InputError(
                f"{type(self).__name__}.score must be a static method of (sums, params). "
                "Put @staticmethod over it, and pass your numbers through the Tally's params."
            )
        for name, value in vars(self).items():
            if isinstance(value, list):  # searches are remembered by their measure, so it must be hashable
                object.__setattr__(self, name, tuple(value))

    def tally(self, points: pd.DataFrame) -> Tally:
        """The statistics of each point, and the parameters that go with them."""
        raise NotImplementedError

    @staticmethod
    def score(sums: np.ndarray, params: np.ndarray) -> float:
        """The interestingness of a region from its summed statistics. numba compiles this.

        Negative and NaN results count as 0. Sums may be weighted, so counts need not be whole.
        Each thread has its own `params`, whose spare entries can serve as scratch space.
        """
        raise NotImplementedError

    def null(self, tally: Tally, space: Space, shuffle: Shuffle) -> Sampler:
        """How to shuffle. Override it if a point's statistics depend on its neighbours."""
        return shuffle

    def for_search(self) -> Self:
        """The measure with the safeguards that a search needs and the scoring of given regions does not."""
        return self

    def plain_params(self, tally: Tally) -> Any:
        """This measure's own params, given the `tally` of its `for_search` version."""
        return tally.params

    @classmethod
    def suggest(cls, points: pd.DataFrame) -> Self:
        """Reasonable first settings for a table, or an error that says what the measure needs."""
        raise InputError(f"{cls.__name__} cannot choose its own columns. Give them as arguments.")

    def column_names(self) -> list[str]:
        """The table's columns that the measure reads."""
        names: list[str] = []
        for name, declaration in self.parameters().items():
            value = getattr(self, name)
            if declaration.kind in ("column", "class", "columns", "classes") and value is not None:
                several = value if isinstance(value, tuple) else (value,)
                names += [each.column if isinstance(each, Class) else each for each in several]
        return list(dict.fromkeys(names))

    def curve(self, points: pd.DataFrame) -> Chart | None:
        """How interestingness answers to the quantity it rewards, under the present parameters."""
        return None

    def pattern(self, region: Region) -> str:
        """What the region stands out for, in a few words that name its columns."""
        return ", ".join(map(str, self.column_names())) or type(self).__name__

    def pattern_classes(self, region: Region) -> list[Class]:
        """The set of classes that gives the region its score; none unless the measure chooses among sets."""
        return []

    def summary(self, region: Region) -> dict[str, Any]:
        """Further columns for the region's row in the ranked table."""
        return {}

    def sentence(self, region: Region) -> str:
        """Why the region is interesting, in plain words."""
        return (
            f"These {len(region.rows):,} points score {region.interestingness:.3g} on {type(self).__name__}."
        )

    def table(self, region: Region) -> pd.DataFrame:
        """The figures behind the score."""
        return pd.DataFrame(
            {
                "statistic": np.arange(1, len(region.sums)),
                "mean_inside": region.sums[1:] / region.sums[0],
                "mean_overall": [np.nanmean(each) for each in region.tally.columns],
            }
        )

    def ranked_patterns(self, region: Region) -> pd.DataFrame:
        """The candidate patterns, best first."""
        return pd.DataFrame({"pattern": [self.pattern(region)], "kappa": [region.interestingness]})

    def chart(self, region: Region) -> Chart | None:
        """A picture of what sets the region apart."""
        return None

    def profile(self, region: Region) -> pd.Series:
        """Named figures by which regions compare; the series' name says what they are."""
        return pd.Series({self.pattern(region): region.interestingness}, name="interestingness")
