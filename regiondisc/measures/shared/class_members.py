"""Applying a measure's classes to a table: which are kept, what is reported, and what is expected of them."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ... import columns
from ...core.bookkeeping import names_circumstance
from ...errors import InputError, listing, notify
from ..baseline import Baseline
from ..classes import Class, Membership, categories, high
from .numeric import fitting_transform, transformed


def varying_members(
    points: pd.DataFrame,
    classes: Sequence[Class],
    needed: Sequence[Class],
    at_least: int,
    named: Sequence[Class],
) -> list[Membership]:
    """Apply the classes. One that holds nowhere or everywhere is left out, unless it is `needed`.

    So are the quantile classes of mostly censored columns, if not `named` and enough others remain.
    """
    members, problems = [], []
    for member in (each.apply(points) for each in classes):
        if 0 < member.prior < 1:
            members.append(member)
            continue
        where = f"holds {'every' if member.count else 'no'}where" if member.known else "has no known values"
        problems.append(f"The class {member.cls.name!r} {where}, so no region can stand out for it.")
        if member.cls in needed:
            raise InputError(f"{problems[-1]} Choose another cut, or a column that varies.")
    if len(members) < at_least:
        rule = f"This measure needs at least {at_least} classes that vary, and has {len(members)}."
        raise InputError(" ".join([*problems, rule, "Add classes, or choose other cuts."]))
    for problem in problems:
        notify(f"{problem} It is left out.")
    censored = [each for each in members if _is_blind(points, each.cls)]
    blind = [each for each in censored if each.cls not in (*needed, *named)]
    if blind and len(members) - len(blind) >= at_least:
        members = [each for each in members if each not in blind]
        notify(
            "Left out, as most of their values lie under a detection limit: "
            f"{listing(each.cls for each in blind)}. To use one anyway, give it a cut of your own, "
            "such as above its limit."
        )
    for member in members:
        _report_censoring(points, member, member in censored)
    return members


def adjusted(points: pd.DataFrame, member: Membership, baseline: Baseline) -> Membership:
    """The class with each point's expected share. A quantile is first taken anew, on the residuals."""
    cls, residuals = member.cls, None
    if cls.test in ("high", "low") and columns.kind(points[cls.column]) == "number":
        values = columns.levelled(points, cls.column).values
        residuals = baseline.residuals(transformed(values, fitting_transform(points, cls.column).transform))
        holds = cls.apply(pd.DataFrame({cls.column: residuals.standardised})).holds
        member = Membership(cls, holds, f"{cls.words}, against what is expected there")
    return dataclasses.replace(member, expected=baseline.shares(member.values, residuals))


def suggested_classes(points: pd.DataFrame, at_least: int, most: int = 10) -> list[Class]:
    """Classes to start from: yes/no columns, then high values, then the categories of a column."""
    classes = [Class(name) for name in columns.usable_columns(points, "boolean")[:most]]
    numbers = sorted(columns.usable_columns(points, "number"), key=names_circumstance)
    classes += [high(name) for name in numbers[: most - len(classes)]]
    if len(classes) < at_least:
        for name in columns.usable_columns(points, "category")[:at_least]:
            classes += categories(points, name)
    if len(classes) < at_least:
        raise InputError(
            f"This measure needs {at_least} or more columns that vary, and the data has {len(classes)} "
            "apart from ids and coordinates. Load a layer with more columns, or attach some to this one."
        )
    return classes[:most]


def _is_blind(points: pd.DataFrame, cls: Class) -> bool:
    """Whether the class is a quantile of a column in which most values cannot be told apart."""
    return cls.test in ("high", "low") and columns.mostly_censored(points, cls.column)


def _report_censoring(points: pd.DataFrame, member: Membership, is_blind: bool) -> None:
    name = member.cls.column
    if columns.qualifier_name(name) not in points.columns:
        return
    undecided = f"values of {name!r} are detection limits that leave {member.cls.name!r} undecided."
    if member.undecided.any():
        notify(
            f"{member.undecided.sum():,} {undecided} Each counts as a fraction of a case "
            f"({np.mean(member.values[member.undecided]):.2f} on average): the class's share among the other "
            "values within that limit. A region can hide among them."
        )
    if unknown := int(points[name].notna().sum()) - member.known:
        notify(f"{unknown:,} {undecided} They count as missing for that class.")
    if is_blind:
        notify(
            f"Most values of {name!r} lie under its highest detection limit, "
            f"so {member.cls.name!r} means {member.rule}."
        )
