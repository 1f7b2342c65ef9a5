"""Findings grouped by place, as one table in either of two orders."""

from collections.abc import Sequence
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
from scipy import sparse

from ..errors import notify
from .findings import Finding

ORDERS = {"broad": "evidence", "intense": "intensity"}  # and the column that each sorts by
SAME_PLACE = 0.2  # the Jaccard index from which a finding joins a stronger one
_MOST_NAMED = 8  # columns of each kind in a place's summary
_TYPES = {
    "measure": "str",
    "pattern": "str",
    "p_value": float,
    "p_together": float,
    "evidence": float,
    "intensity": float,
    "n_points": int,
    "sentence": "str",
    "also": "str",
    "columns": object,
    "settings": object,
    "rows": object,
}


def by_place(findings: Sequence[Finding], crs: Any) -> gpd.GeoDataFrame:
    """The table of findings that are given by falling evidence, with their places."""
    places = place_numbers([each.rows for each in findings])
    summaries = [
        _summary([each for each, at in zip(findings, places, strict=True) if at == place])
        for place in np.unique(places)
    ]
    table = {
        "place": places,
        "headline": ~pd.Series(places).duplicated(),
        "place_summary": pd.Series([summaries[place] for place in places], dtype="str"),
        **{
            name: pd.Series([getattr(each, name) for each in findings], dtype=_TYPES[name]) for name in _TYPES
        },
    }
    return gpd.GeoDataFrame(table, geometry=[each.hull for each in findings], crs=crs).rename_axis("finding")


def place_numbers(regions: Sequence[np.ndarray]) -> np.ndarray:
    """Each region, given by its rows, joins the earlier place whose first region it overlaps best.

    If no overlap reaches `SAME_PLACE`, it starts a place. Only first regions are compared with, so a chain
    of neighbours cannot grow into one place, and a small anomaly stays apart from the province round it.

    >>> place_numbers([np.arange(100), np.arange(50, 150), np.arange(100, 200), np.arange(10)]).tolist()
    [0, 0, 1, 2]
    """
    places = np.zeros(len(regions), int)
    if not len(regions):
        return places
    sizes, rows = np.array([len(each) for each in regions]), np.concatenate(regions)
    members = sparse.csr_array((np.ones(len(rows)), rows, np.append(0, sizes.cumsum())))
    shared = (members @ members.T).toarray()
    jaccard, firsts = shared / (sizes[:, None] + sizes - shared), [0]
    for region in range(1, len(regions)):
        if jaccard[region, firsts].max() < SAME_PLACE:
            firsts.append(region)
        places[region] = jaccard[region, firsts].argmax()
    return places


def ordered(findings: gpd.GeoDataFrame, order: str) -> gpd.GeoDataFrame:
    """The findings in one of the `ORDERS`. Places are numbered as they come, and headed by their first."""
    table = findings.sort_values([ORDERS[order], *ORDERS.values()], ascending=False, kind="stable")
    table = table.assign(place=pd.factorize(table["place"])[0], headline=~table["place"].duplicated())
    return table.reset_index(drop=True).rename_axis("finding")


def leading(findings: gpd.GeoDataFrame, most: int | None) -> gpd.GeoDataFrame:
    """The findings of the `most` places that come first in either order. The others are reported."""
    scores = findings.groupby("place")[list(ORDERS.values())].max()
    best_rank = scores.rank(ascending=False, method="first").min(axis=1).sort_values(kind="stable")
    kept = findings["place"].isin(best_rank.index[:most])
    if not kept.all():
        notify(
            f"The list holds the {most} most marked of {len(scores):,} places, and leaves out "
            f"{np.count_nonzero(~kept):,} weaker findings. To see those, search fewer columns."
        )
    return findings[kept]


def _summary(findings: list[Finding]) -> str:
    """What stands out at one place, the strongest first: "high As, Bi; low Ca; rock = shale"."""
    classes = [cls for each in findings for cls in each.common]
    parts = []
    for end in ("high", "low"):
        names = list(dict.fromkeys(str(each.column) for each in classes if each.test == end))
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        parts += [f"{end} {', '.join(names[:_MOST_NAMED])}{more}"] if names else []
    parts += dict.fromkeys(each.name for each in classes if each.test not in ("high", "low"))
    return "; ".join(parts or [each.pattern for each in findings[:2]])
