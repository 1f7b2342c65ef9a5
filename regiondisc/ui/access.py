"""Who may see the list of projects: only a browser that came by the link which the launcher gives.

The link holds a token that is new at each start. It is exchanged for a cookie, and leaves the address bar.
"""

import secrets
import threading
import webbrowser

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse

LOGIN = "login"

_TOKEN = secrets.token_hex(24)
# Other users of the computer can read a browser's command line, so the token there works only once.
_single_use: set[str] = set()


def is_owner() -> bool:
    """Whether this tab's browser came by the link."""
    return _is_token(st.context.cookies.get(_cookie_name()))


def announce() -> None:
    """Print the link, and open it in a browser unless the server is headless."""
    print(
        f"\n  regiondisc is running. Open it here, with your saved projects:\n    {_link(_TOKEN)}\n"
        f"  Keep that link to yourself. Other visitors use {_server()}/\n",
        flush=True,
    )
    if not st.get_option("server.headless"):
        _single_use.add(token := secrets.token_hex(24))
        threading.Thread(target=webbrowser.open, args=(_link(token),), daemon=True).start()


async def log_in(request: Request) -> RedirectResponse:
    """The link's route. With a wrong token it leads to the dashboard all the same, as any visitor."""
    token, response = request.query_params.get("token", ""), RedirectResponse(f"{base_path()}/", 303)
    if _is_token(token) or token in _single_use:
        _single_use.discard(token)
        secure = request.url.scheme == "https"
        response.set_cookie(_cookie_name(), _TOKEN, path=base_path() or "/", secure=secure, httponly=True)
    return response


def base_path() -> str:
    """What all the server's paths start with: nothing, or a slash and a name."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def _is_token(text: object) -> bool:
    return isinstance(text, str) and secrets.compare_digest(text.encode(errors="replace"), _TOKEN.encode())


def _cookie_name() -> str:
    """Browsers share cookies among the ports of a host, and each server has its own token."""
    return f"regiondisc-{st.get_option('server.port')}"


def _link(token: str) -> str:
    return f"{_server()}/{LOGIN}?token={token}"


def _server() -> str:
    address = st.get_option("server.address")
    host = st.get_option("browser.serverAddress") if address in (None, "0.0.0.0", "::") else address
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}{base_path()}"
