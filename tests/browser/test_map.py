import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from PIL import Image

import regiondisc as rd
from regiondisc.display.basemap.shapes import SEA
from tests.browser import driver
from tests.browser.test_discover import HOSTILE, pixels_of, sentence
from tests.display.test_basemap import on_tile


def test_a_small_regions_number_can_be_clicked(dashboard, tmp_path):
    """The small region is a few pixels wide, so its number stands above it, on no region's ground."""
    rng = np.random.default_rng(0)
    xy = np.vstack([rng.random((1200, 2)), rng.normal((0.8, 0.5), 0.002, (40, 2))])
    large, small = np.hypot(*(xy - (0.3, 0.5)).T) < 0.2, np.arange(len(xy)) >= 1200
    table = pd.DataFrame({"longitude": xy[:, 0], "latitude": xy[:, 1], "a": large, "b": large})
    table.assign(c=small, d=small).to_csv(tmp_path / "sites.csv", index=False)
    dashboard.open("data").upload(tmp_path / "sites.csv").go("Discover").click_row("ranking", 0)
    first = dashboard.table("ranking")[1][1]
    other, colour = (1, "e69f00") if first.startswith("a") else (0, "0072b2")
    dashboard.click_row("ranking", 1 - other)
    shown = pixels_of(dashboard, colour)
    rim = shown[shown[:, 1] <= shown[:, 1].min() + 1]
    dashboard.click_map(rim[:, 0].mean(), rim[:, 1].min() + 8)
    assert sentence(dashboard).startswith(f"Region {other + 1},")
    assert "— hull" in dashboard.text()


def test_a_maps_data_outlasts_reruns_that_do_not_draw_it(dashboard):
    """A slow browser may fetch it only after the next reruns have begun."""
    urls = []
    dashboard.page.on(
        "response", lambda answer: urls.append(answer.url) if "/map-data/" in answer.url else None
    )
    pixels_of(dashboard.open(), "0072b2")
    points = next(url for url in urls if "tile=" not in url)
    dashboard.go("Combine").go("Learn").go("Projects")
    assert dashboard.page.request.get(points).ok


class RedTiles(BaseHTTPRequestHandler):
    """A tile server whose whole world is one colour. It notes what it is asked for."""

    def do_GET(self):
        self.server.asked.append(tuple(map(int, re.findall(r"\d+", self.path))))
        self.send_response(200)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        Image.new("RGB", (256, 256), "#aa1155").save(self.wfile, "png")

    def log_message(self, *_):
        pass


def test_the_online_map_comes_from_the_tile_server_and_only_when_asked(browser, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), RedTiles) as tiles:
        tiles.asked = []
        threading.Thread(target=tiles.serve_forever, daemon=True).start()
        address = {"REGIONDISC_TILES": f"http://127.0.0.1:{tiles.server_port}/{{z}}/{{x}}/{{y}}.png"}
        with driver.serve(tmp_path / "output.txt", env=address) as (url, _):
            visitor = driver.Dashboard(browser, url).open()
            pixels_of(visitor, SEA[1:])
            assert not tiles.asked
            visitor.click("Options").click("Online map").page.keyboard.press("Escape")
            pixels_of(visitor.wait(), "aa1155"), pixels_of(visitor, "0072b2")
            visitor.context.close()
        tiles.shutdown()
    assert not visitor.blocked
    zoom = tiles.asked[0][0]
    assert (zoom, *on_tile(zoom, 30, 69).astype(int)) in tiles.asked  # in the middle of the Kola survey


def test_a_region_is_zoomed_to_renamed_and_tabulated_over_the_users_districts(dashboard, tmp_path):
    halves = [shapely.box(20, 65, 30, 72), shapely.box(30, 65, 40, 72)]
    gpd.GeoDataFrame({"unit": ["West", HOSTILE]}, geometry=halves, crs=4326).to_file(tmp_path / "units.gpkg")
    dashboard.open().go("Data").upload(tmp_path / "units.gpkg").go("Discover").choose("Layer", "Kola soils")
    fetched = []
    dashboard.page.on("request", lambda request: fetched.append(request.url))
    before = np.ptp(pixels_of(dashboard, "0072b2")[:, 0])
    assert np.ptp(pixels_of(dashboard.click("Zoom to region"), "0072b2")[:, 0]) > 1.3 * before

    dashboard.click("Options").choose("Lay under", "units").choose("Colour them by", "unit")
    assert "West" in dashboard.page.locator(".legend").inner_text()
    dashboard.fill("Name of region 1", HOSTILE).page.keyboard.press("Escape")
    fetched.clear()
    assert sentence(dashboard.slide("Threshold", 1.1)).startswith(f"Region 1, {HOSTILE}.")
    assert not [url for url in fetched if "tile=" in url]

    dashboard.reload().click("Regions and districts").choose("Districts", "The layer units")
    west = int((rd.sample("kola").to_crs(4326).geometry.x < 30).sum())
    rows = {row[0]: int(row[1]) for row in dashboard.table("view")[1:]}
    assert rows == {"West": west, HOSTILE: 606 - west}
    assert (
        json.loads(dashboard.click("Download").download("Regions"))["features"][0]["properties"]["name"]
        == HOSTILE
    )
