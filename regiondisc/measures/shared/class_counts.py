"""What all measures on classes share: counting them, their multipliers, and their table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from ... import columns
from ...core.charts import Chart
from ...errors import listing, notify
from ..base import Figure, Parts, Region, Tally
from ..baseline import Baseline
from ..classes import Class, Membership
from . import wording
from .class_kernels import layout
from .class_members import adjusted, varying_members
from .gaps import known_counts


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """Classes applied to a table. Class c's count in a region is ``sums[1 + c]``."""

    members: tuple[Membership, ...]

    @classmethod
    def of(
        cls,
        points: pd.DataFrame,
        classes: Sequence[Class],
        needed: Sequence[Class] = (),
        at_least: int = 1,
        named: Sequence[Class] = (),
        baseline: Baseline | None = None,
    ) -> "ClassCounts":
        """The `varying_members` among the classes, with what the `baseline` expects of them."""
        members = varying_members(points, classes, needed, at_least, named)
        return cls(tuple(adjusted(points, each, baseline) if baseline else each for each in members))

    @cached_property
    def _expected(self) -> list[np.ndarray]:
        return [member.expected for member in self.members if member.expected is not None]

    @property
    def is_adjusted(self) -> bool:
        """Whether each point has its own expected share."""
        return bool(self._expected)

    @property
    def reference(self) -> str:
        """What a region is compared with, as in "twice as common as overall"."""
        return "expected" if self.is_adjusted else "overall"

    @cached_property
    def classes(self) -> list[Class]:
        """The classes that remain."""
        return [member.cls for member in self.members]

    @cached_property
    def names(self) -> list[str]:
        """Their names."""
        return [each.name for each in self.classes]

    @cached_property
    def priors(self) -> np.ndarray:
        """Their shares in the whole table."""
        return np.array([member.prior for member in self.members])

    @cached_property
    def _denominators(self) -> tuple[np.ndarray, list[np.ndarray]]:
        """The places in the sums of each class's known count and exposure, and the statistics behind them."""
        first = 1 + len(self.members)
        known, extra = known_counts([member.values for member in self.members], first)
        exposures = [expected / prior for expected, prior in zip(self._expected, self.priors, strict=False)]
        exposure = first + len(extra) + np.arange(len(exposures)) if exposures else known
        return np.column_stack([known, exposure]), extra + exposures

    def tally(
        self,
        *own: float,
        support: int | None = None,
        sides: Sequence[Sequence[float]] = (),
        least: int = 1,
        context: Any = None,
    ) -> Tally:
        """The statistics, with the measure's `own` params (or those of each side) after the layout.

        The context is these counts, unless another is given.
        """
        places, denominators = self._denominators
        start, values = (
            layout(list(self.priors), support or 0, places),
            [each.values for each in self.members],
        )
        completed = [each.completed for each in self.members]
        return Tally(
            values + denominators,
            [*start, *own],
            [[*start, *side] for side in sides],
            max(least, support or 0),
            context or self,
            members=tuple(range(1, 1 + len(values))),
            completed=completed if any(each.undecided.any() for each in self.members) else (),
            expected=[logit(each) for each in self._expected],
            parts=Parts(_shifted(self._expected, -1, completed), partial(_shifted, self._expected, 1)),
        )

    def report_out_of_reach(self, threshold: float, name: str, among: Iterable[int]) -> None:
        """Say which classes are so common that no area could hold them `threshold` times as often."""
        if common := [self.names[each] for each in among if threshold * self.priors[each] >= 1]:
            notify(
                f"{listing(common)} cannot be over {threshold:g} times as common as overall. Lower {name}."
            )

    def counts(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A region's true and known counts for each class."""
        return sums[1 : 1 + len(self.members)], sums[self._denominators[0][:, 0]]

    def expected(self, sums: np.ndarray) -> np.ndarray:
        """A region's expected count for each class."""
        return sums[self._denominators[0][:, 1]] * self.priors

    def multipliers(self, sums: np.ndarray, support: int | None = None, rare: bool = False) -> np.ndarray:
        """A region's λ for each class; NaN where it has no known values, or lacks the `support`.

        For a class that is to count as `rare`, the support is its expected count.
        """
        (true, known), expected = self.counts(sums), self.expected(sums)
        usable = ((expected if rare else true) >= support) & (2 * known >= sums[0]) if support else known > 0
        return true / np.where(usable, expected, np.nan)

    def multiplier_figure(self, each: int) -> Figure:
        """λ of one class."""
        exposure, words = self._denominators[0][each, 1], f"a multiplier for {self.classes[each].words}"
        return Figure(
            "lambda", words, lambda sums: sums[1 + each] / (sums[exposure] * self.priors[each]), wording.times
        )

    def share_figures(self) -> list[Figure]:
        """The share of the only class, and in an adjusted search its λ too."""
        share = Figure("share", "a share", lambda sums: sums[1] / sums[0], wording.percent)
        return [share, self.multiplier_figure(0)] if self.is_adjusted else [share]

    def held(self, region: Region) -> str:
        """How many of the region's points hold the only class: "12", or "an estimated 12"."""
        estimated = self.members[0].undecided[region.rows].any()
        return f"{'an estimated ' if estimated else ''}{round(region.sums[1]):,}"

    def together(self, region: Region, held: Sequence[int], lacked: Sequence[int] = ()) -> tuple[int, float]:
        """`together` for the region's points that hold some classes and lack others."""
        holds = {each: self.members[each].holds[region.rows] for each in (*held, *lacked)}
        return together([1 - values if each in lacked else values for each, values in holds.items()])

    def table(self, region: Region, **own: Any) -> pd.DataFrame:
        """A row a class: its counts and λ, the measure's `own` columns, and its column inside and outside."""
        true, known = self.counts(region.sums)
        multipliers, outside = self.multipliers(region.sums), region.outside
        table = {
            "class": self.names,
            "rule": [member.rule for member in self.members],
            "count": true.round().astype(int),
            "known": known.round().astype(int),
            **({"expected": self.expected(region.sums)} if self.is_adjusted else {}),
            "share": true / np.where(known > 0, known, np.nan),
            "prior": self.priors,
            "lambda": multipliers,
        }
        spreads = [_spread(region, each.column, outside) for each in self.classes]
        intervals = [region.interval(self.multiplier_figure(each)) for each in range(len(self.members))]
        figures = pd.DataFrame(table).assign(**own).join(pd.DataFrame(intervals))
        return figures.join(pd.DataFrame(spreads).dropna(axis=1, how="all"))

    def bars(self, region: Region, chosen: Sequence[int], reference: tuple[str, float]) -> Chart:
        """λ for each class, against a threshold."""
        series = ["in the pattern" if each in chosen else "other" for each in range(len(self.members))]
        data = pd.DataFrame({"x": self.names, "y": self.multipliers(region.sums), "series": series})
        return Chart(
            "bars",
            data.sort_values(["series", "y"], ascending=[True, False]),
            "",
            f"λ, times as common as {self.reference}",
            reference,
        )

    def profile(self, region: Region) -> pd.Series:
        """λ by class."""
        return pd.Series(self.multipliers(region.sums), self.names, name="λ")


def _shifted(expected: list[np.ndarray], sign: int, values: list[np.ndarray]) -> list[np.ndarray]:
    """The values less, or plus, what is expected: only a class's excess moves in an adjusted null model."""
    return [each + sign * shift for each, shift in zip(values, expected, strict=True)] if expected else values


def together(marks: Sequence[np.ndarray]) -> tuple[int, float]:
    """How many points have a 1 in all the `marks`, and how many would if these were independent."""
    holds = np.array(marks, ndmin=2)
    holds = holds[:, ~np.isnan(holds).any(axis=0)]
    if not holds.size:
        return 0, 0.0
    return int(holds.all(axis=0).sum()), float(holds.shape[1] * holds.mean(axis=1, dtype=float).prod())


def medians_and_maxima(values: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> dict[str, float]:
    """Table columns that set a region's values against the others."""
    here, rest = pd.Series(values[inside]).dropna(), pd.Series(values[outside]).dropna()
    return {
        "median_inside": here.median(),
        "median_outside": rest.median(),
        "max_inside": here.max(),
        "max_outside": rest.max(),
    }


def _spread(region: Region, name: str, outside: np.ndarray) -> dict[str, float]:
    if columns.kind(region.points[name]) != "number":
        return {}
    return medians_and_maxima(columns.numbers(region.points, name), region.rows, outside)
