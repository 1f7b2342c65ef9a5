"""The map of one region from a table of regions that may overlap: Explore's findings, or Tune's examples."""

import geopandas as gpd
import numpy as np

from ...core.memo import memo
from ...display.colours import CATEGORIES
from . import maps


def show_place(
    points: gpd.GeoDataFrame,
    table: gpd.GeoDataFrame,
    row: int,
    key: str,
    size: tuple[int, int],
    colour: str | None = None,
) -> None:
    """The hull of one row of `table`. Points show the column `colour`, or which are in its ``rows``."""
    hull = memo(table, ("hull", row), lambda: table.geometry.loc[[row]].copy())
    inside = np.zeros(len(points), bool)
    inside[table["rows"][row]] = True
    maps.show_map(
        points,
        key=key,
        colour=inside if colour is None else colour,
        title="In the region" if colour is None else "",
        outlines=[maps.Outlines(hull, "Its outline", CATEGORIES[4], filled=True)],
        width=size[0],
        height=size[1],
    )
