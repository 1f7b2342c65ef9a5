import os
from pathlib import Path

import numpy as np
import pytest

from regiondisc.samples import DATA_FOLDER, planted_zones, sample
from tests.layers.steps.tables import geotiff

ODD = "![x](y) <b>@@="
EXAMPLE = "Try an example: which simulated wells have a farm nearby?"


def test_a_filter_is_previewed_applied_and_undone(dashboard):
    kept = (sample("kola")["Cu"] >= 50).sum()
    dashboard.open("combine").click("Filter by number").choose("Column", "Cu").fill("At least", 50)
    assert (
        f"Kept {kept} of 606 rows" in dashboard.text() and f"Left out: {606 - kept} rows" in dashboard.text()
    )
    assert "Swap the two" in dashboard.fill("At most", 10).text()
    kept = (sample("kola")["Cu"] >= 60).sum()
    assert (
        f"Kola soils: {kept} rows"
        in dashboard.fill("At most", 1000).fill("At least", 60, enter=False).click("Apply").text()
    )
    dashboard.go("Data").go("Combine").click("Undo the last step")
    assert "Kola soils: 606 rows" in dashboard.text() and "Steps applied" not in dashboard.text()


def test_wells_with_a_farm_nearby_lead_to_the_planted_region(dashboard):
    wells, farms = (sample(name).to_crs(32614).get_coordinates().to_numpy() for name in ("wells", "farms"))
    near = np.linalg.norm(wells[:, None] - farms, axis=2).min(axis=1) / 0.9996 <= 1000  # UTM's scale there
    dashboard.open("combine").click(EXAMPLE)
    assert f"{near.sum()} of 3,000 points have a feature within 1 km" in dashboard.text()
    assert dashboard.table("combine-rows")[0][0] == "Simulated farms within 1 km"
    dashboard.click("Apply").click("Search this layer")
    best = " ".join(dashboard.table("ranking")[1])
    assert "polluted" in best and "Simulated farms within 1 km" in best


def test_a_stack_is_a_new_layer(dashboard):
    total = 3000 + len(sample("farms"))
    dashboard.open("combine").click(EXAMPLE).choose("Step", "Stack point layers").click("Apply")
    assert f"Simulated wells + Simulated farms: {total:,} rows" in dashboard.text()
    assert "Simulated wells: 3,000 rows" in dashboard.click("Undo the last step").text()


def test_uploaded_polygons_and_a_raster_are_attached(dashboard, tmp_path):
    rasterio = pytest.importorskip("rasterio")
    image = geotiff(tmp_path / "rain.tif", np.full((1, 1, 1), 7.0), rasterio.Affine(1, 0, -100, 0, -1, 40))
    wells = sample("wells")
    dashboard.open("data").upload(DATA_FOLDER / "simulated_zones.geojson").go("Combine").click(EXAMPLE)
    dashboard.choose("Step", "Attach the surrounding polygon")
    assert (
        f"{wells.within(planted_zones().union_all()).sum()} of 3,000 points lie in a polygon"
        in dashboard.text()
    )
    dashboard.click("Apply").click("Attach a raster's value").upload(image)
    assert f"{(wells.geometry.x <= -99).sum():,} of 3,000 points lie on a raster cell" in dashboard.text()
    assert dashboard.click("Apply").table("combine-rows")[0][0] == "rain"


def test_odd_names_and_values_stay_text(dashboard, tmp_path):
    rows = [f"{10 + site}.5,50.5,{name},{site + 1}" for site in range(3) for name in (ODD, "Fe")]
    (tmp_path / "long.csv").write_text("\n".join([f"lon,lat,{ODD},value", *rows]))
    dashboard.open("data").upload(tmp_path / "long.csv").go("Combine")
    dashboard.click("Filter by category").choose("Column", ODD).choose("Values", ODD)
    assert f"those with '{ODD}' equal to one of '{ODD}'" in dashboard.text()
    dashboard.choose("Step", "Pivot a long table").choose("Analyte names", ODD)
    assert "Turned 6 rows into 3 sites and 2 analytes" in dashboard.text()
    dashboard.click("Apply").click("Add a ratio").choose("Divide", ODD).choose("By", "Fe")
    assert dashboard.table("combine-rows")[0][0] == f"{ODD}/Fe"
    dashboard.fill("Name of a new layer", ODD).click("Apply")
    assert f"{ODD}: 3 rows" in dashboard.text()
    assert not dashboard.page.locator('img[src="y"], [data-testid="stMarkdownContainer"] b').count()


@pytest.mark.skipif("REGIONDISC_REAL_DATA" not in os.environ, reason="REGIONDISC_REAL_DATA is not set")
def test_eruptions_are_reduced_to_volcanoes_and_searched(dashboard):
    dashboard.open("data").upload(Path(os.environ["REGIONDISC_REAL_DATA"], "gvp_eruptions_4.8.6.csv"))
    dashboard.go("Combine").click("Reduce repeat samples").choose("Keep the", "maximum")
    assert "Reduced 11,095 rows to 930 sites" in dashboard.text()
    dashboard.click("Apply").click("Search this layer").choose(
        "Question", "unusually common, or unusually rare"
    )
    dashboard.choose("Class", "VEI").choose("Test", "is above").fill("Cut", 3)
    assert (
        "VEI > 3" in dashboard.text() and "728 points" in dashboard.page.locator(".st-key-found").inner_text()
    )


def test_a_join_lists_its_unmatched_keys(dashboard, tmp_path):
    (tmp_path / "lab.csv").write_text("well,As\nGW-1,3\nGW-9O3,4\n=1+1,5\n")
    (tmp_path / "sites.csv").write_text("well,lon,lat\nGW-1,10.5,50.5\nGW-903,10.6,50.6\n")
    dashboard.open("data").upload(tmp_path / "lab.csv").click("Use as a table to join")
    dashboard.upload(tmp_path / "sites.csv")
    text = dashboard.go("Combine").click("Attach a table by key").choose("Other layer", "lab").text()
    assert "1 row of this layer, 2 rows of the table" in text
    assert dashboard.table("unmatched")[2] == ["The joined table", "2", "GW-9O3", "GW-903"]
    assert '"table",3,"\'=1+1"' in dashboard.download("Download the list").decode()
