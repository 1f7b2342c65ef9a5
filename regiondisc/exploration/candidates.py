"""The searches that Explore tries on a table, and the bounds that keep them few."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from .. import columns
from ..errors import InputError, listing, notify
from ..measures import Colocation, Correlation, HighVariance, Hotspot, LowVariance, Measure
from ..measures.classes import Class, categories, high, low
from ..study import Study

MOST_COLUMNS = 80
MOST_PAIRS = 200
MOST_PAIR_POINTS = 1_000_000  # pairs times points
MOST_CATEGORIES = 8
FEWEST_POINTS = 10
FEWEST_VALUES = 8  # distinct ones, for a variance or a correlation
SCORES = "normal_scores"
_COMMON = 0.05  # the share from which a category can enter a co-location
_PLACE_NAME, _PLACE_NAME_OF_MANY = 0.75, 0.55  # kappa of neighbours' agreement; small areas have more border
_LOCAL_MARGIN = 0.3  # on Fisher's scale
_KINDS: tuple[columns.Kind, ...] = ("number", "boolean", "category")


def chosen_columns(study: Study, given: Sequence[str] | None) -> list[str]:
    """The `given` columns, checked, or else the usable ones. Those left out are reported."""
    points = study.points
    if given is None:
        names = _usable(study)
    else:
        names = list(dict.fromkeys([given] if isinstance(given, str) else given))
        if other := [name for name in names if columns.kind(columns.column(points, name)) not in _KINDS]:
            raise InputError(
                f"{listing(other)} must hold numbers, yes/no values or categories. Leave it out."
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


def _usable(study: Study) -> list[str]:
    points = study.points
    usable = columns.usable_columns(points, *_KINDS)
    if unusable := [name for name in columns.data_columns(points) if name not in usable]:
        notify(
            "Left out as ids, coordinates, dates, free text, constants, or mostly blank or under the "
            f"detection limit: {listing(unusable)}."
        )
    if places := [name for name in usable if _names_places(study, name)]:
        notify(
            f"Left out because their categories are already areas on the map: {listing(places)}. "
            "To search them all the same, choose the columns yourself."
        )
    return [name for name in usable if name not in places]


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


def candidates(points: pd.DataFrame, names: Sequence[str]) -> dict[str, list[Measure]]:
    """The measures to try, by family. The choice is blind to location, so shuffles need not repeat it."""
    numeric = [n for n in names if columns.kind(points[n]) == "number" and points[n].nunique() > 2]
    highs, lows = (_frequent(points, [end(name) for name in numeric]) for end in (high, low))
    others = _frequent(points, [c for name in names if name not in numeric for c in _kinds(points, name)])
    common = [each for each in others if each.test == "true" or each.apply(points).prior >= _COMMON]
    graded = pd.DataFrame({name: columns.levelled(points, name).values for name in numeric})
    graded = graded.loc[:, graded.nunique() >= FEWEST_VALUES]
    untied = [name for name in graded if graded[name].value_counts(normalize=True).iloc[0] < 0.15]
    families: dict[str, list[Measure]] = {
        "hot and cold spots": [*map(Hotspot, highs), *(Hotspot(each, r_cold=0) for each in lows)],
        "categories": [*map(Hotspot, others)],
        "co-location": _colocations(highs, lows, common),
        "variance": [
            *(HighVariance(name, transform=SCORES) for name in graded),
            *(LowVariance(name, transform=SCORES) for name in untied),
        ],
        "correlation": list(_correlations(graded)),
    }
    return {family: measures for family, measures in families.items() if measures}


def _kinds(points: pd.DataFrame, name: str) -> list[Class]:
    if columns.kind(points[name]) == "boolean":
        return [Class(name)]
    classes = categories(points, name)
    if len(classes) > MOST_CATEGORIES:
        notify(
            f"Of the {len(classes):,} categories of {name!r}, the {MOST_CATEGORIES} commonest are searched."
        )
    return classes[1:] if len(classes) == 2 else classes[:MOST_CATEGORIES]


def _frequent(points: pd.DataFrame, classes: list[Class]) -> list[Class]:
    """The classes that enough points hold, and enough lack."""
    members = [each.apply(points) for each in classes]
    return [each.cls for each in members if min(each.count, each.known - each.count) >= FEWEST_POINTS]


def _colocations(highs: list[Class], lows: list[Class], others: list[Class]) -> list[Measure]:
    """Triples of high values or of categories, and any pair. Mixed triples would be mostly noise.

    Numbers also get a search of their own, since chance gives rarer classes far larger multipliers.
    """
    lists = (highs, 3), (highs + lows, 2), (others, 3), (highs + lows + others, 2)
    possible = [(classes, size) for classes, size in lists if len({each.column for each in classes}) >= size]
    return list(dict.fromkeys(Colocation(classes, max_size=size) for classes, size in possible))


def _correlations(graded: pd.DataFrame) -> Iterator[Measure]:
    """A local correlation leaves a trace in the overall one, so the strongest pairs are the ones kept."""
    overall = graded.rank().corr(min_periods=3 * FEWEST_POINTS).to_numpy()
    pairs = [
        pair for pair in zip(*np.triu_indices(len(overall), 1), strict=True) if abs(overall[pair]) < 0.98
    ]
    most = min(MOST_PAIRS, MOST_PAIR_POINTS // max(1, len(graded)))
    if len(pairs) > most:
        notify(
            f"Of {len(pairs):,} pairs of columns, the {most} that correlate most overall are searched for "
            "local correlation. To search the others, choose fewer columns."
        )
    for first, second in sorted(sorted(pairs, key=lambda pair: -abs(overall[pair]))[:most]):
        x, y, rho = graded.columns[first], graded.columns[second], overall[first, second]
        if abs(rho) < 0.15:
            yield Correlation(x, y, transform=SCORES)
            continue
        # What holds everywhere is no finding: a region must go beyond it, or the other way.
        usual, opposite = ("positive", "negative") if rho > 0 else ("negative", "positive")
        beyond = min(0.99, round(float(np.tanh(np.arctanh(abs(rho)) + _LOCAL_MARGIN)), 2))
        yield Correlation(x, y, th=beyond, sign=usual, transform=SCORES)
        yield Correlation(x, y, sign=opposite, transform=SCORES)
