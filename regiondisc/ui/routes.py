"""What the server answers beside Streamlit's pages: the launcher's link, downloads and map data.

Streamlit's own downloads are deleted as soon as two reruns have ended, in whichever tab.
"""

import secrets
import threading
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from . import access
from .widgets.media import map_data_route

KEPT_SECONDS = 120

_files: dict[str, Response] = {}


def routes() -> list[Route]:
    """The routes, for `st.App`."""
    base = access.base_path()
    return [
        Route(f"{base}/{access.LOGIN}", access.log_in),
        Route(base + "/download/{token}", _download),
        map_data_route(),
    ]


def offer(content: bytes | str, file_name: str, mime: str) -> str:
    """Serve a file for `KEPT_SECONDS`, and return its path, which cannot be guessed."""
    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(file_name, safe='')}",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    token = secrets.token_hex(16)
    _files[token] = Response(content, headers=headers, media_type=mime)
    expiry = threading.Timer(KEPT_SECONDS, _files.pop, [token])
    expiry.daemon = True
    expiry.start()
    return f"{access.base_path()}/download/{token}"


async def _download(request: Request) -> Response:
    expired = PlainTextResponse("This download has expired. Press its button again.", 404)
    return _files.get(request.path_params["token"], expired)
