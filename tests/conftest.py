"""The one browser of a test session, and a data folder for each test in place of the user's own."""

import os
import secrets

import pytest

from tests.browser import driver


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / f"data-{secrets.token_hex(4)}"
    monkeypatch.setenv("REGIONDISC_DATA_FOLDER", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def data_folder_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGIONDISC_DATA_FOLDER", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        give_up = pytest.fail if os.environ.get("REGIONDISC_REQUIRE_BROWSER") else pytest.skip
        give_up("There is no chromium on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield driver.start_chromium(playwright)
