import regiondisc as rd
from regiondisc.examples import EXAMPLES


def maps(dashboard):
    return dashboard.page.get_by_test_id("stDeckGlJsonChart").count()


def test_algorithms_side_by_side(dashboard):
    dashboard.open("compare").click("MOSAIC").click("SCHG")
    rows = {row[0]: row[1:] for row in dashboard.table("compare-figures")[1:]}
    assert list(rows) == ["Multiscale", "SCHG", "SCMRG"] and maps(dashboard) == 3
    example = EXAMPLES["colocation"]
    alone = rd.Study(example.layer().data).run(example.settings.replace(algorithm="scmrg"))
    assert int(rows["SCMRG"][1]) == len(alone.regions)
    assert int(rows["SCMRG"][3]) == alone.regions["significant"].sum()
    text = dashboard.text()
    assert "could be chance" in text and "Same ground" in text and "share one measure and β" in text
    assert "could be chance are left out" in text
    for level, count in alone.details["cells"].counts().items():
        assert f"Level {level}: {count} cell" in text

    dashboard.click("SCHG settings").fill("Cell size", 30)
    assert ["Cell size", "30,000 m"] in [row[:3:2] for row in dashboard.table("compare-differences")]
    dashboard.go("Learn").go("Compare")
    assert ["Cell size", "30,000 m"] in [row[:3:2] for row in dashboard.table("compare-differences")]


def test_two_runs_side_by_side(dashboard):
    found = dashboard.open().page.locator(".st-key-found")
    before = found.inner_text()
    dashboard.slide("Threshold", 2)
    found.filter(has_not_text=before).filter(has_not_text="provisional").wait_for()
    dashboard.wait().go("Tune").click("History")
    for box in dashboard.page.get_by_test_id("stCheckbox").locator("label").all():
        box.click()
        dashboard.wait()
    dashboard.click("Compare the two")
    assert maps(dashboard) == 2 and "q does not compare" in dashboard.text()
    assert dashboard.table("compare-differences")[1:] == [["Threshold (th)", "1", "2"]]
    dashboard.choose("Left", "Run 2")
    assert "Both sides are Run 2" in dashboard.text()


def test_regions_stay_when_slow_p_values_are_cancelled(dashboard):
    box = dashboard.open().click("More").widget("stNumberInput", "Shuffles").locator("input")
    box.fill("99999")
    box.press("Enter")
    dashboard.wait(jobs=False).link("Compare").click()
    dashboard.wait(jobs=False).click("Multiscale", jobs=False)
    dashboard.page.get_by_text("not tested yet").nth(1).wait_for()
    dashboard.click("Cancel")
    text = dashboard.text()
    assert maps(dashboard) == 2 and "Cancelled" in text
    assert "Not tested against chance: SCMRG, MOSAIC" in text and "are left out" not in text
