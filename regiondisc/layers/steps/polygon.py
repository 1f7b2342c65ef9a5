"""Attach the polygon that each point lies in."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import shapely

from ...errors import InputError
from .attaching import NewColumn, attached, columns_parameter, copied, prefix_parameter
from .base import Outcome, Step, share
from .placing import containing, coordinates, simple_parts


class AttachPolygon(Step):
    """See `attach_polygon`."""

    function = "attach_polygon"
    title = "Attach the surrounding polygon"
    help = "Copy columns from the polygon that each point lies in, such as its rock unit or district."
    needs = ("points", "features")
    of_other = ("columns",)

    columns: tuple[str, ...] | None = columns_parameter()
    prefix: str | None = prefix_parameter()

    def run(self, points: pd.DataFrame, polygons: pd.DataFrame) -> Outcome:
        parts, owner, assumed = simple_parts(polygons)
        if not (shapely.get_type_id(parts) == shapely.GeometryType.POLYGON).any():
            raise InputError(
                "The other layer holds no polygons. Read it with its shapes kept (read_features), or attach "
                "the nearest feature instead."
            )
        point, part = containing(coordinates(points), points.crs, parts, polygons.crs)
        rows, several = _smallest(len(points), point, owner[part], np.bincount(owner, shapely.area(parts)))
        if several.any():
            assumed.append(f"{share(several)} lie in or on several polygons, and took the smallest.")
        new = copied(polygons, self.columns, rows, self.prefix)
        new = new or [NewColumn(f"{self.prefix or ''}inside", rows >= 0)]
        return attached(points, new, rows >= 0, "lie in a polygon", *assumed)


def attach_polygon(
    points: pd.DataFrame,
    polygons: pd.DataFrame,
    columns: Iterable[str] | None = None,
    prefix: str | None = None,
) -> Any:
    """Copy columns from the polygon that each point lies in or on; the smallest, where several overlap.

    With no columns to copy, a yes/no column ``inside`` is added.

    Parameters
    ----------
    points
        A layer of points.
    polygons
        A layer of polygons, as `read_features` gives it, in any coordinate system.
    columns
        The columns to copy. By default, all of them.
    prefix
        Text to put before the name of each new column.
    """
    return AttachPolygon(columns, prefix)(points, polygons)  # type: ignore[arg-type]


def _smallest(
    size: int, point: np.ndarray, polygon: np.ndarray, areas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's smallest polygon among the pairs (else -1), and whether it had a choice."""
    by_size = np.argsort(areas, kind="stable")
    rank, best = np.argsort(by_size)[polygon], np.full(size, len(areas))
    np.minimum.at(best, point, rank)
    several = np.bincount(point[rank != best[point]], minlength=size) > 0
    return np.append(by_size, -1)[best], several
