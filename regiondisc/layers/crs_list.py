"""The coordinate systems that users can pick from."""

import functools

from pyproj.database import query_crs_info
from pyproj.enums import PJType

_AREA_LETTERS = 60


@functools.cache
def crs_choices() -> dict[str, str]:
    """Each map system's code, with a label that can be searched by code, name or area."""
    kinds = [PJType.GEOGRAPHIC_2D_CRS, PJType.PROJECTED_CRS]
    labels = {"EPSG:4326": "EPSG:4326 · WGS 84 · Longitude and latitude, as from a GPS"}
    for authority in ("EPSG", "ESRI"):
        for info in query_crs_info(authority, kinds):
            area = str(info.area_of_use.name)[:_AREA_LETTERS].rstrip(".") if info.area_of_use else ""
            labels.setdefault(f"{authority}:{info.code}", f"{authority}:{info.code} · {info.name} · {area}")
    return labels
