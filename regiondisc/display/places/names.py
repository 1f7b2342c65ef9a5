"""What regions are called: the user's own names, or else words that say where they are."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import shapely

from ... import columns
from ...core.memo import memo
from ...ranking import Ranking
from ...space.frame import Frame
from ...space.wgs84 import degrees, on_earth
from ..numbering import region_numbers
from .annotations import LONGEST_NAME, one_line
from .whereabouts import MOST, NEARLY_ALL, whereabouts

_SAMPLE = 200  # of a region's points; enough to say where it is


def region_names(result: Ranking, most: int | None = None) -> pd.Series:
    """The names of all regions, or of the best `most`, by label. On a plain plane they can be empty."""
    labels, given = result.regions.index[:most], result.annotations.names
    found = found_names(result, len(labels))
    names = [given.get(label) or name for label, name in zip(labels, found, strict=True)]
    return pd.Series(names, labels, "str", "name")


def region_titles(result: Ranking, most: int | None = None) -> pd.Series:
    """Each region's number with its name, by label: "Region 1, around Comilla"."""
    names = region_names(result, most)
    titles = [
        f"Region {number}, {name}" if name else f"Region {number}"
        for number, name in zip(region_numbers(result), names, strict=False)
    ]
    return pd.Series(titles, names.index, "str", "title")


def region_title(result: Ranking, label: Hashable) -> str:
    """The title of one region."""
    return region_titles(result, result.regions.index.get_loc(label) + 1).iloc[-1]


def found_names(result: Ranking, count: int) -> list[str]:
    """Where the best regions are, whatever the user has called them. Each is worked out once."""
    if result.annotations.rough:
        return [""] * len(result.rows[:count])
    name_by = result.annotations.name_by
    known: list[str] = memo(result.regions, "names", list, name_by)
    names, shapes, crs = known.copy(), result.points.geometry.array, result.points.crs
    for rows in result.rows[len(names) : count]:
        name = ""
        if len(rows):
            # Rows are drawn at random, since a fixed step can follow one line of a grid.
            rows = np.random.default_rng(0).choice(rows, _SAMPLE, False) if len(rows) > _SAMPLE else rows
            xy = shapely.get_coordinates(shapely.point_on_surface(np.asarray(shapes[rows])))
            if name_by is not None:
                name = _from_column(
                    columns.column(result.points, name_by).iloc[rows], Frame(crs).cartesian(xy)
                )
            if not name and on_earth(crs):
                name = whereabouts(degrees(xy, crs), names)
        names.append(name)
    known[:] = names  # in one step, as the page and a background job may both ask
    return names[:count]


def as_text(values: pd.Series) -> pd.Series:
    """Names of places as text, with blanks missing, and whole numbers free of decimals."""
    codes, distinct = pd.factorize(values)
    texts = [one_line(f"{each:.15g}" if isinstance(each, float) else each) or None for each in distinct]
    return pd.Series(np.array([*texts, None], object)[codes], dtype="str")


def _from_column(values: pd.Series, places: np.ndarray) -> str:
    """The value that most of a region has, or else the commonest in its middle."""
    texts = as_text(values).str[:LONGEST_NAME]
    if columns.kind(values) != "category":
        texts = f"{values.name} " + texts
    if texts.isna().all():
        return ""
    counts = texts.value_counts()
    if (share := counts.iloc[0] / len(texts)) >= MOST:
        return f"{'in' if share >= NEARLY_ALL else 'mostly in'} {counts.index[0]}"
    central = texts.iloc[np.argsort(np.linalg.norm(places - places.mean(axis=0), axis=1))].dropna()
    return f"around {central[: 1 + len(central) // 3].value_counts(sort=False).idxmax()}"
