"""For each district: its samples, their share in each region, and the share of the class."""

from statistics import NormalDist
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from ... import columns
from ...errors import InputError, collect_notices
from ...layers.steps.polygon import attach_polygon
from ...measures.classes import Class, as_class
from ...measures.shared.wording import joined
from ...ranking import Ranking
from ..classes import classes_of, located, membership
from ..headings import REGION_SHARE
from ..numbering import region_numbers
from .annotations import annotated
from .names import as_text

NO_DISTRICT = "(no district)"
MOST_REGIONS = 40  # with a column each
_Z = NormalDist().inv_cdf(0.95)  # for 90%, as all other intervals


def district_table(
    result: Ranking,
    districts: Any = None,
    column: str | None = None,
    cls: Any = None,
    most: int = MOST_REGIONS,
) -> pd.DataFrame:
    """A row a district, in the order of their names.

    Parameters
    ----------
    result
        What `discover` or `evaluate` gave.
    districts
        A column of the points, or a layer of polygons. Unless set, those of the result's annotations.
    column
        The column that names the polygons. Polygons of one name are one district, and a point that lies
        in several counts for the smallest.
    cls
        The class whose share is wanted. Unless set, the measure's; of several, the best region's together.
    most
        How many regions get a column each. The others share one.

    Returns
    -------
    DataFrame
        ``n_points`` that were searched, and their share in each region. Where there is a class, ``n_class``
        of ``n_known`` hold it, which is ``share_class``, with a 90% interval.

    References
    ----------
    Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. Journal of
    the American Statistical Association 22, 209-212.
    """
    result = annotated(result, districts=districts, district_column=column)
    names, district = _districts(result)
    used = result.locations >= 0
    sizes = np.bincount(district[used], minlength=len(names))
    table: dict[str, Any] = {"district": pd.array(names, dtype="str"), "n_points": sizes}
    headings = [f"{REGION_SHARE}{number}" for number in region_numbers(result)[:most]]
    members = dict(zip(headings, result.rows, strict=False))
    if len(result.regions) > most:
        members["share_other_regions"] = np.concatenate(result.rows[most:])
    for heading, rows in members.items():
        table[heading] = np.bincount(district[rows], minlength=len(names)) / np.where(sizes, sizes, np.nan)
    if classes := _classes(result, cls):
        table |= _class_columns(result, classes, district, len(names))
    return pd.DataFrame(table)[: len(names) - (sizes[-1] == 0)]


def district_note(result: Ranking, cls: Any = None) -> str:
    """What the district table's figures mean."""
    sentences = ["Shares are of a district's points, not of its area or people."]
    if aside := len(result.points) - result.n_used:
        sentences.append(f"The rows that the search set aside ({aside:,}) are not counted.")
    if classes := _classes(result, cls):
        sentences.append(
            f"The class is {joined([membership(result, each).rule for each in classes])}. Its share has a "
            "90% interval (Wilson 1927), in which repeats at one site count as one sample, and which "
            "takes the sites for a random sample of the district."
        )
    return " ".join(sentences)


def name_column(polygons: gpd.GeoDataFrame) -> str | None:
    """The text column that best tells polygons apart. Names win over codes, which hold digits."""

    def merit(name: str) -> tuple[bool, int, bool]:
        texts = as_text(polygons[name]).dropna()
        return texts.str.contains(r"\d").sum() < len(texts) / 2, texts.nunique(), "name" in str(name).lower()

    texts = [name for name in columns.data_columns(polygons) if columns.kind(polygons[name]) == "category"]
    return max(texts, key=merit, default=None)


def _districts(result: Ranking) -> tuple[list[str], np.ndarray]:
    """The districts' names, with `NO_DISTRICT` last, and each row's place among them."""
    given, column = result.annotations.districts, result.annotations.district_column
    if given is None:
        raise InputError("There are no districts. Give a column of the points, or a layer of polygons.")
    if isinstance(given, str):
        district, names = pd.factorize(as_text(columns.column(result.points, given)))
    else:
        column = name_column(given) if column is None else column
        numbered = "Polygon " + pd.Series(np.arange(len(given)) + 1).astype("str")
        own, names = pd.factorize(numbered if column is None else as_text(given[column]).fillna(numbered))
        polygons = gpd.GeoDataFrame({"district": own}, geometry=given.geometry.array)
        with collect_notices():  # the table itself counts the points that lie in no district
            found = attach_polygon(gpd.GeoDataFrame(geometry=result.points.geometry.array), polygons)
        district = found["district"].fillna(-1).to_numpy(int)
    # With their numbers padded, "Zone 2" comes before "Zone 10".
    order = np.argsort(names.str.casefold().str.replace(r"\d+", lambda run: run[0].zfill(20), regex=True))
    return [*names[order], NO_DISTRICT], np.append(np.argsort(order), len(names))[district]


def _classes(result: Ranking, cls: Any) -> list[Class]:
    if cls is not None:
        return [as_class(cls)]
    classes = classes_of(result)
    if len(classes) > 1 and len(result.regions) and len(result.rows[0]):
        pattern = result.pattern_classes(result.regions.index[0])
        return [each for each in pattern if each.column in result.points] or classes[:1]
    return classes[:1]


def _class_columns(result: Ranking, classes: list[Class], district: np.ndarray, count: int) -> dict[str, Any]:
    members, holds = [membership(result, each) for each in classes], np.full(len(district), np.nan)
    holds[located(result)] = np.prod([each.values for each in members], axis=0)
    rows = np.flatnonzero((result.locations >= 0) & ~np.isnan(holds))
    known, held = (
        np.bincount(district[rows], minlength=count),
        np.bincount(district[rows], holds[rows], count),
    )
    sites, visits = np.unique(
        result.locations[rows].astype(np.int64) * count + district[rows], return_counts=True
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        # Kish's effective sample size: as many as there are sites, if each was visited equally often.
        share, size = held / known, known**2.0 / np.bincount(sites % count, visits**2, count)
        middle = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
        half = _Z * np.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return {
        "class": joined([each.rule for each in members]),
        "n_class": held.round().astype(int),
        "n_known": known,
        "share_class": share,
        "share_class_low": np.where(share == 0, 0, middle - half),
        "share_class_high": np.where(share == 1, 1, middle + half),
    }
