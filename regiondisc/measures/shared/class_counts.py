"""What all measures on classes share: counting them, their multipliers, and their table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ... import columns
from ...core.charts import Chart
from ...core.compiled import inlined
from ...errors import InputError, listing, notify
from ..base import Region, Tally
from ..classes import Class, Membership, categories, high
from .gaps import known_counts


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """Classes applied to a table. Class c's count in a region is ``sums[1 + c]``.

    A *layout* starts a measure's params: the number of classes, the least support, then for each class
    its prior and where in the sums its count of known values is. `multiplier` reads it.
    """

    members: tuple[Membership, ...]

    @classmethod
    def of(
        cls,
        points: pd.DataFrame,
        classes: Sequence[Class],
        needed: Sequence[Class] = (),
        at_least: int = 1,
        named: Sequence[Class] = (),
    ) -> "ClassCounts":
        """Apply the classes. One that holds nowhere or everywhere is left out, unless it is `needed`.

        So are the quantile classes of mostly censored columns, if not `named` and enough others remain.
        """
        members, problems = [], []
        for member in (each.apply(points) for each in classes):
            if 0 < member.count < member.known:
                members.append(member)
                continue
            where = (
                f"holds {'every' if member.count else 'no'}where" if member.known else "has no known values"
            )
            problems.append(f"The class {member.cls.name!r} {where}, so no region can stand out for it.")
            if member.cls in needed:
                raise InputError(f"{problems[-1]} Choose another cut, or a column that varies.")
        if len(members) < at_least:
            rule = f"This measure needs at least {at_least} classes that vary, and has {len(members)}."
            raise InputError(" ".join([*problems, rule, "Add classes, or choose other cuts."]))
        for problem in problems:
            notify(f"{problem} It is left out.")
        blind = [
            each for each in members if each.cls not in (*needed, *named) and _is_blind(points, each.cls)
        ]
        if blind and len(members) - len(blind) >= at_least:
            members = [each for each in members if each not in blind]
            notify(
                "Left out, as most of their values lie under a detection limit: "
                f"{listing(each.cls for each in blind)}. To use one anyway, give it a cut of your own, "
                "such as above its limit."
            )
        for member in members:
            _report_censoring(points, member)
        return cls(tuple(members))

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
    def _known(self) -> tuple[np.ndarray, list[np.ndarray]]:
        """Where each class's known count is in the sums, and the extra statistics that this takes."""
        return known_counts([member.holds for member in self.members], 1 + len(self.members))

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
        layout = [len(self.members), support or 0, *np.column_stack([self.priors, self._known[0]]).ravel()]
        statistics = [member.holds for member in self.members] + self._known[1]
        sides = [[*layout, *side] for side in sides]
        return Tally(statistics, [*layout, *own], sides, max(least, support or 0), context or self)

    def report_out_of_reach(self, threshold: float, name: str, among: Iterable[int]) -> None:
        """Say which classes are so common that no area could hold them `threshold` times as often."""
        if common := [self.names[each] for each in among if threshold * self.priors[each] >= 1]:
            notify(
                f"{listing(common)} cannot be over {threshold:g} times as common as overall. Lower {name}."
            )

    def counts(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A region's true and known counts for each class."""
        return sums[1 : 1 + len(self.members)], sums[self._known[0]]

    def multipliers(self, sums: np.ndarray, support: int | None = None, rare: bool = False) -> np.ndarray:
        """A region's λ for each class; NaN where it has no known values, or lacks the `support`.

        A class that is to count as `rare` rests on the points that should have held it.
        """
        true, known = self.counts(sums)
        resting = known * self.priors if rare else true
        usable = (resting >= support) & (2 * known >= sums[0]) if support else known > 0
        return true / (np.where(usable, known, np.nan) * self.priors)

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
            "share": multipliers * self.priors,
            "prior": self.priors,
            "lambda": multipliers,
        }
        spreads = [_spread(region, each.column, outside) for each in self.classes]
        return pd.DataFrame(table | own).join(pd.DataFrame(spreads).dropna(axis=1, how="all"))

    def bars(self, region: Region, chosen: Sequence[int], reference: tuple[str, float]) -> Chart:
        """λ for each class, against a threshold."""
        series = ["in the pattern" if each in chosen else "other" for each in range(len(self.members))]
        data = pd.DataFrame({"x": self.names, "y": self.multipliers(region.sums), "series": series})
        return Chart(
            "bars",
            data.sort_values(["series", "y"], ascending=[True, False]),
            "",
            "λ, times as common as overall",
            reference,
        )

    def profile(self, region: Region) -> pd.Series:
        """λ by class."""
        return pd.Series(self.multipliers(region.sums), self.names, name="λ")


