"""Co-location: several classes that are all more common in one area than overall."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from ..charts import Chart
from ..errors import InputError, listing, notify
from ..parameters import parameter
from . import wording
from .base import Measure, Region, Tally
from .class_counts import SEARCH_SUPPORT, ClassCounts, own_params, suggested_classes
from .classes import Class
from .pattern_sets import AllowedSets, best_product

LISTED_SETS = 50
STRONGLY_RAISED = 2.0


class Colocation(Measure):
    """Rewards the best set B of classes whose multipliers λ all exceed th.

    z(C) = (λ(C) - th) ** eta, and i = the largest product of z over an allowed set of 2 to `max_size`
    classes. No set holds two cuts of one numeric column. The classes need only be common in the same
    area, not in the same samples, so tables also count the points that hold the whole pattern.
    """

    key = "colocation"
    question = "Where are several things high together?"
    formula = r"i(r)=\max_{B}\prod_{C\in B}\bigl(\lambda(r,C)-th\bigr)^{\eta}"
    source = "The region discovery framework of Eick and colleagues; the place of η is our reading of it."

    classes: Sequence[Any] = parameter("classes", "Classes", "The things that may occur together.")
    th: float = parameter(
        "number",
        "Threshold",
        "How many times as common as overall a class must be to count. Raise it for smaller, stronger regions.",
        default=1.0,
        symbol="th",
        low=1,
        slider=(1, 3.5, 0.05),
    )
    eta: float = parameter(
        "number",
        "Weight of strength",
        "How much being far over the threshold matters. Raise it to favour intense regions over large ones.",
        default=1.0,
        symbol="η",
        low=0,
        high=20,
        slider=(0.5, 3, 0.1),
    )
    max_size: int = parameter(
        "integer",
        "Largest pattern",
        "The most classes in one pattern.",
        default=3,
        low=2,
        slider=(2, 6, 1),
        advanced=True,
    )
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
    min_support: int | None = parameter(
        "integer",
        "Least support",
        "A class enters a pattern only if this many of the region's points hold it, and half have a known value. "
        f"Unless set, it is {SEARCH_SUPPORT} in a search, and given regions are scored without this rule.",
        default=None,
        low=0,
        slider=(0, 30, 1),
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.must_include) > self.max_size and self.patterns is None:
            raise InputError(
                f"The seed pattern has {len(self.must_include)} classes, but max_size is {self.max_size}. "
                "Raise max_size, or shorten the seed pattern."
            )
        for listed in self.patterns or ():
            if len(listed) < 2:
                raise InputError(
                    f"The pattern [{listing(listed)}] has under 2 classes. Add one, or remove it."
                )

    @classmethod
    def suggest(cls, points: pd.DataFrame) -> Self:
        return cls(suggested_classes(points, at_least=2))

    def for_search(self) -> Self:
        return self.replace(min_support=SEARCH_SUPPORT) if self.min_support is None else self

    def column_names(self) -> list[str]:
        return list(dict.fromkeys(each.column for each in self._all_classes()))

    def _all_classes(self) -> list[Class]:
        return list(dict.fromkeys(itertools.chain(self.classes, self.must_include, *self.patterns or ())))

    def tally(self, points: pd.DataFrame) -> Tally:
        counts = ClassCounts.of(points, self._all_classes(), needed=self.must_include, at_least=2)
        rules = AllowedSets.of(counts, points, self.max_size, self.must_include, self.patterns)
        _report_impossible(counts, self.th)
        tally = counts.tally(self.th, self.eta, *rules.params(), support=self.min_support)
        return dataclasses.replace(tally, context=rules)

    @staticmethod
    def score(sums: np.ndarray, params: np.ndarray) -> float:
        own = own_params(params)
        product, eta = best_product(sums, params, params[own], own + 2), params[own + 1]
        return product if eta == 1 or product == 0 else product**eta

    def curve(self, points: pd.DataFrame) -> Chart:
        multipliers = np.linspace(0, max(4, self.th + 1), 161)
        data = pd.DataFrame(
            {"x": multipliers, "y": self._z(np.maximum(multipliers - self.th, 0)), "series": "z"}
        )
        return Chart("line", data, "λ, times as common as overall", "z, a class's score", ("th", self.th))

    def _z(self, excess: Any) -> Any:
        return np.where(excess > 0, np.abs(excess) ** self.eta, 0.0)

    def _excess(self, region: Region) -> np.ndarray:
        """λ - th for each class that may enter the region's pattern, and 0 for the others."""
        counts = region.tally.context.counts
        return np.fmax(counts.multipliers(region.sums, self.min_support) - self.th, 0)

    def _best(self, region: Region) -> tuple[int, ...]:
        ranked = region.tally.context.ranked(self._excess(region), 1)
        return ranked[0][1] if ranked else ()

    def pattern(self, region: Region) -> str:
        return ", ".join(region.tally.context.counts.names[each] for each in self._best(region))

    def summary(self, region: Region) -> dict[str, Any]:
        held, expected = region.tally.context.counts.together(region, self._best(region))
        return {"n_pattern": held, "expected_pattern": expected}

    def sentence(self, region: Region) -> str:
        counts, best = region.tally.context.counts, self._best(region)
        if not best:
            return f"No allowed set of classes is over {self.th:g} times as common among these {len(region.rows):,} samples as overall."
        multipliers = counts.multipliers(region.sums)
        best = tuple(sorted(best, key=lambda each: -multipliers[each]))
        times = wording.joined([wording.times(multipliers[each]) for each in best])
        sentence = (
            f"{wording.subject([counts.classes[each] for each in best])} are {times} times as common among these "
            f"{len(region.rows):,} samples as overall; {wording.held_together(*counts.together(region, best), len(best))}."
        )
        others = [
            each for each in np.argsort(-multipliers) if each not in best and self._strong(region)[each]
        ]
        if others:
            named = [
                f"{counts.classes[each].words} ({wording.times(multipliers[each])} times)"
                for each in others[:5]
            ]
            sentence += f" Also strongly raised: {wording.joined(named)}."
        return sentence

    def _strong(self, region: Region) -> np.ndarray:
        return self._excess(region) > max(0, STRONGLY_RAISED - self.th)

    def table(self, region: Region) -> pd.DataFrame:
        counts, best = region.tally.context.counts, self._best(region)
        in_pattern = np.isin(np.arange(len(counts.members)), best)
        role = np.where(in_pattern, "in the pattern", np.where(self._strong(region), "also raised", ""))
        table = counts.table(region, z=self._z(self._excess(region)), role=role)
        return table.iloc[np.lexsort([-table["lambda"].fillna(0), ~in_pattern])].reset_index(drop=True)

    def ranked_patterns(self, region: Region) -> pd.DataFrame:
        rules = region.tally.context
        rows = [
            (
                ", ".join(rules.counts.names[each] for each in chosen),
                product**self.eta,
                *rules.counts.together(region, chosen),
            )
            for product, chosen in rules.ranked(self._excess(region), LISTED_SETS)
        ]
        return pd.DataFrame(rows, columns=["pattern", "kappa", "n_pattern", "expected_pattern"])

    def chart(self, region: Region) -> Chart:
        return region.tally.context.counts.bars(region, self._best(region), ("th", self.th))

    def profile(self, region: Region) -> pd.Series:
        return region.tally.context.counts.profile(region)


def _report_impossible(counts: ClassCounts, th: float) -> None:
    for first, second in itertools.combinations(counts.members, 2):
        apart = first.cls.column != second.cls.column or len(counts.members) == 2
        if apart and first.count + second.count == first.known and not np.any(first.holds == second.holds):
            notify(
                f"{first.cls.name!r} and {second.cls.name!r} are complementary: where one is more common the other "
                "is less, so they can never both be raised. To ask where they lie near each other, use CrossK."
            )
    if out_of_reach := [
        name for name, prior in zip(counts.names, counts.priors, strict=True) if th * prior >= 1
    ]:
        notify(
            f"{listing(out_of_reach)} cannot be over {th:g} times as common as overall anywhere. Lower th."
        )
