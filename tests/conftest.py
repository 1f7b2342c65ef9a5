"""The one browser of a test session."""

import os

import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if driver.CHROMIUM is None:
        give_up = pytest.fail if os.environ.get("REGIONDISC_REQUIRE_BROWSER") else pytest.skip
        give_up("There is no chromium on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield driver.start_chromium(playwright)
