"""Shapes with their numbers, and users' own layers, as deck.gl layers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from ...core.memo import memo
from ..colours import OTHER, rgb
from ..numbering import number_anchor, region_number
from ..places.overlay import EDGE, FILL_OPACITY, Overlay
from .media import Media
from .points import Placed

Layer = dict[str, Any]
INK = [31, 42, 51]

_FEW_VERTICES = 20_000  # shapes with more are simplified


@dataclass(frozen=True, eq=False)
class Outlines:
    """Extra shapes for a map, such as grid cells.

    Parameters
    ----------
    shapes
        In the points' CRS.
    label
        Their entry in the legend, if any.
    colour, filled, faint
        How they look. Faint ones have a thin, pale line.
    numbered
        Whether each shows its index label plus 1, and can be clicked as a region can.
    tips
        A tooltip for each numbered shape.
    """

    shapes: gpd.GeoSeries
    label: str = ""
    colour: str = OTHER
    filled: bool = False
    faint: bool = False
    numbered: bool = False
    tips: Sequence[str] = ()


def outline_layers(place: Placed, outlines: Outlines, index: int) -> tuple[list[Layer], list[Layer]]:
    """The layers of extra shapes that go under the points, and those that go over them."""
    colour = rgb(outlines.colour)
    style = {
        "line": [*colour, 110 if outlines.faint else 255],
        "fill": [*colour, 45 * outlines.filled],
        "width": 1,
    }

    def build() -> tuple[Media, list[dict[str, Any]]]:
        shapes = drawable(place, outlines.shapes)
        if not outlines.numbered:
            return features(shapes, [style] * len(shapes)), []
        labels = outlines.shapes.index.tolist()
        tips = outlines.tips if len(outlines.tips) else [str(region_number(each)) for each in labels]
        targets = [click_target(label, tip) for label, tip in zip(labels, tips, strict=True)]
        numbers = [
            target | number(place, shape, str(region_number(label)), [*colour, 255])
            for target, shape, label in zip(targets, shapes, labels, strict=True)
            if not shape.is_empty
        ]
        return features(shapes, [style | each for each in targets]), numbers

    version = place.token, style, outlines.numbered, tuple(outlines.tips)
    media, numbers = memo(outlines.shapes, "outlines", build, version)
    # Only a fill can be clicked, so a numbered shape has one even if it is transparent.
    options = {"filled": outlines.filled or outlines.numbered, "pickable": outlines.numbered}
    over = [number_layer(f"numbers {index}", numbers)] if numbers else []
    return [shape_layer(f"outlines {index}", media, **options)], over


def overlay_layer(place: Placed, overlay: Overlay, index: int) -> Layer:
    """The layer of a user's own polygons or lines, as far as they lie near the points."""

    def build() -> Media:
        near = place.canvas.from_flat(place.box + np.array([[-1], [1]]) * np.ptp(place.box, axis=0).max())
        shapes = drawable(place, overlay.shapes)
        seen = np.flatnonzero(shapely.intersects(shapely.envelope(shapes), shapely.box(*near.ravel())))
        colours, labels, styles = overlay.colouring.rgb.tolist(), overlay.colouring.labels, []
        for code, filled in zip(overlay.colouring.codes[seen], overlay.filled[seen], strict=True):
            style = {"fill": [*colours[code], 0], "line": colours[code], "width": 1.2}
            if filled:
                style = {"fill": [*colours[code], round(255 * FILL_OPACITY)], "line": rgb(EDGE), "width": 0.5}
            styles.append(style | {"tip": _literal(labels[code])})
        return features(shapes[seen], styles)

    media = memo(overlay, "features", build, place.token)
    options = {"pickable": bool(overlay.colouring.title), "filled": bool(overlay.filled.any())}
    return shape_layer(f"overlay {index}", media, getPointRadius=3, **options)


def shape_layer(name: str, data: Any, **options: Any) -> Layer:
    """The layer that shows `features`, each with the ``fill``, ``line`` and ``width`` of its properties."""
    return {
        "@@type": "GeoJsonLayer",
        "id": name,
        "data": data,
        "getFillColor": "@@=properties.fill",
        "getLineColor": "@@=properties.line",
        "getLineWidth": "@@=properties.width",
        "lineWidthUnits": "pixels",
        "pointRadiusUnits": "pixels",
        "getPointRadius": 7,
        "lineMiterLimit": 2,
        **options,
    }


def number_layer(name: str, numbers: list[dict[str, Any]]) -> Layer:
    """The layer that shows each `number` on a badge that can be clicked, the first on top."""
    return {
        "@@type": "TextLayer",
        "id": name,
        "data": numbers[::-1],
        "pickable": True,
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


def number(place: Placed, shape: shapely.Geometry, text: str, line: list[int]) -> dict[str, Any]:
    """A badge inside the shape, or just above a shape so small that the badge would hide it."""
    part, at = number_anchor(shape)
    corners, shift = shapely.get_coordinates(part), [0, 0]
    if np.ptp(place.canvas.flat(corners), axis=0).max() < np.ptp(place.box, axis=0).max() / 12:
        at, shift = corners[corners[:, 1].argmax()], [10, -12]
    return {"text": _literal(text), "at": at.tolist(), "shift": shift, "line": line, "ink": [*INK, line[3]]}


def click_target(region: int, tip: str) -> dict[str, Any]:
    """The properties that give a shape or a badge its tooltip, and say what a click on it selects."""
    return {"region": region, "tip": _literal(tip)}


def drawable(place: Placed, shapes: gpd.GeoSeries, rough: bool = False) -> np.ndarray:
    """The shapes on the canvas, without detail far below a pixel of the whole map; if `rough`, below one.

    Few shapes keep more: what shows when each one fills the map. Every corner adds to the time of a frame.
    """
    placed, tolerance = (
        place.canvas.shapes(shapes),
        np.ptp(place.canvas.from_flat(place.box), axis=0).max() / 4000,
    )
    if shapely.get_num_coordinates(placed).sum() < _FEW_VERTICES:
        west, south, east, north = shapely.bounds(placed).T
        tolerance = np.fmin(tolerance, np.maximum(east - west, north - south) / 600)
    tolerance = tolerance * (8 if rough else 1)
    least = np.min(tolerance, where=tolerance > 0, initial=1)
    return shapely.transform(
        shapely.simplify(placed, tolerance), lambda xy: xy.round(1 - int(np.floor(np.log10(least))))
    )


def features(shapes: np.ndarray, properties: Sequence[dict[str, Any]]) -> Media:
    """Shapes on the canvas as GeoJSON. Small ones come last, so that they lie on top and can be clicked."""
    order = np.argsort(-shapely.area(shapes), kind="stable")
    return collection(
        [feature(shapes[each], **properties[each]) for each in order if not shapes[each].is_empty]
    )


def feature(shape: shapely.Geometry, **properties: Any) -> str:
    """One shape as GeoJSON."""
    return (
        f'{{"type":"Feature","properties":{json.dumps(properties)},"geometry":{shapely.to_geojson(shape)}}}'
    )


def collection(texts: Sequence[str]) -> Media:
    """What `feature` gave, as one file."""
    return Media(f'{{"type":"FeatureCollection","features":[{",".join(texts)}]}}'.encode())


def _literal(text: str) -> str:
    """deck.gl takes a text that starts with "@@" for an expression."""
    return text.replace("@@", "@ @")
