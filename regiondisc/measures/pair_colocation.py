"""Co-location of two classes, scored by their multipliers."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from ..core.charts import Chart
from ..core.parameters import parameter
from .base import FRAMEWORK, Region, Tally
from .baseline import Baseline
from .shared import charts, wording
from .shared.arithmetic import ROUNDING
from .shared.class_counts import ClassCounts
from .shared.class_kernels import class_count, own_params, supported_multiplier
from .shared.class_members import suggested_classes
from .shared.class_patterns import report_complements
from .shared.common_parameters import class_list, least_support, multiplier_threshold
from .shared.pairs import PairMeasure, Pairs, unordered

_MULTIPLIERS = np.linspace(0, 4, 161)


class PairColocation(PairMeasure):
    """With λ1 ≥ λ2 the two largest multipliers: 0 if λ2 < 1, else log10(λ2 * λ2 * λ1), or λ2 as a ratio."""

    key = "pair_colocation"
    question = "Where are two things both more common than overall?"
    formula = wording.stacked(
        r"i(r)=\log_{10}(\lambda_2\,\lambda_2\,\lambda_1)\ \text{ or }\ \lambda_2",
        r"\lambda_1\ge\lambda_2\ge1",
    )
    source = FRAMEWORK

    classes: Sequence[Any] = class_list("The things of which two may occur together.")
    form: str = parameter(
        "choice",
        "Form",
        "The log form weighs both classes and is 0 for an ordinary area. The ratio is the weaker class's "
        "multiplier, which is 1 there, so it favours very large regions.",
        default="log",
        choices=("log", "ratio"),
    )
    min_support: int | None = least_support()

    def tally(self, points: pd.DataFrame, baseline: Baseline | None = None) -> Tally:
        counts = ClassCounts.of(points, self.classes, at_least=2, baseline=baseline)
        report_complements(counts)
        pairs = Pairs.of(points, counts, unordered(counts))
        return counts.tally(self.form == "ratio", support=self.min_support, context=pairs)

    @staticmethod
    def score(sums: np.ndarray, params: np.ndarray) -> float:
        as_ratio, first, second = params[own_params(params)], 0.0, 0.0
        for each in range(class_count(params)):
            multiplier = supported_multiplier(sums, params, each)
            multiplier = multiplier if multiplier > 0 else 0.0
            first, second = max(first, multiplier), max(second, min(first, multiplier))
        if second < 1 - ROUNDING:
            return 0.0
        if as_ratio:
            return second
        product = second * second * first
        return math.log10(product) if product > 1 + ROUNDING else 0.0

    def _formula(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        scores = second if self.form == "ratio" else np.log10(np.fmax(second * second * first, 1))
        return np.where(second >= 1 - ROUNDING, scores, 0)

    def _pair_scores(self, region: Region) -> np.ndarray:
        each = region.tally.context.counts.multipliers(region.sums, self.min_support)
        return self._formula(np.maximum.outer(each, each), np.minimum.outer(each, each))

    def curve(self, points: pd.DataFrame) -> Chart:
        scores = self._formula(_MULTIPLIERS, _MULTIPLIERS)
        return charts.line(_MULTIPLIERS, scores, "λ of both classes", self._reference)


class ColocationWith(PairMeasure):
    """0 if λ(cls) < gamma, else log10(λ(cls) * the largest λ among the `others`)."""

    key = "colocation_with"
    question = "Where is one chosen thing common, and what goes with it there?"
    formula = wording.stacked(
        r"i(r)=\log_{10}\bigl(\lambda(r,C_0)\,\max_{C}\lambda(r,C)\bigr)", r"\lambda(r,C_0)\ge\gamma"
    )
    source = FRAMEWORK

    cls: Any = parameter("class", "Class", "The thing that must be common.")
    others: Sequence[Any] = parameter("classes", "Companions", "The things that may go with it.")
    gamma: float = multiplier_threshold("How many times as common as overall the chosen class must be.", "γ")
    min_support: int | None = least_support()

    @classmethod
    def suggest(cls, points: pd.DataFrame) -> Self:
        first, *others = suggested_classes(points, at_least=2)
        return cls(first, others)

    def tally(self, points: pd.DataFrame, baseline: Baseline | None = None) -> Tally:
        classes = list(dict.fromkeys([self.cls, *self.others]))
        counts = ClassCounts.of(points, classes, needed=[self.cls], at_least=2, baseline=baseline)
        report_complements(counts)
        counts.report_out_of_reach(self.gamma, "γ (gamma)", [0])
        allowed = unordered(counts)
        allowed[1:] = False
        return counts.tally(self.gamma, support=self.min_support, context=Pairs.of(points, counts, allowed))

    @staticmethod
    def score(sums: np.ndarray, params: np.ndarray) -> float:
        chosen, best = supported_multiplier(sums, params, 0), 0.0
        gamma = params[own_params(params)]
        if not chosen >= gamma - ROUNDING:
            return 0.0
        for each in range(1, class_count(params)):
            multiplier = supported_multiplier(sums, params, each)
            if multiplier > best:
                best = multiplier
        return math.log10(chosen * best) if chosen * best > 1 + ROUNDING else 0.0

    def _formula(self, chosen: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.where(chosen >= self.gamma - ROUNDING, np.log10(np.fmax(chosen * other, 1)), 0)

    def _pair_scores(self, region: Region) -> np.ndarray:
        each = region.tally.context.counts.multipliers(region.sums, self.min_support)
        return self._formula(each[:, None], each)

    @property
    def _reference(self) -> tuple[str, float]:
        return "γ", self.gamma

    def curve(self, points: pd.DataFrame) -> Chart:
        multipliers = _MULTIPLIERS * max(1, self.gamma / 3)
        scores = self._formula(multipliers, multipliers)
        return charts.line(multipliers, scores, "λ of the class and its companion", self._reference)
