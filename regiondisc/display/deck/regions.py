"""A result's regions as deck.gl layers: filled footprints, outlined hulls, and numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from ...core.memo import memo
from ...ranking import Ranking
from ...space.areas.words import counted_rows
from ..areas import OVER_COLOURS
from ..colours import OTHER, doubtful, region_colouring, rgb
from ..numbering import region_numbers
from ..places.names import region_titles
from ..verdicts import overlap_verdicts
from .choropleth import has_tooltips
from .media import Media
from .points import Placed
from .shapes import INK, Layer, click_target, drawable, features, number, number_layer, shape_layer

MOST_NUMBERS = 40
MOST_NUMBERS_IF_DOUBTFUL = 6


class _Drawn(NamedTuple):
    """A result's regions on the canvas. `shapes` are the footprints, in the order of the regions."""

    shapes: np.ndarray
    footprints: Media
    hulls: Media
    numbers: list[dict[str, Any]]


def region_layers(
    place: Placed,
    result: Ranking,
    hulls: bool,
    coloured: bool,
    selected: int | None,
    patterns: Sequence[str] = (),
) -> tuple[list[Layer], list[Layer]]:
    """The layers that go under the points, and those that go over them. Not `coloured`, all are grey."""
    drawn = memo(result, "regions", lambda: _draw(place, result, coloured, patterns), (coloured, *patterns))
    under = [shape_layer("regions", drawn.footprints.inline_if_small(), pickable=not has_tooltips(place))]
    if hulls:
        under.append(shape_layer("hulls", drawn.hulls.inline_if_small(), filled=False))
    over = [number_layer("numbers", drawn.numbers)]
    if selected is not None:
        shape = drawn.shapes[[result.regions.index.get_loc(selected)]]
        style = [{"line": INK, "fill": [0, 0, 0, 0], "width": 2}]
        outline = memo(result, "selected", lambda: features(shape, style), (drawn.footprints.name, selected))
        over.insert(0, shape_layer("selected", outline.inline_if_small(), filled=False))
    return under, over


def region_box(place: Placed, result: Ranking, region: int) -> np.ndarray:
    """Two corners, in flat units, round a region and a little of its surroundings."""
    corners = place.canvas.flat(shapely.get_coordinates(place.canvas.shapes(result.footprints.loc[[region]])))
    low, high = corners.min(axis=0), corners.max(axis=0)
    margin = (high - low).max() / 8 or np.ptp(place.box, axis=0).max() / 100
    return np.array([low - margin, high + margin])


def _draw(place: Placed, result: Ranking, coloured: bool, patterns: Sequence[str]) -> _Drawn:
    regions, colouring = result.regions, region_colouring(result, patterns)
    rough = result.annotations.rough
    shapes = drawable(place, result.footprints, rough)
    colours = colouring.rgb[colouring.codes].tolist() if coloured else [rgb(OTHER)] * len(regions)
    names, faint, verdicts = region_numbers(result), doubtful(result), overlap_verdicts(result)
    titles = [*region_titles(result, MOST_NUMBERS), *(f"Region {each}" for each in names[MOST_NUMBERS:])]
    fills: list[dict[str, Any]] = []
    lines: list[dict[str, Any]] = []
    numbers: list[dict[str, Any]] = []
    for each, region in enumerate(regions.itertuples()):
        colour, failed = colours[each], faint[each]
        target = click_target(each, _tip(result, region, titles[each], failed, verdicts[each]))
        fill, line, width = (18, 110, 1) if failed else (70 if coloured else 30, 255, 1.4)
        style = {"fill": [*colour, fill], "line": [*colour, line], "width": width}
        if place.areas is not None and not (coloured or failed):  # It must show on any colour, and hide none.
            style = {"fill": [0, 0, 0, 0], "line": [*rgb(OVER_COLOURS), 255], "width": 2}
        fills.append(target | style)
        lines.append({"fill": [0, 0, 0, 0], "line": [*colour, 60 if failed else 150], "width": 1})
        if (
            len(numbers) < (MOST_NUMBERS_IF_DOUBTFUL if failed else MOST_NUMBERS)
            and not shapes[each].is_empty
        ):
            text = f"({names[each]})" if failed else str(names[each])
            numbers.append(target | number(place, shapes[each], text, [*colour, line]))
    return _Drawn(
        shapes, features(shapes, fills), features(drawable(place, regions.geometry, rough), lines), numbers
    )


def _tip(result: Ranking, region: Any, title: str, failed: bool, verdict: str) -> str:
    lines = [f"{title}: {region.pattern}", counted_rows(region.n_points, result.points)]
    if pd.notna(region.p_value):
        lines.append(f"p = {region.p_value:.2g}" + (", could be chance" if failed else ""))
    if verdict:
        lines.append(f"p together = {region.p_together:.2g}, {verdict}")
    return "\n".join(lines)
