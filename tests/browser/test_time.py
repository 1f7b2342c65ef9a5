def slider(dashboard):
    return dashboard.page.locator(".st-key-time-slider")


def example(dashboard, title):
    return dashboard.click("Examples").click(title)


def test_the_episodes_example_has_statuses_a_chart_and_a_slider_that_plays(dashboard):
    example(dashboard.open(), "Episodes of high nitrate in monitoring wells (simulated)")
    header, *rows = dashboard.table("ranking")
    assert sorted(row[header.index("Status")] for row in rows) == ["growing", "over"]
    assert "The region's period is shaded" in dashboard.text()

    dashboard.page.get_by_text("Play", exact=True).click()
    slider(dashboard).get_by_text("Apr 2015").wait_for()
    dashboard.click("Pause")
    paused = slider(dashboard).inner_text()
    dashboard.page.wait_for_timeout(2000)
    assert "Play" in paused and slider(dashboard).inner_text() == paused

    dashboard.choose("Time", "none: all dates together")
    assert not slider(dashboard).count() and "Status" not in dashboard.table("ranking")[0]
