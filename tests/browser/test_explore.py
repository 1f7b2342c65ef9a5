import numpy as np
import pandas as pd

from tests.planting import disc

HOSTILE = "![x](y) <b>@@="


def survey(folder, plant=True):
    """Cu and an awkwardly named column are high in one disc, and Zn varies widely in another."""
    rng = np.random.default_rng(0)
    xy, logs = rng.random((1200, 2)), rng.normal(size=(4, 1200))
    if plant:
        logs[:2] += 2 * disc(xy, radius=0.2)
        logs[2] *= 1 + 4 * disc(xy, (0.75, 0.25), 0.2)
    table = pd.DataFrame(np.exp(logs.T), columns=["Cu", HOSTILE, "Zn", "Pb"])
    table.assign(lon=20 + xy[:, 0], lat=xy[:, 1]).to_csv(folder / "survey.csv", index=False)
    return folder / "survey.csv"


def patterns(dashboard):
    return [row[1] for row in dashboard.table("findings")[1:]]


def narrow(dashboard, column, kind):
    dashboard.choose("About column", column).page.mouse.move(
        0, 0
    )  # or the table's toolbar covers the next box
    dashboard.choose("Kind of finding", kind)


def test_findings_are_listed_filtered_and_opened_in_discover(dashboard, tmp_path):
    dashboard.open("data").upload(survey(tmp_path)).go("Explore").click("Search")
    found = patterns(dashboard)
    assert found[0] == f"Cu↑, {HOSTILE}↑" and "high variance: Zn" in found
    assert f"{HOSTILE} " in dashboard.text() and "provisional" not in dashboard.text()
    assert dashboard.download("Findings").decode("utf-8-sig").count("\n") == len(found) + 1

    narrow(dashboard, "Cu", "Hot and cold spots")
    assert patterns(dashboard)[0] == "often Cu↑" and all(" Cu" in x for x in patterns(dashboard))
    narrow(dashboard, "Zn", "Variance")
    dashboard.click_row("findings", patterns(dashboard).index("high variance: Zn"))
    sentence = dashboard.page.locator(".st-key-sentence p").first.inner_text().split(". ", 1)[1]
    assert "variance of Zn" in sentence
    assert sentence in dashboard.click("Open in Discover").page.locator(".st-key-sentence").inner_text()
    assert sentence in dashboard.go("Explore").text()


def test_noise_gives_a_plain_nothing(dashboard, tmp_path):
    dashboard.open("data").upload(survey(tmp_path, plant=False)).go("Explore").click("Search")
    assert "Nothing stands out from chance" in dashboard.text()


def test_early_findings_are_provisional_and_stay_so_after_cancel(dashboard):
    dashboard.open("explore").click("Search", jobs=False)
    dashboard.page.get_by_text("Not yet corrected for the whole search").wait_for(timeout=120_000)
    text = dashboard.click("Cancel").text()
    assert "provisional" in text and "The search was stopped" in text and "Findings (CSV)" not in text
