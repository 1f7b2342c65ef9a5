"""A deck: some layers, under a camera that shows all of their points."""

import json
from typing import Any
from urllib.parse import quote

import numpy as np
import pydeck

from .media import Serve, with_urls
from .points import Placed

_OFFLINE_STYLE = "data:application/json," + quote(json.dumps({"version": 8, "sources": {}, "layers": []}))
_TOOLTIP = {"text": "{tip}", "style": {"backgroundColor": "#1f2a33", "color": "white", "borderRadius": "4px"}}


def deck(
    place: Placed, layers: list[dict[str, Any]], tiles: bool, size: tuple[int, int], serve: Serve
) -> pydeck.Deck:
    """The layers under a camera that shows all points on a map of `size` pixels."""
    x, y = place.canvas.from_flat(place.box.mean(axis=0, keepdims=True))[0].tolist()
    room = np.minimum(0.9 * np.array(size), np.array(size) - 52)  # a number may stand above the topmost point
    zoom = float(np.log2((room / np.ptp(place.box, axis=0)).min()))
    # Streamlit resets the camera only if the view differs. With the layer's token in it, a new layer does.
    view: dict[str, Any] = {"controller": {"dragRotate": False}, "layer": place.token}
    if place.canvas.kind == "mercator":
        view |= {"@@type": "MapView", "repeat": True}
        start = {"longitude": x, "latitude": y, "zoom": min(zoom + np.log2(360 / 512), 22)}
        start |= {"minZoom": -1, "maxZoom": 22}
    else:
        view |= {"@@type": "OrthographicView", "flipY": False}
        start = {"target": [x, y, 0], "zoom": zoom}
    online = tiles and place.canvas.kind == "mercator"
    return pydeck.Deck(
        [with_urls(layer, serve) for layer in layers],
        views=[view],
        initial_view_state=start,
        map_provider="carto" if online else None,
        map_style="light" if online else _OFFLINE_STYLE,
        tooltip=_TOOLTIP,
    )
