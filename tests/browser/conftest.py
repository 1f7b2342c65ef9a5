"""One server for the session. A test asks for `dashboard`, a `driver.Dashboard`::

def test_a_file_is_read(dashboard, tmp_path):
    dashboard.open("data").upload(tmp_path / "wells.csv").go("Discover").slide("Threshold", 2)
    assert "regions" in dashboard.text()
"""

import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The running dashboard's URL. Its output is in pytest's temporary folder, under server0."""
    with driver.serve(tmp_path_factory.mktemp("server") / "output.txt") as (url, _):
        yield url


@pytest.fixture
def dashboard(browser, server):
    """A new visitor. The test fails if the page asked for anything beyond loopback."""
    visitor = driver.Dashboard(browser, server)
    yield visitor
    visitor.context.close()
    assert not visitor.blocked
