"""Regions, other outlines and the basemap as deck.gl layers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...core.memo import memo
from ...ranking import Ranking
from ..colours import OTHER, doubtful, region_colouring, rgb
from ..numbering import region_numbers
from .media import Media
from .points import Placed

MOST_NUMBERS = 40
MOST_NUMBERS_IF_DOUBTFUL = 6

_BASEMAP_COLOURS = {"coast": "#8fa3b0", "lake": "#b3cbd9", "border": "#cdbfc4"}
_STYLED_BY_FEATURE = {
    "@@type": "GeoJsonLayer",
    "getFillColor": "@@=properties.fill",
    "getLineColor": "@@=properties.line",
    "getLineWidth": "@@=properties.width",
    "lineWidthUnits": "pixels",
    "pointRadiusUnits": "pixels",
    "getPointRadius": 7,
    "lineMiterLimit": 2,
}


@dataclass(frozen=True, eq=False)
class Outlines:
    """Extra shapes for a map, such as grid cells, in the points' CRS. `label` goes in the legend."""

    shapes: gpd.GeoSeries
    label: str = ""
    colour: str = OTHER
    filled: bool = False


def region_layers(
    place: Placed,
    result: Ranking,
    footprints: bool,
    coloured: bool,
    selected: int | None,
    patterns: Sequence[str] = (),
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The layers that go under the points, and those that go over them. Not `coloured`, all are grey."""
    shapes, media, numbers = memo(
        result,
        ("regions", footprints),
        lambda: _regions(place, result, footprints, coloured, patterns),
        (coloured, *patterns),
    )
    under = [_STYLED_BY_FEATURE | {"id": "regions", "data": media.inline_if_small(), "pickable": True}]
    over = [_number_layer(numbers)]
    if selected is not None:
        shape = shapes[[result.regions.index.get_loc(selected)]]
        style = [{"line": [31, 42, 51], "fill": [0, 0, 0, 0], "width": 2.5}]
        outline = memo(result, "selected", lambda: _features(shape, style), (media.name, selected))
        over.insert(
            0, _STYLED_BY_FEATURE | {"id": "selected", "data": outline.inline_if_small(), "filled": False}
        )
    return under, over


def outline_layer(place: Placed, outlines: Outlines, index: int) -> dict[str, Any]:
    """The layer for extra shapes."""
    colour = rgb(outlines.colour)
    style = {"line": colour, "fill": [*colour, 45], "width": 1}

    def build() -> Media:
        shapes = _drawable(place, outlines.shapes)
        return _features(shapes, [style] * len(shapes))

    media = memo(outlines.shapes, "outlines", build, (place.token, outlines.colour))
    return _STYLED_BY_FEATURE | {"id": f"outlines {index}", "data": media, "filled": outlines.filled}


def basemap_layer(place: Placed) -> dict[str, Any]:
    """The layer of coasts, borders and lakes."""

    def build() -> Media:
        lines = place.canvas.basemap(place.canvas.from_flat(place.box))
        lines = lines.explode()
        corners, line = shapely.get_coordinates(np.asarray(lines), return_index=True)
        colours = np.array([rgb(_BASEMAP_COLOURS[kind]) for kind in lines.index]).reshape(-1, 3)[line[1:]]
        segments = np.hstack([corners[:-1], corners[1:], colours])[line[:-1] == line[1:]]
        return Media(
            pd.DataFrame(segments, columns=list("xyuvrgb"))
            .to_json(orient="records", double_precision=5)
            .encode()
        )

    return {
        "@@type": "LineLayer",
        "id": "basemap",
        "data": memo(place, "basemap", build),
        "getSourcePosition": "@@=[x, y]",
        "getTargetPosition": "@@=[u, v]",
        "getColor": "@@=[r, g, b]",
    }


def _regions(
    place: Placed, result: Ranking, footprints: bool, coloured: bool, patterns: Sequence[str]
) -> tuple[np.ndarray, Media, list[dict]]:
    regions, colouring, faint = result.regions, region_colouring(result, patterns), doubtful(result)
    shapes = _drawable(place, result.footprints if footprints else regions.geometry)
    styles: list[dict[str, Any]] = []
    numbers: list[dict[str, Any]] = []
    colours = colouring.rgb[colouring.codes].tolist() if coloured else [rgb(OTHER)] * len(regions)
    rows = zip(regions.itertuples(), region_numbers(result), colours, faint, shapes, strict=True)
    for region, number, colour, failed, shape in rows:
        told = {"region": len(styles), "tip": _tip(region, number, failed)}
        fill, line, width = (14, 110, 1) if failed else (55 if coloured else 20, 255, 1.8)
        styles.append(told | {"fill": [*colour, fill], "line": [*colour, line], "width": width})
        if len(numbers) < (MOST_NUMBERS_IF_DOUBTFUL if failed else MOST_NUMBERS) and not shape.is_empty:
            text = f"({number})" if failed else str(number).replace("@@", "@ @")  # "@@" starts an expression
            ink = {"text": text, "line": [*colour, line], "ink": [31, 42, 51, line]}
            numbers.append(ink | _number_place(place, shape, region.n_points))
    small_on_top = np.argsort(-shapely.area(shapes))
    return shapes, _features(shapes[small_on_top], [styles[each] for each in small_on_top]), numbers[::-1]


def _number_place(place: Placed, shape: shapely.Geometry, points: int) -> dict[str, Any]:
    """A number goes inside its region, or just above one whose points it would hide."""
    corners = shapely.get_coordinates(shape)
    if points < 12 or np.ptp(place.canvas.flat(corners), axis=0).max() < np.ptp(place.box, axis=0).max() / 12:
        return {"at": corners[corners[:, 1].argmax()].tolist(), "shift": [10, -12]}
    return {"at": shapely.get_coordinates(shapely.point_on_surface(shape))[0].tolist(), "shift": [0, 0]}


def _tip(region: Any, number: Any, failed: bool) -> str:
    lines = [f"Region {number}: {region.pattern}", f"{region.n_points:,} points"]
    if pd.notna(region.p_value):
        lines.append(f"p = {region.p_value:.2g}" + (", could be chance" if failed else ""))
    return "\n".join(lines)


def _number_layer(numbers: list[dict]) -> dict[str, Any]:
    return {
        "@@type": "TextLayer",
        "id": "numbers",
        "data": numbers,
        "getPosition": "@@=at",
        "getPixelOffset": "@@=shift",
        "getColor": "@@=ink",
        "getSize": 13,
        "characterSet": "auto",
        "fontFamily": "sans-serif",
        "fontWeight": 700,
        "background": True,
        "backgroundPadding": [5, 2],
        "backgroundBorderRadius": 9,
        "getBackgroundColor": [255, 255, 255, 225],
        "getBorderColor": "@@=line",
        "getBorderWidth": 1.2,
    }


def _drawable(place: Placed, shapes: gpd.GeoSeries) -> np.ndarray:
    """The shapes on the canvas, without detail far below a pixel of the whole map."""
    placed = place.canvas.shapes(shapes)
    if shapely.get_num_coordinates(placed).sum() < 20_000:
        return placed
    return shapely.simplify(placed, np.ptp(place.canvas.from_flat(place.box), axis=0).max() / 4000)


def _features(shapes: np.ndarray, properties: Sequence[dict[str, Any]]) -> Media:
    features = [
        f'{{"type":"Feature","properties":{json.dumps(each)},"geometry":{geometry}}}'
        for geometry, each, empty in zip(
            shapely.to_geojson(shapes), properties, shapely.is_empty(shapes), strict=True
        )
        if not empty
    ]
    return Media(f'{{"type":"FeatureCollection","features":[{",".join(features)}]}}'.encode())
