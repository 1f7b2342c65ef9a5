import re

import pytest


def present(dashboard):
    return dashboard.page.locator(".st-key-present").inner_text()


def click_cell(dashboard, across, up):
    """In the first heat map, whose 36 cells are drawn row by row from the bottom."""
    cells = dashboard.page.get_by_test_id("stVegaLiteChart").first.locator(".mark-rect path")
    cells.nth(6 * up + across).click(force=True)
    return dashboard.wait()


def test_a_sweep_sets_the_sliders_and_its_runs_reach_compare(dashboard):
    dashboard.open("tune").click("Run the sweep")
    assert dashboard.page.get_by_test_id("stVegaLiteChart").count() == 3
    assert "th 2 · η 1 · β 1.4" in present(click_cell(dashboard, 2, 2))
    assert "th 2.5 · η 1 · β 1.2" in present(click_cell(dashboard, 3, 1))
    typical = re.search(r"Typical: (.*)", dashboard.text())[1]
    assert typical in present(dashboard.click("Use plateau A"))
    dashboard.click("Stability").click("Across the sweep")
    assert "% of 36 runs" in dashboard.text() and len(dashboard.table()) > 1

    assert "Classes: As↑, Co↑" in dashboard.click("History").text()
    dashboard.page.get_by_placeholder("Run 2").press_sequentially("*tight* one")  # and no Enter
    second = dashboard.go("Learn").go("Tune").click("History").page.locator('[class*="st-key-run-2-"]')
    second.get_by_role("button", name="Restore").click()
    assert "th 2 · η 1 · β 1.4" in present(dashboard.wait())
    dashboard.go("Discover")
    assert (dashboard.slider_value("Threshold"), dashboard.slider_value("Weight of size")) == (2, 1.4)
    dashboard.go("Tune").click("History")
    for number in (1, 2):
        dashboard.page.locator(f'[class*="st-key-tick-run-{number}-"] label').click()
        dashboard.wait()
    text = dashboard.click("Compare the two").text()
    assert "/compare?" in dashboard.page.url and "*tight* one" in text and "Run 1" in text


def test_a_sweep_can_be_cancelled_and_subsamples_score_each_region(dashboard):
    assert "Cancelled" in dashboard.open("tune").click("Run the sweep", jobs=False).click("Cancel").text()
    header, *rows = dashboard.click("Stability").click("Test stability").table()
    assert "% of 20 runs" in dashboard.text() and header[-2:] == ["Stability", "Verdict"]
    assert any(row[1] == "Sr↑, La↑, Th↑" and row[-1] != "fragile" for row in rows)


def test_preferring_large_regions_raises_the_weight_of_size(dashboard):
    dashboard.open("tune").click("Teach by example").click("Show me examples")
    for _ in range(3):
        sentences = [dashboard.page.locator(f".st-key-about-{each}").inner_text() for each in "AB"]
        first, second = (int(re.search(r"these (\d+) samples", each)[1]) for each in sentences)
        dashboard.click("A is better" if first > second else "B is better")
    fit = dashboard.click("Interesting").page.locator(".st-key-fit").inner_text()
    assert "4 of 4 judgements" in fit
    beta = float(re.search(r"\(β\): 1.01 → ([\d.]+)", fit)[1])
    assert "4 of 4 judgements" in dashboard.click("Set the sliders").text()
    assert dashboard.go("Discover").slider_value("Weight of size") == pytest.approx(beta) and beta > 1.3
    dashboard.choose("Question", "Where is something unusually common").go("Tune").click("Teach by example")
    assert "Show me examples" in dashboard.text()


def test_a_judgement_counts_once_can_be_taken_back_and_is_saved(dashboard):
    def pair():
        return [dashboard.page.locator(f".st-key-about-{each}").inner_text() for each in "AB"]

    dashboard.open("tune").click("Teach by example").click("Show me examples")
    first, text = pair(), dashboard.click("Not interesting").text()
    assert "Mark B too" in text and "a region that you do like" in text and pair() == first
    dashboard.page.get_by_role("button", name="B is better").dblclick(delay=60)
    assert "of 2 judgements" in dashboard.wait().text() and pair() != first
    dashboard.reload()
    assert "of 2 judgements" in dashboard.click("Teach by example").text()
    assert "of 1 judgement" in dashboard.click("Take back").text() and pair() == first
    assert "of 1 judgement" not in dashboard.click("Start again").text()
    dashboard.page.get_by_role("button", name="Undo").first.click()
    assert "of 1 judgement" in dashboard.wait().text()
