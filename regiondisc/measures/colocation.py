"""Co-location: several classes that are all more common in one area than overall."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..core.charts import Chart
from ..core.parameters import parameter
from ..errors import InputError, listing
from .base import FRAMEWORK, Region, Tally
from .baseline import Baseline
from .classes import Class
from .shared import charts
from .shared.arithmetic import ROUNDING, power
from .shared.class_counts import ClassCounts
from .shared.class_kernels import own_params
from .shared.class_patterns import ClassPatterns, Ranked, report_complements
from .shared.common_parameters import (
    class_list,
    largest_pattern,
    least_support,
    multiplier_threshold,
    strength_weight,
)
from .shared.pattern_sets import AllowedSets, best_product


class Colocation(ClassPatterns):
    """Rewards the best set B of classes whose multipliers λ all exceed th.

    z(C) = (λ(C) - th) ** eta, and i = the largest product of z over an allowed set of 2 to `max_size`
    classes. No set holds two cuts of one numeric column. The classes need only be common in the same
    area, not in the same samples, so tables also count the points that hold the whole pattern.
    """

    key = "colocation"
    question = "Where are several things high together?"
    formula = r"i(r)=\max_{B}\prod_{C\in B}\bigl(\lambda(r,C)-th\bigr)^{\eta}"
    source = f"{FRAMEWORK} The place of η is our reading of it."

    classes: Sequence[Any] = class_list("The things that may occur together.")
    th: float = multiplier_threshold("How many times as common as overall a class must be to count.")
    eta: float = strength_weight(may_be_zero=True)
    max_size: int = largest_pattern("classes")
    must_include: Sequence[Any] = parameter(
        "classes", "Seed pattern", "Classes that every pattern must hold.", default=(), advanced=True
    )
    patterns: Sequence[Any] | None = parameter(
        "class_sets",
        "Allowed patterns",
        "If given, only these sets of classes count.",
        default=None,
        advanced=True,
    )
    min_support: int | None = least_support()

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.must_include) > self.max_size and self.patterns is None:
            raise InputError(
                f"The seed pattern has {len(self.must_include)} classes, but the largest pattern (max_size) "
                f"is {self.max_size}. Raise that, or shorten the seed pattern."
            )
        for listed in self.patterns or ():
            if len(listed) < 2:
                raise InputError(
                    f"The pattern [{listing(listed)}] has under 2 classes. Add one, or remove it."
                )

    def column_names(self) -> list[str]:
        return list(dict.fromkeys(each.column for each in self._all_classes()))

    def _all_classes(self) -> list[Class]:
        return list(dict.fromkeys(itertools.chain(self.classes, self.must_include, *self.patterns or ())))

    def tally(self, points: pd.DataFrame, baseline: Baseline | None = None) -> Tally:
        listed = list(itertools.chain(*self.patterns or ()))
        counts = ClassCounts.of(points, self._all_classes(), self.must_include, 2, listed, baseline)
        rules = AllowedSets.of(counts, points, self.max_size, self.must_include, self.patterns)
        report_complements(counts)
        counts.report_out_of_reach(self.th, "th", range(len(counts.members)))
        return counts.tally(self.th, self.eta, *rules.params(), support=self.min_support, context=rules)

    @staticmethod
    def score(sums: np.ndarray, params: np.ndarray) -> float:
        own = own_params(params)
        th, eta, allowed_sets = params[own], params[own + 1], own + 2
        return power(best_product(sums, params, th, allowed_sets), eta)

    @property
    def _reference(self) -> tuple[str, float]:
        return "th", self.th

    def curve(self, points: pd.DataFrame) -> Chart:
        multipliers = np.linspace(0, max(4, self.th + 1), 161)
        scores, title = self._z(multipliers - self.th), "λ, times as common as overall"
        return charts.line(multipliers, scores, title, self._reference, "z, a class's score")

    def _z(self, excess: np.ndarray) -> np.ndarray:
        return np.where(excess > ROUNDING, np.abs(excess) ** self.eta, 0.0)

    def _excess(self, region: Region) -> np.ndarray:
        """λ - th for each class; NaN for one that may not enter the region's pattern."""
        return region.tally.context.counts.multipliers(region.sums, self.min_support) - self.th

    def _class_scores(self, region: Region) -> dict[str, np.ndarray]:
        return {"z": self._z(self._excess(region))}

    def _ranked(self, region: Region, most: int) -> Ranked:
        ranked = region.tally.context.ranked(self._excess(region), most)
        return [(product**self.eta, chosen) for product, chosen in ranked]
