"""The map of one region from a table of regions that may overlap: Explore's findings, or Tune's examples."""

from collections.abc import Callable, Sequence

import geopandas as gpd
import numpy as np

from ...core.memo import memo
from ...display.colours import CATEGORIES
from ...space.geometry import Geometry
from ...study import Study
from . import maps


def show_place(
    points: gpd.GeoDataFrame,
    table: gpd.GeoDataFrame,
    row: int,
    key: str,
    size: tuple[int, int],
    colour: str | None = None,
    columns: Sequence[str] = (),
    others: Sequence[maps.Outlines] = (),
    on_select: Callable[[int], None] | None = None,
) -> None:
    """The footprint and hull of a row of `table`. Points show the column `colour`, or the row's ``rows``.

    Points with no value in any of the `columns` that the region was found on leave no hole in its footprint.
    `others` are drawn too, and a click on a numbered one calls `on_select`.
    """
    hull = memo(table, ("hull", row), lambda: table.geometry.loc[[row]].copy())
    inside = np.zeros(len(points), bool)
    inside[table["rows"][row]] = True
    footprint = memo(table, ("footprint", row), lambda: _footprint(points, inside, columns))
    maps.show_map(
        points,
        key=key,
        colour=inside if colour is None else colour,
        title="In the region" if colour is None else "",
        outlines=[
            maps.Outlines(footprint, "Its footprint, and convex hull", CATEGORIES[4], filled=True),
            maps.Outlines(hull, colour=CATEGORIES[4], faint=True),
            *others,
        ],
        on_select=on_select,
        width=size[0],
        height=size[1],
    )


def _footprint(points: gpd.GeoDataFrame, inside: np.ndarray, columns: Sequence[str]) -> gpd.GeoSeries:
    known = points[list(columns)].notna().any(axis=1).to_numpy() | inside | (not columns)

    def build() -> Geometry:
        study = Study(points)
        return study.geometry(known & np.isfinite(study.xy).all(axis=1))

    geometry = memo(points, "geometry of places", build, np.packbits(known).tobytes())
    shapes = geometry.outlines.footprints([np.unique(geometry.space.location[inside])])
    return gpd.GeoSeries(shapes, crs=points.crs)
