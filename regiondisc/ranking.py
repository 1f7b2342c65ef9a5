"""Ranked regions, and why each is interesting."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from .core.charts import Chart
from .core.objective import Objective, summed_statistics
from .errors import InputError, listing
from .inference.contrasts import contrasts
from .measures.base import Measure, Region, Tally
from .measures.classes import Class
from .settings import Settings
from .space.graph import members
from .space.outlines import Outlines
from .space.space import Space

_NOWHERE = shapely.Polygon()


@dataclass(frozen=True, eq=False)
class Scored:
    """A table of points under one measure: all it takes to score and explain any set of its rows."""

    points: gpd.GeoDataFrame
    space: Space
    outlines: Outlines
    measure: Measure
    tally: Tally
    objective: Objective

    def regions(self, labels: np.ndarray, count: int) -> tuple[list[Region], np.ndarray]:
        """The regions that the rows' labels define, and their rewards."""
        sums = summed_statistics(self.tally.columns, labels, count)
        scores = self.objective.interestingness(sums)
        used = self.space.location >= 0
        regions = [
            Region(self.points, rows, total, float(score), self.tally, used)
            for rows, total, score in zip(members(labels, count), sums, scores, strict=True)
        ]
        sizing = self.objective.sizing
        return regions, scores * sums[:, sizing.weight] ** sizing.beta


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """The regions of one search, as maps and exports take them. Users get the subclass `Result`.

    regions
        A row a region, best first, in the input's CRS. The geometry is the convex hull.
    labels
        Each input row's region, or -1.
    cores
        The same for the part of each region that was tested. Regions given to `evaluate` have none.
    notices
        What was assumed or set aside.
    details
        What was drawn from the data, such as ``max_gap``, and the number of ``shuffles``.
    searched
        Whether the regions were found, and not given to `evaluate`.
    """

    regions: gpd.GeoDataFrame
    labels: np.ndarray
    cores: np.ndarray
    settings: Settings
    notices: tuple[str, ...]
    details: Mapping[str, Any]
    searched: bool
    _scored: Scored
    _regions: Mapping[Hashable, Region]

    @classmethod
    def ranked(
        cls,
        scored: Scored,
        settings: Settings,
        labels: np.ndarray,
        cores: np.ndarray,
        columns: Mapping[str, Any],
        notices: Sequence[str],
        details: Mapping[str, Any],
        names: pd.Index | None = None,
    ) -> Self:
        """Rank the regions by reward. Found ones are numbered by rank; given ones have `names`."""
        regions, rewards = scored.regions(labels, len(columns["p_value"]))
        order = np.argsort(-rewards, kind="stable")
        regions, index = (
            [regions[each] for each in order],
            pd.RangeIndex(len(order)) if names is None else names[order],
        )
        table = _ranked_table(
            scored, regions, rewards[order], {name: values[order] for name, values in columns.items()}
        )
        table.index = index.rename("region")
        renamed = np.full(len(order) + 1, -1, np.int64 if index.dtype.kind in "iu" else object)
        renamed[order] = index
        return cls(
            table,
            renamed[labels],
            renamed[cores],
            settings,
            tuple(notices),
            details,
            names is None,
            scored,
            dict(zip(index, regions, strict=True)),
        )

    @property
    def points(self) -> gpd.GeoDataFrame:
        """The table that was searched."""
        return self._scored.points

    @property
    def measure(self) -> Measure:
        """The measure as it was applied, with the safeguards of a search filled in."""
        return self._scored.measure

    @property
    def fitness(self) -> float:
        """q, the sum of the rewards. It does not compare across settings."""
        return float(self.regions["reward"].sum())

    @property
    def normalised_fitness(self) -> float:
        """q divided by n ** beta."""
        return self.fitness / self.n_used**self.settings.beta

    @cached_property
    def n_used(self) -> int:
        """How many points took part: all but those set aside."""
        return int(np.count_nonzero(self._scored.space.location >= 0))

    @property
    def coverage(self) -> float:
        """The share of those points that lie in a region."""
        return float(self.regions["n_points"].sum()) / self.n_used

    @cached_property
    def footprints(self) -> gpd.GeoSeries:
        """Outlines that cover exactly each region's own points, and never overlap."""
        shapes = _outlined(
            self._scored.outlines.footprints, _locations(self._scored.space, self._regions.values())
        )
        return gpd.GeoSeries(shapes, self.regions.index, self.points.crs)

    def sentence(self, region: Hashable) -> str:
        """Why the region is interesting, in plain words."""
        return self.measure.sentence(self._region(region))

    def table(self, region: Hashable) -> pd.DataFrame:
        """The figures behind the region's score; for co-location, a row a class."""
        return self.measure.table(self._region(region))

    def patterns(self, region: Hashable) -> pd.DataFrame:
        """The region's candidate patterns, best first; for co-location, its sets ranked by kappa."""
        return self.measure.ranked_patterns(self._region(region))

    def pattern_classes(self, region: Hashable) -> list[Class]:
        """The classes in the region's pattern, for a measure that chooses among sets of classes."""
        return self.measure.pattern_classes(self._region(region))

    def chart(self, region: Hashable) -> Chart | None:
        """The data for a picture of what sets the region apart."""
        return self.measure.chart(self._region(region))

    def contrasts(self, region: Hashable, most: int = 8) -> pd.DataFrame:
        """The other columns that differ most between the region and the rest: possible confounders."""
        chosen = self._region(region)
        return contrasts(
            self.points, chosen.rows, np.flatnonzero(chosen.outside), self.measure.column_names()
        ).head(most)

    def comparison(self, most: int = 30) -> pd.DataFrame:
        """The best regions against classes, for a heat map. The columns' name says what the values are."""
        profiles = [self.measure.profile(region) for region in list(self._regions.values())[:most]]
        table = pd.DataFrame(profiles).set_axis(self.regions.index[:most])
        return table.rename_axis(columns=profiles[0].name if profiles else None)

    def points_of(self, region: Hashable) -> gpd.GeoDataFrame:
        """The region's rows of the input."""
        return self.points.iloc[self._region(region).rows]

    def _region(self, region: Hashable) -> Region:
        if region not in self._regions:
            choices = (
                f"Choose one of {listing(self._regions)}." if self._regions else "This result has no regions."
            )
            raise InputError(f"There is no region {region!r}. {choices}")
        if not len(self._regions[region].rows):
            raise InputError(
                f"All points of region {region!r} were set aside, so there is nothing to explain."
            )
        return self._regions[region]

    def __repr__(self) -> str:
        heading = (
            f"<Result: {len(self.regions)} regions among {self.n_used:,} points, q = {self.fitness:.6g}>"
        )
        table = pd.DataFrame(self.regions).drop(columns="geometry").head(10)
        return f"{heading}\n{table.to_string()}" if len(table) else heading


