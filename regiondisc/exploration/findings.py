"""The regions of many searches as findings, with those that say the same thing folded together."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from ..measures.classes import Class
from ..result import Result
from ..settings import Settings
from ..study import Prepared
from .evidence import Weigh

MOST_REGIONS = 10  # of one search
P_VALUE_MEANING = (
    "p is how often random data gives anything this strong in any of the searches. For hot spots and "
    "co-locations it says that the values really differ there, whether from a local cause or as part of a "
    "smooth trend. Only a small p together says that an overlap is more than coincidence. Correlations and "
    "variances beat random maps that are as smooth as the real one. The smallest p-values are extrapolated."
)
_INSIDE = 0.5  # the share of the smaller of two regions that lies in the larger, if one repeats the other
_LIKE_SIZE = 0.25  # the least ratio of their sizes


@dataclass(frozen=True, eq=False)
class Finding:
    """One region of one search.

    common
        The classes that it shows to be unusually common there.
    tested
        The rewards that its p-value rests on, in the shape of its search's maxima.
    """

    settings: Settings
    pattern: str
    sentence: str
    columns: tuple[str, ...]
    common: tuple[Class, ...]
    rows: np.ndarray
    hull: shapely.Geometry
    evidence: float
    intensity: float
    tested: np.ndarray
    p_value: float = np.nan
    p_together: float = np.nan
    also: str = ""

    @property
    def measure(self) -> str:
        """The measure's key, such as "hotspot"."""
        return self.settings.measure.key

    @property
    def n_points(self) -> int:
        """How many rows the region holds."""
        return len(self.rows)


def findings_of(result: Result, tested: np.ndarray, prepared: Prepared, weigh: Weigh) -> Iterator[Finding]:
    """The best regions of a result, given what each was `tested` on."""
    for region in result.regions.head(MOST_REGIONS).itertuples():
        if weighed := weigh(result, prepared, region.Index):
            evidence = weighed.evidence * region.n_locations / region.n_points  # repeats are not independent
            # The best of a map's many small regions is extreme by chance. The logarithm allows for that.
            intensity = max(0, evidence - np.log(result.n_used)) / region.n_locations
            yield Finding(
                result.settings,
                region.pattern + (", locally" if result.settings.background else ""),
                result.sentence(region.Index),
                weighed.columns,
                weighed.common,
                np.flatnonzero(result.labels == region.Index),
                region.geometry,
                evidence,
                intensity,
                tested[region.Index],
            )


def folded(findings: Iterable[Finding]) -> list[Finding]:
    """By falling evidence. Each goes under the first stronger one that it repeats, and into its `also`."""
    under: dict[Finding, list[str]] = {}
    for finding in sorted(findings, key=lambda each: -each.evidence):
        leader = next((each for each in under if _repeats(finding, each)), finding)
        under.setdefault(leader, []).append(finding.pattern)
    return [
        dataclasses.replace(leader, also="; ".join(list(dict.fromkeys(patterns))[1:]))
        for leader, patterns in under.items()
    ]


def _repeats(weaker: Finding, stronger: Finding) -> bool:
    if len(set(weaker.columns) & set(stronger.columns)) < min(2, len(weaker.columns)):
        return False
    if len(weaker.common) == 1 and len(stronger.columns) > 1:  # a pattern's members keep their hot spots
        return False
    small, large = sorted((weaker, stronger), key=lambda each: each.n_points)
    stands_out = small.n_points < _LIKE_SIZE * large.n_points and small.intensity > large.intensity
    only_diluted = large is weaker and large.common == small.common
    if stands_out and not only_diluted:  # an anomaly within a province
        return False
    return len(np.intersect1d(weaker.rows, stronger.rows, assume_unique=True)) >= _INSIDE * small.n_points
