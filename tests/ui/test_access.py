import asyncio
import queue
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from starlette.requests import Request

from regiondisc.ui import access


def gets_cookie(link):
    request = Request(
        {"type": "http", "path": "/", "headers": [], "query_string": urlsplit(link).query.encode()}
    )
    with ThreadPoolExecutor(1) as pool:  # after a browser test, this thread's event loop is Playwright's
        response = pool.submit(asyncio.run, access.log_in(request)).result()
    return "HttpOnly" in response.headers.get("set-cookie", "")


def test_the_opened_link_works_once_and_the_printed_one_until_the_server_stops(monkeypatch, capsys):
    options = {"server.address": "127.0.0.1", "server.port": 8600, "server.baseUrlPath": "maps"}
    monkeypatch.setattr(access.st, "get_option", options.get)
    monkeypatch.setattr(access.webbrowser, "open", (links := queue.Queue()).put)
    access.announce()
    opened, printed = links.get(timeout=60), re.search(r"\S+token=\w+", capsys.readouterr().out)[0]
    assert opened.startswith("http://127.0.0.1:8600/maps/login?token=")
    assert [gets_cookie(link) for link in (opened, opened, printed, printed)] == [True, False, True, True]
    assert not any(map(gets_cookie, [printed[:-1], "/login", "/login?token=", "/login?token=%C3%A9"]))
