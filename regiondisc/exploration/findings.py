"""Regions of many searches as one ranked table, with those that say the same thing folded together."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ..measures import Colocation, Correlation, Hotspot, LowVariance
from ..measures.classes import Class
from ..measures.shared.numeric import Variable
from ..result import Result
from ..settings import Settings
from . import likelihood_ratio
from .candidates import SCORES

MOST_REGIONS = 10  # of one search
SAME_PLACE = 0.5  # the share of the smaller region that lies in the larger
_LEAST_EVIDENCE, _AMPLE_EVIDENCE = 6.0, 25.0  # of one member of a pattern
_SHIFTED = 0.6  # the mean normal score from which a uniform region is simply a hot or cold spot
_TYPES = {
    "measure": "str",
    "pattern": "str",
    "p_value": float,
    "evidence": float,
    "n_points": int,
    "sentence": "str",
    "also": "str",
    "columns": object,
    "settings": object,
    "rows": object,
}


@dataclass(frozen=True, eq=False)
class Finding:
    """One region of one search. `tested` and `stratum` are what its p-value will rest on."""

    settings: Settings
    pattern: str
    sentence: str
    columns: tuple[str, ...]
    rows: np.ndarray
    hull: shapely.Geometry
    evidence: float
    tested: float
    stratum: int
    p_value: float = np.nan
    also: str = ""

    @property
    def measure(self) -> str:
        """The measure's key, such as "hotspot"."""
        return self.settings.measure.key

    @property
    def n_points(self) -> int:
        """How many rows the region holds."""
        return len(self.rows)


def findings_of(result: Result) -> Iterator[Finding]:
    """The best regions of a result whose table has the further columns ``tested`` and ``stratum``."""
    for region in result.regions.head(MOST_REGIONS).itertuples():
        inside = result.labels == region.Index
        if weighed := _weighed(result, region.Index, inside):
            yield Finding(
                result.settings,
                region.pattern,
                result.sentence(region.Index),
                weighed[0],
                np.flatnonzero(inside),
                region.geometry,
                weighed[1] * region.n_locations / region.n_points,  # repeats at a site are not independent
                region.tested,
                region.stratum,
            )


def _weighed(result: Result, region: int, inside: np.ndarray) -> tuple[tuple[str, ...], float] | None:
    """The columns that a region is about, and its evidence. None if a hot spot says it better."""
    measure, points = result.settings.measure, result.points
    if isinstance(measure, Colocation):
        table = result.table(region)
        named = set(table["class"][table["role"] == "in the pattern"])
        return _weighed_pattern([each for each in measure.classes if each.name in named], result, inside)
    names = tuple(measure.column_names())
    if isinstance(measure, Hotspot):
        return names, likelihood_ratio.of_classes([measure.cls.apply(points).holds], inside)
    scores = [Variable.of(points, name, SCORES).z for name in names]
    if isinstance(measure, Correlation):
        return names, likelihood_ratio.of_correlation(scores[0], scores[1], inside)
    if isinstance(measure, LowVariance) and abs(scores[0][inside].mean()) > _SHIFTED:
        return None
    return names, likelihood_ratio.of_variance(scores[0], inside)


def _weighed_pattern(
    classes: list[Class], result: Result, inside: np.ndarray
) -> tuple[tuple[str, ...], float] | None:
    """Beside one real hot spot, the luckiest of all other classes makes a pattern that beats the shuffles.
    So each member needs evidence of its own: more if there were many to choose from, or if another is strong.
    """
    holds = [each.apply(result.points).holds for each in classes]
    own = [likelihood_ratio.of_classes([each], inside) for each in holds]
    least = _LEAST_EVIDENCE + np.log(len(result.settings.measure.column_names()))
    names = tuple(dict.fromkeys(each.column for each in classes))
    if len(names) < 2 or min(own) < max(least, min(_AMPLE_EVIDENCE, max(own) / 3)):
        return None
    return names, likelihood_ratio.of_classes(holds, inside)


def ranked(findings: Sequence[Finding], crs: Any) -> gpd.GeoDataFrame:
    """The table that `explore` returns."""
    kept = _folded(sorted(findings, key=lambda each: -each.evidence))
    table = {name: pd.Series([getattr(each, name) for each in kept], dtype=_TYPES[name]) for name in _TYPES}
    return gpd.GeoDataFrame(table, geometry=[each.hull for each in kept], crs=crs).rename_axis("finding")


def _folded(findings: list[Finding]) -> list[Finding]:
    """Each finding goes under the first stronger one that it repeats, which names it in `also`."""
    under: dict[Finding, list[str]] = {}
    for finding in findings:
        leader = next((each for each in under if _repeats(finding, each)), finding)
        under.setdefault(leader, []).append(finding.pattern)
    return [
        dataclasses.replace(leader, also="; ".join(list(dict.fromkeys(patterns))[1:]))
        for leader, patterns in under.items()
    ]


def _repeats(weaker: Finding, stronger: Finding) -> bool:
    common = len(set(weaker.columns) & set(stronger.columns))
    if common < min(2, len(weaker.columns)):
        return False
    if weaker.measure == Hotspot.key and len(stronger.columns) > 1:
        return False
    shared = len(np.intersect1d(weaker.rows, stronger.rows, assume_unique=True))
    return shared >= SAME_PLACE * min(weaker.n_points, stronger.n_points)
