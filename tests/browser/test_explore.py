import io

import numpy as np
import pandas as pd
import pytest

from tests.planting import disc

HOSTILE = "![x](y) <b>@@="


def survey(folder, plant=True):
    """Cu and an awkwardly named column are high in one disc, Zn varies in another, and Pb has a spike."""
    rng = np.random.default_rng(0)
    xy, logs = rng.random((1200, 2)), rng.normal(size=(4, 1200))
    if plant:
        logs[:2] += 2 * disc(xy, radius=0.2)
        logs[2] *= 1 + 4 * disc(xy, (0.75, 0.25), 0.2)
        logs[3] += 5 * disc(xy, (0.85, 0.85), 0.08)
    table = pd.DataFrame(np.exp(logs.T), columns=["Cu", HOSTILE, "Zn", "Pb"])
    table.assign(lon=20 + xy[:, 0], lat=xy[:, 1]).to_csv(folder / "survey.csv", index=False)
    return folder / "survey.csv"


def headlines(dashboard):
    return [row[1] for row in dashboard.table("places")[1:]]


def found(dashboard):
    return dashboard.page.locator(".st-key-found").inner_text()


def narrow(dashboard, label, option):
    dashboard.page.mouse.move(0, 0)  # or the table's toolbar covers the box
    return dashboard.choose(label, option)


def test_places_are_listed_in_two_orders_filtered_and_opened_in_discover(dashboard, tmp_path):
    dashboard.open("data").upload(survey(tmp_path)).go("Explore").click("Search")
    assert headlines(dashboard)[0] == f"Cu↑, {HOSTILE}↑" and "often Cu↑" in str(dashboard.table("findings"))
    assert f"{HOSTILE} " in dashboard.text() and "provisional" not in dashboard.text()
    every = pd.read_csv(io.BytesIO(dashboard.download("Findings")))
    assert found(dashboard) == f"{every['place'].nunique()} places, {len(every)} findings"
    assert "Pb" in headlines(dashboard.click("Small intense anomalies"))[0]

    narrow(dashboard, "About column", "Pb")
    some = pd.read_csv(io.BytesIO(dashboard.download("Findings")))
    assert (
        f"{len(some)} of {len(every)} findings" in found(dashboard)
        and some["pattern"].str.contains("Pb").all()
    )
    assert some.loc[0, ["longitude", "latitude"]].tolist() == pytest.approx([20.85, 0.85], abs=0.08)

    narrow(narrow(dashboard, "About column", "Zn"), "Kind of finding", "Variance")
    dashboard.click_row("places", headlines(dashboard).index("high variance: Zn"))
    sentence = dashboard.page.locator(".st-key-sentence p").first.inner_text().split(". ", 1)[1]
    assert "variance of Zn" in sentence
    assert sentence in dashboard.click("Open in Discover").page.locator(".st-key-sentence").inner_text()
    dashboard.page.go_back()
    assert sentence in dashboard.wait().text()

    dashboard.choose("Layer", "Kola soils").choose("Columns to search", "Sr").click("Search")
    assert " of " not in found(dashboard) and "Sr" in headlines(dashboard)[0]


def test_a_second_search_keeps_the_first_and_both_survive_a_reload(dashboard, tmp_path):
    dashboard.open("data").upload(survey(tmp_path)).go("Explore").choose("Columns to search", "Cu").click(
        "Search"
    )
    first = headlines(dashboard)
    assert headlines(dashboard.choose("Columns to search", "Pb")) == first
    second = headlines(dashboard.click("Search"))
    dashboard.reload()
    assert headlines(dashboard.wait()) == second != first
    assert headlines(dashboard.choose("Findings on show", "Search of Cu")) == first


def test_noise_gives_a_plain_nothing(dashboard, tmp_path):
    dashboard.open("data").upload(survey(tmp_path, plant=False)).go("Explore").click("Search")
    assert "Nothing stands out from chance" in dashboard.text()


def test_early_findings_are_provisional_and_stay_so_after_cancel(dashboard):
    dashboard.open("explore").click("Search", jobs=False)
    dashboard.page.get_by_text("Not yet corrected for the whole search").wait_for(timeout=120_000)
    text = dashboard.click("Cancel").text()
    assert "provisional" in text and "The search was stopped" in text and "Findings (CSV)" not in text
