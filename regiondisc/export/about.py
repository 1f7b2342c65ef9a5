"""How a result was obtained, in tables and in words."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from .. import columns
from ..core.metadata import Metadata
from ..core.parameters import Configurable, Parameter
from ..errors import notify
from ..layers.layer import Layer
from ..layers.origin import sources
from ..measures.classes import Class
from ..ranking import Ranking
from ..space.frame import Frame
from ..version import program
from .options import ExportOptions

_USED_IN_SCORING = ("beta", "adjust_for", "background")  # the settings that apply to given regions


def title_of(result: Ranking, options: ExportOptions) -> str:
    """The given title, or else the measure's question."""
    return options.title or result.measure.question or f"Regions by {type(result.measure).__name__}"


def credit_of(result: Ranking, options: ExportOptions) -> str:
    """The given credit, then those that the data carries."""
    return " ".join(dict.fromkeys(filter(None, [options.credit, *Metadata(result.points).credits])))


def layer_notes(layer: Layer) -> list[str]:
    """Where a layer came from and what was done to it, for the `notes` option. They name no folder."""
    files = [pair for node in sources(layer.origin) if node.kind == "file" for pair in node.sha256]
    notes = [f"Read from {name} (SHA-256 {digest})." for name, digest in files]
    for stage in reversed(stages(layer)):
        notes += stage.report.found + stage.report.notices()
    return [note for note in dict.fromkeys(notes) if note not in Metadata(layer.data).credits]


def repeat_notices(layer: Layer) -> None:
    """Give notice of what was assumed or set aside while the layer was made."""
    for stage in reversed(stages(layer)):
        for notice in stage.report.notices():
            notify(notice)


def stages(layer: Layer) -> list[Layer]:
    """The layer, then what it was before each of its steps."""
    return [layer, *(stages(layer.previous) if layer.previous else ())]


def parameters(result: Ranking) -> list[tuple[str, str]]:
    """Every setting in words, with the value drawn from the data where it was left open."""
    measure, settings, crs = result.measure, result.settings, result.points.crs
    rows = [("Points used", f"{result.n_used:,} of {len(result.points):,}")]
    rows += [("Coordinate system", crs.name if crs else "none: a plain plane")]
    rows += [("Measure", type(measure).__name__), *_parameter_rows(result, measure)]
    if not result.searched:
        return [*rows, *_parameter_rows(result, settings, only=_USED_IN_SCORING)]
    rows += [("Algorithm", settings.algorithm.title), *_parameter_rows(result, settings.algorithm)]
    return [*rows, *_parameter_rows(result, settings)]


def about_table(result: Ranking, options: ExportOptions) -> pd.DataFrame:
    """The parameters, units, notices, credit and methods as items and values."""
    units = {name: columns.unit(result.points, name) for name in result.points.columns}
    rows = [
        ("Title", title_of(result, options)),
        ("Data credit", credit_of(result, options)),
        *(("Data", note) for note in options.notes),
        *parameters(result),
        *((f"Unit of {name}", unit) for name, unit in units.items()),
        *(("Notice", notice) for notice in result.notices),
        ("Methods", methods(result)),
    ]
    return pd.DataFrame([row for row in rows if row[1]], columns=["item", "value"], dtype="str")


