"""Serving bulky map data outside the page's own messages.

Streamlit's media files can vanish during reruns, and a failed fetch leaves old shapes on a map.
"""

import weakref

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...display.deck.media import Media
from .. import access

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_served: weakref.WeakValueDictionary[str, Media] = weakref.WeakValueDictionary()


def served_url(media: Media) -> str:
    """The path at which the bytes are served for as long as the object lives."""
    _served[media.name] = media
    return f"{access.base_path()}/map-data/{media.name}"


def map_data_route() -> Route:
    """The route that answers those paths."""
    return Route(access.base_path() + "/map-data/{name}", _answer)


async def _answer(request: Request) -> Response:
    media = _served.get(request.path_params["name"])
    if media is None:
        return Response(status_code=404)
    return Response(media.content, headers=_HEADERS, media_type=media.mimetype)
