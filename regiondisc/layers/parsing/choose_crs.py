"""Settle the coordinate system: the user's, the source's own, or none."""

import numpy as np
import pandas as pd
from pyproj import CRS

from ...errors import listing
from ..options import PLANE
from ..reading import Places, Reading
from .degrees import fit_degrees
from .systems import WGS84, crs_in_columns, landing, share_within, usable_crs
from .zones import in_band

_SAMPLE_POINTS = 12
_AREA_MARGIN = 4  # Surveys use a system somewhat beyond its area, but not by more degrees than this.


def settle_crs(table: pd.DataFrame, places: Places, xy: np.ndarray, reading: Reading) -> CRS | None:
    """The system that the user named, or else that which the source declares or its names imply."""
    chosen = reading.options.crs
    declared = (
        usable_crs(places.crs) or crs_in_columns(table, places, reading) or _in_titles(places, xy, reading)
    )
    if chosen is not None:
        crs = None if chosen == PLANE else CRS(chosen)
        if crs is not None and crs.is_projected and places.degrees and places.shapes is None:
            raise reading.ask(
                f"{listing(places.columns)} hold degrees, but {crs.name} is a projection. "
                "Name the system that the numbers are in, or choose other columns.",
                "crs",
            )
        if declared is not None and not (crs and declared.equals(crs, ignore_axis_order=True)):
            reading.assume(
                f"The source says {declared.name}, but its numbers were read in the system you named."
            )
    elif declared is not None and declared.is_geographic and not fit_degrees(xy):
        crs = None
        reading.assume(f"The source says {declared.name}, but its coordinates are too large to be degrees.")
    elif declared is None and places.degrees:
        crs = CRS(WGS84)
        if places.shapes is not None:
            reading.assume("The shapes name no coordinate system. They were taken as longitude and latitude.")
    else:
        crs = declared
    if chosen is None:
        reading.settle("crs", crs.srs if crs else PLANE)
    if crs is not None:
        reading.found(f"The coordinate system is {crs.name}.")
    return crs


def _in_titles(places: Places, xy: np.ndarray, reading: Reading) -> CRS | None:
    """The system that the title lines name, unless it is that of other columns than those in use."""
    crs = usable_crs(reading.declared.crs)
    if crs is None or crs.is_geographic:
        return crs if fit_degrees(xy) else None
    sample = few_points(xy)
    if places.degrees or not len(sample):
        return None
    if reading.declared.band_or_south and "UTM zone" in crs.name and crs.name.endswith("S"):
        return None if in_band("S", sample[:, 1]).all() else crs
    return crs if share_within(landing(sample, crs), crs.area_of_use, _AREA_MARGIN) >= 0.5 else None


def few_points(xy: np.ndarray) -> np.ndarray:
    """A dozen of the points that have a place, to try a system on."""
    some = xy[:: len(xy) // 1000 + 1]
    some = some[np.isfinite(some).all(axis=1) & some.any(axis=1)]
    return some[:: len(some) // _SAMPLE_POINTS + 1]


def check_landing(sample: np.ndarray, crs: CRS, reading: Reading) -> None:
    """Question a projection that the user named, if the numbers make no sense in it."""
    if not len(sample):
        return
    lonlat, remedy = landing(sample, crs), "Search for the system by country, or swap x and y."
    if np.isnan(lonlat[:, 0]).mean() > 0.5:
        raise reading.ask(f"In {crs.name}, the coordinates lie off the globe. {remedy}", "crs")
    if crs.area_of_use and share_within(lonlat, crs.area_of_use, _AREA_MARGIN) < 0.5:
        reading.alert(f"The points lie far outside the area for which {crs.name} is meant. {remedy}")
