"""How a result was obtained, in words for a paper's methods section."""

import re

import pandas as pd

from ... import columns
from ...core.references import cited_in
from ...display.basemap.shapes import BASEMAP_CREDIT
from ...display.places.districts import district_note
from ...inference.tails import SMALLEST_P
from ...measures.base import FRAMEWORK
from ...ranking import Ranking
from ...space.areas.support import support
from ...space.wgs84 import on_earth
from ...version import program
from ..about import credit_of, measure_parameters, parameters, rows_used, title_of
from ..options import ExportOptions
from .detection_limits import detection_limits


def methods(result: Ranking) -> dict[str, str]:
    """The paragraphs by their headings. They cite by author and year: see `core.references`."""
    paragraphs = {
        "Measure": _measure(result),
        "Detection limits": detection_limits(result),
        "Search": _search(result),
        "Null model and p-values": _testing(result),
        "Adjustment and estimates": _adjustment(result),
        "Names": _names(result),
        "Districts": "" if result.annotations.districts is None else district_note(result),
    }
    return {heading: text for heading, text in paragraphs.items() if text}


def about_table(result: Ranking, options: ExportOptions) -> pd.DataFrame:
    """The parameters, units, notices, credit, methods and references as items and values."""
    units = {name: columns.unit(result.points, name) for name in result.points.columns}
    text = " ".join(methods(result).values())
    rows = [
        ("Title", title_of(result, options)),
        ("Data credit", credit_of(result, options)),
        *(("Data", note) for note in options.notes),
        *parameters(result),
        *((f"Unit of {name}", unit) for name, unit in units.items()),
        *(("Notice", notice) for notice in result.notices),
        ("Methods", text),
        *(("Reference", str(each)) for each in cited_in(" ".join([text, *map(str, options.notes)]))),
    ]
    return pd.DataFrame([row for row in rows if row[1]], columns=["item", "value"], dtype="str")


def _measure(result: Ranking) -> str:
    measure, chosen = result.measure, measure_parameters(result)
    done = "searched" if result.searched else "scored given regions of"
    # In the user's paper, "ours" would be the user's.
    source = "" if measure.source == FRAMEWORK else re.sub(r"\bours?\b", "the software's", measure.source)
    return (
        f"We {done} {rows_used(result)} with {program()}, which follows the reward-based region "
        f"discovery framework of Eick et al. (2006). Each region r has an interestingness i(r) under the "
        f"{type(measure).__name__} measure{f' ({chosen})' if chosen else ''}, and regions are ranked by the "
        f"reward i(r)·|r|^β, where |r| is the region's size and β = {result.settings.beta:g}."
        + (f" Source of the measure: {source}" if source else "")
    )


def _search(result: Ranking) -> str:
    if not result.searched:
        return "The regions were given in advance, not searched for, and were not tested for significance."
    algorithm = result.settings.algorithm
    sentences = [
        f"The {algorithm.title} algorithm looked for disjoint, contiguous regions, with random seed "
        f"{result.settings.seed}.",
        result.details.get("neighbours"),
        algorithm.description(tested=not result.measure.sampling, flat=not result.settings.layout.kinds),
        _outlines(result),
    ]
    return " ".join(filter(None, sentences))


def _outlines(result: Ranking) -> str:
    """Districts, cells and counts have outlines of their own, which their geometries describe."""
    if support(result.points) != "points" or result.measure.counts_points:
        return ""
    exact = "" if result.settings.layout.kinds else ", which covers its own points only"
    return (
        "A region's area is that of its locations' Voronoi cells, trimmed at unsampled ground. Its footprint "
        f"is a smoothed outline of those cells{exact}."
    )


def _testing(result: Ranking) -> str:
    if not result.searched:
        return ""
    settings, shuffles = result.settings, result.details["shuffles"]
    if result.measure.sampling:
        return "This measure asks for ordinary regions to sample from, so there is no test."
    if not shuffles:
        return "The regions were not tested against chance, and pure noise gives such regions too."
    repeated = (
        f"The search was repeated on {shuffles:,} random data sets, "
        f"in which {settings.null_model.description}."
    )
    if settings.permutations == 0:
        kept = f"Only regions that pass at the level α = {settings.alpha:g} are reported, without p-values."
        return f"{repeated} {kept}"
    smallest = 1 / (shuffles + 1)
    defined = (
        "A p-value is the share of the data sets, the real one included, whose best candidates anywhere are "
        "at least as strong (Westfall and Young 1993), so it allows for the search over places, shapes, "
        f"sizes and patterns; the smallest such share is {smallest:.3g}."
    )
    if (result.regions["p_value"] < smallest).any():
        defined += (
            f" Smaller p-values, down to {SMALLEST_P:g}, are extrapolated with a power law that was fitted "
            "to the strongest fifth of the data sets (Hill 1975)."
        )
    if settings.algorithm.needs_shuffles:
        kept = f"Only regions with p ≤ {settings.alpha:g} are reported."
    else:
        kept = f"Regions with p > {settings.alpha:g} are listed too, and marked as possibly due to chance."
    return " ".join([repeated, defined, kept, result.p_value_meaning])


def _adjustment(result: Ranking) -> str:
    unadjusted = "No covariate or regional trend was allowed for, so either may lie behind a region."
    return " ".join(([] if result.allowed_for or result.periods else [unadjusted]) + result.statistics_text)


def _names(result: Ranking) -> str:
    if result.regions.empty or not on_earth(result.points.crs):
        return ""
    column = result.annotations.name_by
    source = "after towns, states or seas" if column is None else f"from the column {column}"
    return f"A region that was given no name is named {source}. {BASEMAP_CREDIT}."
