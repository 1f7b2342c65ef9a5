"""Tables of regions that may overlap, Explore's findings and Tune's examples, as plain JSON values."""

from collections.abc import Mapping
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ..settings import Settings


def to_plain(table: gpd.GeoDataFrame) -> dict[str, Any]:
    """A list for each column. ``rows`` become the gaps between them, and each ``settings`` is given once."""
    values = {
        name: column.astype(object).where(column.notna(), None).tolist() for name, column in table.items()
    }
    values["geometry"] = shapely.to_wkb(table.geometry.array, hex=True).tolist()
    values["rows"] = [" ".join(map(str, np.diff(rows, prepend=0))) for rows in table["rows"]]
    searches = list(dict.fromkeys(table.get("settings", ())))
    if "settings" in table:
        values["settings"] = [searches.index(each) for each in table["settings"]]
    return {"columns": values, "settings": [each.to_dict() for each in searches]}


def from_plain(plain: Mapping[str, Any], crs: Any) -> gpd.GeoDataFrame:
    """The reverse of `to_plain`."""
    searches = [Settings.from_dict(each) for each in plain["settings"]]
    readers: dict[str, Any] = {
        "rows": lambda gaps: np.array(gaps.split(), int).cumsum(),
        "settings": searches.__getitem__,
        "columns": tuple,
        "geometry": shapely.from_wkb,
    }
    columns = {
        name: pd.Series(map(readers[name], values), dtype=object) if name in readers else pd.Series(values)
        for name, values in plain["columns"].items()
    }
    return gpd.GeoDataFrame(columns, crs=crs)
