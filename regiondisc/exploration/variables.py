"""Which of a table's columns Explore searches."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .. import columns
from ..errors import InputError, listing, notify
from ..study import Study
from .restatements import restatements

MOST_COLUMNS = 80
MOST_CATEGORIES = 8
_PLACE_NAME, _PLACE_NAME_OF_MANY = 0.75, 0.55  # kappa of neighbours' agreement; small areas have more border
_KINDS: tuple[columns.Kind, ...] = ("number", "boolean", "category")


def chosen_columns(study: Study, given: Sequence[str] | None, covariates: Sequence[str] = ()) -> list[str]:
    """The `given` columns, checked, or else the usable ones but the `covariates`. Others are reported."""
    points = study.points
    if given is None:
        names = _usable(study, covariates)
    else:
        names = list(dict.fromkeys([given] if isinstance(given, str) else given))
        if other := [name for name in names if columns.kind(columns.column(points, name)) not in _KINDS]:
            raise InputError(
                f"{listing(other)} must hold numbers, yes/no values or categories. Leave it out."
            )
        if both := [name for name in names if name in covariates]:
            raise InputError(
                f"{listing(both)} is both searched and allowed for. Remove it from one of the two."
            )
    if not names:
        raise InputError(
            "There is no column to explore, apart from ids, coordinates, dates and constants. "
            "Name some columns, or load a layer that has measurements."
        )
    fullest = sorted(names, key=lambda name: -points[name].count())
    if surplus := fullest[MOST_COLUMNS:]:
        notify(
            f"Explore takes the {MOST_COLUMNS} fullest columns, which leaves out {listing(surplus)}. "
            "To search those, choose the columns yourself."
        )
    return [name for name in names if name not in surplus]


def _usable(study: Study, covariates: Sequence[str]) -> list[str]:
    points = study.points
    usable = [name for name in columns.usable_columns(points, *_KINDS) if name not in covariates]
    if unusable := [name for name in columns.data_columns(points) if name not in (*usable, *covariates)]:
        notify(
            "Left out as ids, flags, coordinates, dates, free text, constants, or mostly blank or under the "
            f"detection limit: {listing(unusable)}."
        )
    if places := [name for name in usable if _names_places(study, name)]:
        notify(
            f"Left out because their categories are already areas on the map: {listing(places)}. "
            "To search them all the same, choose the columns yourself."
        )
    usable = [name for name in usable if name not in places]
    if restated := restatements(points, usable, covariates):
        pairs = "; ".join(f"{name!r} restates {kept!r}" for name, kept in restated.items())
        notify(f"Left out because another column says the same: {pairs}.")
    return [name for name in usable if name not in restated]


def _names_places(study: Study, name: str) -> bool:
    """Whether neighbours nearly always share the category, as with provinces or map sheets."""
    if columns.kind(study.points[name]) != "category":
        return False
    space = study.geometry().space
    codes = np.full(space.size + 1, -1)
    codes[space.location] = pd.factorize(study.points[name])[0]
    first, second = (codes[end] for end in space.graph.edges())
    known = (first >= 0) & (second >= 0)
    if not known.any():
        return False
    by_chance = ((np.bincount(first[known]) / known.sum()) ** 2).sum()
    kappa = _PLACE_NAME if codes.max() < MOST_CATEGORIES else _PLACE_NAME_OF_MANY
    return np.mean(first[known] == second[known]) > by_chance + kappa * (1 - by_chance)