def _locations(space: Space, regions: Iterable[Region]) -> list[np.ndarray]:
    repeats = space.size < len(space.location)
    return [(np.unique if repeats else np.sort)(space.location[region.rows]) for region in regions]


def _outlined(outline: Any, locations: list[np.ndarray], blank: Any = _NOWHERE) -> np.ndarray:
    """An outline, or area, for each region; `blank` for a given region whose points were all set aside."""
    present = np.array([len(each) > 0 for each in locations], bool)
    values = np.full(len(locations), blank)
    values[present] = outline([each for each in locations if len(each)])
    return values


def _summaries(scored: Scored, regions: list[Region]) -> pd.DataFrame:
    """The measure's own columns. If there is no region, half of the points stand in to name them."""
    if not regions:
        labels = np.full(len(scored.points), -1)
        labels[np.flatnonzero(scored.space.location >= 0)[::2]] = 0
        return _summaries(scored, scored.regions(labels, 1)[0])[:0]
    return pd.DataFrame([scored.measure.summary(each) if len(each.rows) else {} for each in regions])


def _ranked_table(
    scored: Scored, regions: list[Region], rewards: np.ndarray, columns: dict[str, Any]
) -> gpd.GeoDataFrame:
    space, measure = scored.space, scored.measure
    locations = _locations(space, regions)
    areas = _outlined(scored.outlines.areas, locations, 0.0)
    table = {
        "pattern": pd.array(
            [measure.pattern(each) if len(each.rows) else "" for each in regions], dtype="str"
        ),
        "n_points": np.array([len(each.rows) for each in regions], int),
        "n_locations": np.array([len(each) for each in locations], int),
        "interestingness": np.array([each.interestingness for each in regions], float),
        "reward": rewards,
        **columns,
        **_summaries(scored, regions),
        **({"area_km2": areas / 1e6} if space.locations.frame.on_ellipsoid else {"area": areas}),
    }
    return gpd.GeoDataFrame(
        table, geometry=_outlined(scored.outlines.hulls, locations), crs=scored.points.crs
    )
