"""The dashboard's map for notebooks, with no server behind it."""

import pydeck

from .. import columns
from ..colours import colour_by, member_colouring
from ..result import Result
from .map_points import placed, point_layer, point_media
from .map_shapes import basemap_layer, region_layers
from .maps import deck


def to_deck(
    result: Result,
    *,
    colour: str | None = None,
    footprints: bool = False,
    tiles: bool = False,
    width: int = 800,
    height: int = 500,
) -> pydeck.Deck:
    """The points and the numbered regions, with tooltips. The map carries all its data within it.

    `colour` names a column to colour the points by. `tiles` fetches an online background.
    `width` is the number of pixels to expect, for the first zoom.
    """
    place = placed(result.points)
    values = None if colour is None else columns.column(result.points, colour)
    colouring = member_colouring(result) if values is None else colour_by(values, str(colour))
    dots = point_layer(place, point_media(place, colouring, values, result.labels))
    under, over = region_layers(place, result, footprints, colour is None, None, 0)
    lines = [] if place.canvas.kind == "plane" else [basemap_layer(place)]
    shown = deck(place, [*lines, *under, dots, *over], tiles, (width, height))
    shown.height = height
    return shown
