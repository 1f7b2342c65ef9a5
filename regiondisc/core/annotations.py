"""What users add to a result for its readers. None of it changes a region."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import geopandas as gpd


@dataclass(frozen=True, eq=False)
class Annotations:
    """Names, layers to draw and districts. `display.places.annotations.annotated` explains each.

    A `rough` result is drawn sooner, for a first look: without place names, and with less detail.
    """

    name_by: str | None = None
    names: Mapping[Hashable, str] = field(default_factory=dict)
    overlay: Mapping[str, gpd.GeoDataFrame] = field(default_factory=dict)
    overlay_by: str | None = None
    districts: str | gpd.GeoDataFrame | None = None
    district_column: str | None = None
    rough: bool = False
