import io
import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from tests.browser import driver

HOSTILE = "![x](http://example.invalid/y) <b>@@= :smile: \\"


@pytest.fixture
def soils(tmp_path):
    """As and Cu are raised round one centre, and Ni and the oddly named column round another."""
    rng = np.random.default_rng(1)
    x, y = rng.random((2, 1500))
    values = rng.normal(size=(1500, 4))
    for columns, centre, radius in ((slice(0, 2), 0.25, 0.22), (slice(2, 4), 0.75, 0.16)):
        values[:, columns] += 3 * np.exp(-((np.hypot(x - centre, y - 0.5) / radius) ** 2))[:, None]
    table = pd.DataFrame(np.exp(values), columns=["As", "Cu", "Ni", HOSTILE])
    table["rock"] = np.where(x > 0.5, HOSTILE, "granite")
    table.assign(longitude=(179.5 + x + 180) % 360 - 180, latitude=y).to_csv(
        tmp_path / "soils.csv", index=False
    )
    return tmp_path / "soils.csv"


def pixels_of(dashboard, colour):
    """Where on the screen the map shows this colour, once it does."""
    chart = dashboard.page.get_by_test_id("stDeckGlJsonChart").first
    for _ in range(40):
        picture = np.asarray(Image.open(io.BytesIO(chart.screenshot())).convert("RGB"), int)
        rows, columns = np.nonzero(np.abs(picture - list(bytes.fromhex(colour))).max(axis=2) < 8)
        if len(rows) > 20:
            box = chart.bounding_box()
            return np.column_stack([columns + box["x"], rows + box["y"]])
    raise AssertionError(f"The map does not show #{colour}.")


def sentence(dashboard):
    return dashboard.page.locator(".st-key-sentence").inner_text().replace("\u2060", "")


def test_the_first_screen_shows_kola_solved_without_scrolling(dashboard):
    page = dashboard.open().page
    parts = [dashboard.widget("stSlider", label) for label in ("th", "η", "β")]
    parts += [page.locator(f".st-key-{key}") for key in ("map", "ranking", "sentence")]
    for box in (part.bounding_box() for part in parts):
        assert box["y"] + box["height"] < 900 and box["x"] + box["width"] < 1440
    assert "Sr↑, La↑, Th↑" in [row[1] for row in dashboard.table("ranking")]
    assert dashboard.text().count("It names no cause") == 1
    pixels_of(dashboard, "0072b2")


def test_from_an_upload_to_a_region_s_table_and_the_downloads(dashboard, soils):
    dashboard.open("data").upload(soils).go("Discover")
    sizes = [[row[2] for row in dashboard.table("ranking")[1:]]]
    for label, value in (("Threshold", 1.6), ("Weight of strength", 2), ("Weight of size", 1.8)):
        sizes.append([row[2] for row in dashboard.slide(label, value).table("ranking")[1:]])
        assert sizes[-1] != sizes[-2]

    dashboard.click_map(*np.median(pixels_of(dashboard, "e69f00"), axis=0))
    assert sentence(dashboard).startswith("Region 2,") and HOSTILE in sentence(dashboard)
    assert {row[0] for row in dashboard.table("view")[1:3]} == {"Ni↑", f"{HOSTILE}↑"}
    assert sentence(dashboard.click_row("ranking", 0)).startswith("Region 1,")
    dashboard.click_map(*np.median(pixels_of(dashboard, "e69f00"), axis=0))
    assert sentence(dashboard).startswith("Region 2,")
    dashboard.click("Zoom to region").page.get_by_title("Zoom in").click()  # now wholly east of 180°
    dashboard.page.wait_for_timeout(1000)
    pixels_of(dashboard, "e69f00")

    regions = json.loads(dashboard.click("Download").download("Regions"))["features"]
    points = pd.read_csv(io.BytesIO(dashboard.download("Labelled points")))
    assert [str(each["properties"]["n_points"]) for each in regions] == sizes[-1]
    assert (len(points), str((points["region"] == 2).sum())) == (1500, sizes[-1][1])

    dashboard.click("Other columns")
    assert f"Keep rock ≠ {HOSTILE}" in dashboard.text()
    for view in ("Chart", "Regions and districts"):
        dashboard.click(view).page.get_by_test_id("stMain").get_by_text(HOSTILE[:8]).last.wait_for()
    assert not dashboard.page.locator("img[src*='example']").count()


def test_the_view_survives_a_rerun(dashboard):
    before = pixels_of(dashboard.open().choose("Colour points by", "Sr"), "440154").mean(axis=0)
    box, mouse = dashboard.page.locator(".st-key-map").bounding_box(), dashboard.page.mouse
    mouse.move(box["x"] + 75, box["y"] + 200)
    mouse.down()
    for step in (72, 45, 20):
        mouse.move(box["x"] + step, box["y"] + 200)
    mouse.up()
    dashboard.wait().slide("Threshold", 1.05)
    assert pixels_of(dashboard, "440154").mean(axis=0) - before == pytest.approx([-50, 0], abs=15)


def test_classes_come_from_categories_and_cuts_and_form_patterns(dashboard):
    dashboard.open().choose("Classes", "country: each category").click("Cuts and shares")
    dashboard.choose("Add a class", "Fe").choose("Test", "is above").fill("Cut", 30000, enter=False).click(
        "Add"
    )
    dashboard.page.keyboard.press("Escape")
    chips = dashboard.wait().widget("stMultiSelect", "Classes").locator("[data-tag]").all_inner_texts()
    assert set(chips[10:]) == {"country = Finland", "country = Norway", "country = Russia", "Fe > 30000"}

    dashboard.click("More").choose("Seed pattern", "Fe > 30000")
    assert all("Fe > 30000" in row[1] for row in dashboard.table("ranking")[1:])
    dashboard.click("Add a pattern").choose("of the pattern", "Fe > 30000").choose("of the pattern", "Zn↑")
    assert {row[1] for row in dashboard.click("Add").table("ranking")[1:]} == {"Zn↑, Fe > 30000"}


def test_a_long_search_shows_regions_first_survives_a_page_change_and_cancels(dashboard):
    dashboard.open().click("More")
    box = dashboard.widget("stNumberInput", "Shuffles").locator("input")
    box.fill("99999")
    box.press("Enter")
    dashboard.page.locator(".st-key-found").get_by_text("provisional").wait_for()
    for title, sign in (("Learn", "earns its reward"), ("Discover", "Provisional regions")):
        dashboard.link(title).click()
        dashboard.page.get_by_text(sign).wait_for()
    text = dashboard.click("Cancel").text()
    assert "cancelled" in text and "provisional" in text and "GeoJSON" not in text


def test_a_deep_link_works_on_a_fresh_server_under_a_base_path(browser, tmp_path):
    with driver.serve(tmp_path / "output.txt", "--server.baseUrlPath=maps") as (url, _):
        visitor = driver.Dashboard(browser, url).open("learn")
        assert "5.46875" in visitor.text()
        pixels_of(visitor, "0072b2")
        assert "Region 1," in visitor.go("Discover").text()
        visitor.context.close()
