"""The searches that Explore tries on a table, and the bounds that keep them few."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import columns
from ..errors import notify
from ..inference.fields import flattened
from ..measures import Colocation, Correlation, HighVariance, Hotspot, LowVariance, Measure
from ..measures.classes import Class, categories, high, low
from ..settings import Settings
from ..study import Study
from . import evidence
from .variables import MOST_CATEGORIES

MOST_PAIRS = 200
MOST_PAIR_POINTS = 1_000_000  # pairs times points
FEWEST_POINTS = 10
FEWEST_VALUES = 8  # distinct ones, for a variance or a correlation
TOP_SHARES = (0.025, 0.05)  # the first that makes `_TOP_POINTS` points, or else the last
_TOP_POINTS = 40
_TOP_TH = 4.0  # how many times as common as overall the top values must be, to keep their regions tight
_LOCAL_SQUARES, _SITES_PER_SQUARE, _FEWEST_FOR_LOCAL = 40, 20, 200
_SCORES = "normal_scores"
_COMMON = 0.05  # the share from which a category can enter a co-location
_LOCAL_MARGIN = 0.3  # on Fisher's scale


class Candidate(NamedTuple):
    """One search.

    family
        The searches of a family share one part of the false alarms.
    weigh
        Says what one of its regions is about, and how clearly that differs from the rest of the map.
    draws
        If given, adjoining searches with the same value have the same statistics, and share their null draws.
    """

    family: str
    settings: Settings
    weigh: evidence.Weigh
    draws: Hashable = None


def candidates(study: Study, names: Sequence[str], options: Mapping[str, Any]) -> list[Candidate]:
    """The searches to try, by family, with the `options` of `Settings` that they share.

    The choice does not depend on where the values lie, so the null draws need not repeat it.
    """
    points = study.points
    numeric = [n for n in names if columns.kind(points[n]) == "number" and points[n].nunique() > 2]
    highs, lows = (_frequent(points, [end(name) for name in numeric]) for end in (high, low))
    tops = _top_classes(points, numeric)
    others = _frequent(points, [c for name in names if name not in numeric for c in _kinds(points, name)])
    common = [each for each in others if each.test == "true" or each.apply(points).prior >= _COMMON]
    graded = pd.DataFrame({name: columns.levelled(points, name).values for name in numeric})
    graded = graded.loc[:, graded.nunique() >= FEWEST_VALUES]
    untied = [name for name in graded if graded[name].value_counts(normalize=True).iloc[0] < 0.15]
    anomalies: list[Measure] = [Hotspot(each, gamma2=_TOP_TH, r_cold=0) for each in tops]
    families: list[tuple[str, evidence.Weigh, list[Measure]]] = [
        ("hot spots", evidence.of_spot, _spots(points, highs + lows)),
        ("categories", evidence.of_spot, _spots(points, others)),
        ("anomalies", evidence.of_spot, anomalies),
        ("co-location", evidence.of_pattern, _colocations(highs, lows, common, tops)),
    ]
    plan = [
        Candidate(family, Settings(measure, **options), weigh)
        for family, weigh, measures in families
        for measure in measures
    ]
    for name in graded:
        spreads = [(HighVariance, evidence.of_spread), (LowVariance, evidence.of_uniformity)]
        plan += [
            Candidate("variance", Settings(kind(name, transform=_SCORES), **options), weigh, name)
            for kind, weigh in spreads[: 1 + (name in untied)]
        ]
    if not options.get("background") and (width := _local_width(study)):
        local = {**options, "background": width}
        plan += [
            Candidate("local anomalies", Settings(each, **local), evidence.of_spot) for each in anomalies
        ]
    return plan + [
        Candidate("correlation", Settings(each, **options), evidence.of_correlation, (each.x, each.y))
        for each in _correlations(graded)
    ]


def _local_width(study: Study) -> float | None:
    """The side of the squares of which about `_LOCAL_SQUARES` cover the sites; None for too few sites."""
    sites = np.unique(study.xy, axis=0)
    if len(sites) < _FEWEST_FOR_LOCAL:
        return None
    flat = flattened(study.frame.cartesian(sites))
    width, wanted = np.ptp(flat, axis=0).max(), min(_LOCAL_SQUARES, len(sites) / _SITES_PER_SQUARE)
    while len(np.unique(np.round(flat / width), axis=0)) < wanted:
        width /= 1.1
    return float(f"{width:.2g}")


def _spots(points: pd.DataFrame, classes: list[Class]) -> list[Measure]:
    """A class's cold spots are searched only if no other class of its column shows them as hot spots."""
    rare = [each for each in classes if each.apply(points).prior < 0.5]
    return [
        Hotspot(each, r_cold=0 if any(c != each and c.column == each.column for c in rare) else 1)
        for each in classes
    ]


def _top_classes(points: pd.DataFrame, names: list[str]) -> list[Class]:
    """The top few per cent of each number, unless ties make that a far larger share."""
    tops = []
    for name in names:
        share = next((s for s in TOP_SHARES if s * points[name].count() >= _TOP_POINTS), TOP_SHARES[-1])
        top = high(name, 1 - share)
        tops += [top] if top.apply(points).prior <= 2 * share else []
    return _frequent(points, tops)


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


def _colocations(
    highs: list[Class], lows: list[Class], others: list[Class], tops: list[Class]
) -> list[Measure]:
    """Triples of high values or of categories, and any pair. Mixed triples would be mostly noise.

    Numbers also get a search of their own, since chance gives rarer classes far larger multipliers.
    """
    lists = (highs, 3), (highs + lows, 2), (others, 3), (highs + lows + others, 2)
    possible = [(classes, size) for classes, size in lists if len({each.column for each in classes}) >= size]
    broad = dict.fromkeys(Colocation(classes, max_size=size) for classes, size in possible)
    return [*broad, Colocation(tops, th=_TOP_TH)] if len(tops) > 1 else [*broad]


def _correlations(graded: pd.DataFrame) -> Iterator[Correlation]:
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
            yield Correlation(x, y, transform=_SCORES)
            continue
        # What holds everywhere is no finding: a region must go beyond it, or the other way.
        usual, opposite = ("positive", "negative") if rho > 0 else ("negative", "positive")
        beyond = min(0.99, round(float(np.tanh(np.arctanh(abs(rho)) + _LOCAL_MARGIN)), 2))
        yield Correlation(x, y, th=beyond, sign=usual, transform=_SCORES)
        yield Correlation(x, y, sign=opposite, transform=_SCORES)