def methods(result: Ranking) -> str:
    """A paragraph for a paper's methods section."""
    measure, settings = result.measure, result.settings
    chosen = "; ".join(f"{name}: {value}" for name, value in _parameter_rows(result, measure, terse=True))
    ranking = (
        f"Each region r has an interestingness i(r) under the {type(measure).__name__} measure"
        f"{f' ({chosen})' if chosen else ''}, and regions are ranked by the reward i(r)·|r|^β, where |r| is "
        f"the number of points and β = {settings.beta:g}."
    )
    framework = (
        f"with {program()}, which follows the reward-based region discovery framework of Eick and colleagues"
    )
    if not result.searched:
        given = "The regions were given in advance, not searched for, and were not tested for significance."
        opening = f"Regions of {result.n_used:,} points were scored {framework}."
        return " ".join([opening, ranking, given, *result.statistics_text])
    search = (
        f"The {settings.algorithm.title} algorithm looked for disjoint, contiguous regions, with random seed "
        f"{settings.seed}."
    )
    outlines = (
        "A region's area is that of its locations' Voronoi cells, trimmed at unsampled ground. Its footprint "
        "is a smoothed outline of those cells, which covers its own points only."
    )
    opening = f"We searched {result.n_used:,} points {framework}."
    how = [
        search,
        settings.algorithm.description(tested=not result.measure.sampling),
        _testing(result),
        *result.statistics_text,
    ]
    return " ".join(filter(None, [opening, ranking, *how, outlines]))


def _testing(result: Ranking) -> str:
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
    defined = (
        "A p-value is the share of the data sets, the real one included, whose best candidate anywhere is at "
        "least as strong, so it allows for the search over places, shapes, sizes and patterns; the smallest "
        f"possible is {1 / (shuffles + 1):.3g}."
    )
    if settings.algorithm.needs_shuffles:
        kept = f"Only regions with p ≤ {settings.alpha:g} are reported."
    else:
        kept = f"Regions with p > {settings.alpha:g} are listed too, and marked as possibly due to chance."
    return " ".join([repeated, defined, kept, result.p_value_meaning])


def _parameter_rows(
    result: Ranking, item: Configurable, terse: bool = False, only: Collection[str] | None = None
) -> list[tuple[str, str]]:
    """An item's parameters as names and values. `terse` prefers symbols, and leaves out what is unset."""
    rows, details = [], {} if item is result.measure else _automatic_values(result)
    for name, declaration in item.parameters().items():
        if only is not None and name not in only:
            continue
        value, title, drawn = getattr(item, name), declaration.title, details.get(name)
        if value is None and isinstance(drawn, int | float):
            words = f"{_worded(result, declaration, float(f'{drawn:.5g}'))} (automatic)"
        elif value is None and isinstance(drawn, str):
            words = f"{drawn} (automatic)"
        else:
            words = _worded(result, declaration, value)
        if not terse:
            rows.append((f"{title} ({declaration.symbol})" if declaration.symbol else title, words))
        elif value not in (None, ()):
            rows.append((declaration.symbol or title[:1].lower() + title[1:], words))
    return rows


def _automatic_values(result: Ranking) -> dict[str, Any]:
    """What the search chose for the settings that were left open, by their names."""
    return {
        **result.details,
        "permutations": result.details.get("shuffles"),
        "null": result.settings.null_model.key,
    }


def _worded(result: Ranking, declaration: Parameter, value: Any) -> str:
    if value is None or value == ():
        return declaration.when_unset
    if isinstance(value, tuple):
        words = [_worded(result, declaration, each) for each in value]
        return ", ".join(f"{{{each}}}" if isinstance(value[0], tuple) else each for each in words)
    if isinstance(value, Class):
        return _class_with_cut(result, value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    unit = "" if declaration.unit == "m" and not Frame(result.points.crs).on_ellipsoid else declaration.unit
    return f"{value:,.12g} {unit}".strip() if isinstance(value, float) else f"{value} {unit}".strip()


def _class_with_cut(result: Ranking, cls: Class) -> str:
    """A class with the value at which it is cut, and its unit."""
    points, located = result.points, result.points.geometry.count_coordinates() > 0
    if cls.column not in points.columns:  # a parent in a class hierarchy
        return cls.name
    if result.allowed_for and cls.test in ("high", "low") and columns.kind(points[cls.column]) == "number":
        return f"{cls.name} (cut on the residuals)"
    member = cls.apply(points if located.all() else points[located])
    rule = f"{member.rule} {columns.unit(points, cls.column) if member.cut is not None else ''}".strip()
    if cls.test in ("high", "low"):
        return f"{cls.name} ({rule})"
    return cls.name if member.cut is None else rule
