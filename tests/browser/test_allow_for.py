import numpy as np
import pandas as pd

from tests.planting import disc


def test_one_click_allows_for_depth_and_the_view_says_which_region_survives(dashboard, tmp_path):
    """Shallow wells are polluted, and crowd in the west. The disc in the east is polluted at any depth."""
    rng = np.random.default_rng(0)
    xy = rng.random((1500, 2))
    shallow = rng.random(1500) < np.where(disc(xy, (0.25, 0.5), 0.22), 0.95, 0.1)
    polluted = rng.random(1500) < np.where(shallow | disc(xy, (0.78, 0.5), 0.15), 0.85, 0.08)
    depth = np.where(shallow, 20, 150) * rng.lognormal(0, 0.2, 1500)
    table = pd.DataFrame({"longitude": xy[:, 0], "latitude": xy[:, 1], "polluted": polluted, "depth": depth})
    table.assign(district=np.where(xy[:, 0] < 0.5, "West", "East")).to_csv(
        tmp_path / "wells.csv", index=False
    )

    dashboard.open("data").upload(tmp_path / "wells.csv").go("Discover")
    dashboard.choose("Question", "unusually common").slide("Reward for cold", 0).click("Other columns")
    assert "depth is lower here" in dashboard.text() and "district is" not in dashboard.text()
    dashboard.click("Allow for this")
    assert "depth" in dashboard.widget("stMultiSelect", "Allow for").inner_text()
    assert "This allows for depth." in dashboard.text()
    dashboard.click("With and without allowing for depth")
    assert "region 2 is still there; region 1 is explained away" in dashboard.text()

    dashboard.choose("Allow for", "a regional trend").fill("Width of the regional trend", 1)
    assert "1 km wide is too narrow" in dashboard.text()
    assert "a regional trend 90 km wide" in dashboard.fill("Width of the regional trend", 90).text()
