"""The dashboard's map for notebooks, with no server behind it."""

import json
from typing import Any

import pydeck

from ... import columns
from ...ranking import Ranking
from ..colours import colour_by, member_colouring
from .camera import deck
from .media import Media, data_url
from .points import placed, point_layer, point_media
from .regions import region_layers
from .shapes import basemap_layer


def to_deck(
    result: Ranking,
    *,
    colour: str | None = None,
    footprints: bool = False,
    tiles: bool = False,
    width: int = 800,
    height: int = 500,
) -> pydeck.Deck:
    """The points and the numbered regions, with tooltips. The map carries all its data within it.

    Parameters
    ----------
    result
        Each region's footprint is filled, and its convex hull outlined.
    colour
        A column to colour the points by. Without one, points take their region's colour.
    footprints
        Draw only the footprints, without the hulls.
    tiles
        Fetch an online background.
    width, height
        In pixels. The map fills the width that it gets; `width` only sets the first zoom.
    """
    place = placed(result.points)
    values = None if colour is None else columns.column(result.points, colour)
    colouring = member_colouring(result) if values is None else colour_by(values, str(colour))
    positions = result.regions.index.get_indexer(result.labels)
    dots = point_layer(place, point_media(place, colouring, values, positions, True))
    under, over = region_layers(place, result, not footprints, colour is None, None)
    lines = [] if place.canvas.kind == "plane" else [basemap_layer(place)]
    shown = deck(
        place, [*lines, *map(_encoded, under), dots, *map(_encoded, over)], tiles, (width, height), data_url
    )
    shown.height = height
    return shown


def _encoded(layer: dict[str, Any]) -> dict[str, Any]:
    """pydeck pastes inline data into a script element, which a name holding ``</script>`` would end."""
    data = layer["data"]
    return layer if isinstance(data, Media) else layer | {"data": Media(json.dumps(data).encode())}