@inlined
def own_params(params: np.ndarray) -> int:
    """Where a measure's own params start, after the layout."""
    return 2 + 2 * int(params[0])


@inlined
def _known(sums: np.ndarray, params: np.ndarray, each: int) -> float:
    # Unsigned indices spare the check for negative ones, here and below.
    return sums[np.uint32(params[np.uintp(3 + 2 * each)])]


@inlined
def multiplier(sums: np.ndarray, params: np.ndarray, each: int) -> float:
    """λ of one class. NaN if it has no known values here or, under a support rule, under half of them."""
    known = _known(sums, params, each)
    ratio = sums[np.uintp(1 + each)] / (known * params[np.uintp(2 + 2 * each)])
    return ratio if (known > 0) & ((params[1] == 0) | (2 * known >= sums[0])) else np.nan


@inlined
def supported_multiplier(sums: np.ndarray, params: np.ndarray, each: int) -> float:
    """λ of a class that is to count as raised: NaN also if too few points hold it."""
    ratio = multiplier(sums, params, each)
    return ratio if sums[np.uintp(1 + each)] >= params[1] else np.nan


@inlined
def missed_multiplier(sums: np.ndarray, params: np.ndarray, each: int) -> float:
    """λ of a class that is to count as rare: NaN also if chance would give it too few points."""
    expected = _known(sums, params, each) * params[2 + 2 * each]
    return multiplier(sums, params, each) if expected >= params[1] else np.nan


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


def suggested_classes(points: pd.DataFrame, at_least: int, most: int = 10) -> list[Class]:
    """Classes to start from: yes/no columns, then high values, then the categories of a column."""
    classes = [Class(name) for name in columns.usable_columns(points, "boolean")[:most]]
    classes += [high(name) for name in columns.usable_columns(points, "number")[: most - len(classes)]]
    if len(classes) < at_least:
        for name in columns.usable_columns(points, "category")[:at_least]:
            classes += categories(points, name)
    if len(classes) < at_least:
        raise InputError(
            f"This measure needs {at_least} or more columns that vary, and the data has {len(classes)} "
            "apart from ids and coordinates. Load a layer with more columns, or attach some to this one."
        )
    return classes[:most]


def _spread(region: Region, name: str, outside: np.ndarray) -> dict[str, float]:
    if columns.kind(region.points[name]) != "number":
        return {}
    return medians_and_maxima(columns.numbers(region.points, name), region.rows, outside)


def _is_blind(points: pd.DataFrame, cls: Class) -> bool:
    """Whether the class is a quantile of a column in which most values cannot be told apart."""
    return cls.test in ("high", "low") and columns.mostly_censored(points, cls.column)


def _report_censoring(points: pd.DataFrame, member: Membership) -> None:
    name = member.cls.column
    if columns.qualifier_name(name) not in points.columns:
        return
    if unknown := int(points[name].notna().sum()) - member.known:
        notify(
            f"{unknown:,} values of {name!r} are detection limits that leave {member.cls.name!r} undecided. "
            "They count as missing for that class."
        )
    if _is_blind(points, member.cls):
        notify(
            f"Most values of {name!r} lie under its highest detection limit, "
            f"so {member.cls.name!r} means {member.rule}."
        )
