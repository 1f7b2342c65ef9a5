"""An upload cannot make the reader open other files or addresses, or exhaust the machine."""

import gzip
import json
import random
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from regiondisc.errors import InputError
from regiondisc.layers import limits
from regiondisc.layers.formats import archive
from regiondisc.layers.read import read_points
from tests.layers.files import notices, read, refusal, wells, workbook, write, xy, zipped

SUFFIXES = [
    "vrt",
    "gdalg.json",
    "csv",
    "json",
    "geojson",
    "shp",
    "dbf",
    "gpkg",
    "kml",
    "gml",
    "gpx",
    "fgb",
    "mif",
    "tab",
]
# In a process of its own, since GDAL would hold the interpreter lock while it waited for an answer.
LISTENER = """
import socket, sys
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
while True:
    client, _ = server.accept()
    print("called", flush=True)
    client.close()
"""


@pytest.fixture
def url():
    """An address on loopback. The test fails if anything connects to it."""
    with subprocess.Popen([sys.executable, "-c", LISTENER], stdout=subprocess.PIPE, text=True) as listener:
        yield f"http://127.0.0.1:{int(listener.stdout.readline())}/private"
        listener.kill()
        assert not listener.stdout.read()


@pytest.fixture
def private(tmp_path):
    path = tmp_path / "private.csv"
    path.write_text("lon,lat,secret\n1,2,swordfish\n")
    return path


def assert_nothing_leaks(content, name):
    try:
        loaded = read(content, name, shape="table")
        seen = loaded.data.to_csv() + loaded.set_aside.to_csv()
    except InputError as error:
        seen = str(error)
    assert "swordfish" not in seen


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_files_that_name_other_sources_are_not_followed(suffix, private, url):
    for target in (private, f"/vsicurl/{url}.csv"):
        vrt = f"""<OGRVRTDataSource><OGRVRTLayer name="private">
            <SrcDataSource>{target}</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"""
        pipeline = json.dumps(
            {"type": "gdal_streamed_alg", "command_line": f"gdal vector pipeline ! read {target}"}
        )
        disguised = [
            f"{start}{vrt}" for start in ("<gpx>", "<FeatureCollection>", "version 300\n", "!table\n", "\x03")
        ]
        for content in (vrt, pipeline, str(target), *disguised):
            companions = {"a.shx": "x", "a.dbf": "x"} if suffix == "shp" else {}
            assert_nothing_leaks(content, f"a.{suffix}")
            assert_nothing_leaks(zipped({f"a.{suffix}": content, **companions}), "a.zip")
        assert "refers to other files" in refusal(vrt, "a.txt")


def test_links_in_geojson_kml_and_gml_are_not_followed(url, private):
    link = {"type": "link", "properties": {"href": url, "type": "proj4"}}
    point = {"type": "Point", "coordinates": [1, 2], "crs": link}
    content = json.dumps({"type": "FeatureCollection", "crs": link, "features": [{"geometry": point}]})
    assert "not followed" in notices(read(content, "a.geojson"))
    assert "not followed" in refusal(
        f"<kml><NetworkLink><Link><href>{url}</href></Link></NetworkLink></kml>", "a.kml"
    )
    entity = f"""<!DOCTYPE kml [<!ENTITY e SYSTEM "{private.as_uri()}">]>
        <kml><Placemark><name>&e;</name></Placemark></kml>"""
    assert "entities" in refusal(entity, "a.kml")
    schema = f"{url}?SERVICE=WFS&amp;VERSION=1.0.0&amp;REQUEST=DescribeFeatureType&amp;TYPENAME=a:w"
    gml = f"""<wfs:FeatureCollection xmlns:wfs="http://www.opengis.net/wfs" xmlns:a="urn:a"
        xmlns:gml="http://www.opengis.net/gml" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:schemaLocation="urn:a {schema}"><gml:featureMember><a:w><a:g>
        <gml:Point srsName="{url}"><gml:coordinates>1,2</gml:coordinates></gml:Point>
        </a:g></a:w></gml:featureMember></wfs:FeatureCollection>"""
    assert xy(read(gml, "a.gml")) == [[1, 2]]


def test_names_and_options_open_nothing(url, private, tmp_path):
    for name in (str(private), f"/vsicurl/{url}.csv", "../../private.csv"):
        assert xy(read("lon,lat\n3,4\n", name)) == [[3, 4]]
    assert xy(read(zipped({str(tmp_path / "out.csv"): "lon,lat\n3,4\n"}), "a.zip")) == [[3, 4]]
    assert list(tmp_path.iterdir()) == [private]
    assert "names a file" in refusal("x,y\n1,2\n", crs=f"+init={private}:1")
    for address in (url, f"/vsicurl/{url}.geojson"):
        with pytest.raises(InputError, match="not fetched|no file"):
            read_points(address)


@pytest.mark.parametrize("kind", ["table", "view"])
def test_a_geopackage_cannot_reach_out(kind, private, tmp_path):
    path = tmp_path / "a.gpkg"
    wells().to_file(path)
    sql = {
        "table": f"CREATE VIRTUAL TABLE outside USING VirtualOGR('{private}')",
        "view": f"CREATE VIEW outside AS SELECT ogr_datasource_load_layers('{private}')",
    }[kind]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA writable_schema = ON")
        database.execute("INSERT INTO sqlite_master VALUES (?, 'outside', 'outside', 0, ?)", (kind, sql))
    assert "could read other files" in refusal(path.read_bytes(), "a.gpkg", layer="outside")


def test_sizes_past_the_limits_are_refused(monkeypatch, tmp_path):
    with open(tmp_path / "huge.csv", "wb") as sparse:
        sparse.truncate(2**30 + 1)
    with pytest.raises(InputError, match="limit is 1 GB"):
        read_points(tmp_path / "huge.csv")
    assert "more than 5,000,000 rows" in refusal(b"x,y\n" + b"1,2\n" * 5_001_000)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    assert "unpacks to" in refusal(zipped({"a.csv": "0" * 1001}), "a.zip")
    assert "unpacks to" in refusal(workbook(A=[["x", "y"], [1, 2]]), "a.xlsx")
    for module in (limits, archive):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 1000)
    assert "limit is" in refusal(gzip.compress(b"0" * 5000), "a.csv.gz")


@pytest.mark.parametrize("suffix", ["csv", "gpkg", "geojson", "parquet", "kml", "sqlite"])
def test_the_row_limit_holds_for_each_format(suffix, monkeypatch, tmp_path):
    path = tmp_path / f"a.{suffix}"
    write(wells(11), path)
    monkeypatch.setattr(limits, "MAX_ROWS", 11)
    assert len(read_points(path)) == 11
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert "more than 10 rows" in refusal(path.read_bytes(), path.name)


def test_archives_do_not_nest_for_ever():
    content = b"lon,lat\n1,2\n"
    for _ in range(4):
        content = gzip.compress(content)
    assert "archives within archives" in refusal(content, "a.gz")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "geojson", "kml", "parquet", "zip"])
def test_damage_gives_data_or_a_message_and_nothing_else(kind, tmp_path):

    path, table = tmp_path / f"a.{kind}", wells(6).drop(columns="geometry")
    writers = {
        "xlsx": lambda: path.write_bytes(workbook(A=[list(table), *table.to_numpy().tolist()])),
        "zip": lambda: path.write_bytes(zipped({"a.csv": table.to_csv()})),
    }
    writers.get(kind, lambda: write(wells(6), path))()
    rng = random.Random(0)
    for _ in range(60):
        content = bytearray(path.read_bytes())
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(content))
            content[at : at + rng.choice([0, 1, 1, 9])] = rng.choice(
                [b"", b'"', b",", b"\n", b"\0", b"-", b"<", b"\xff"]
            )
        with suppress(InputError):
            assert read(bytes(content), path.name).data.geometry.notna().all()


def test_a_member_of_an_archive_is_refused_before_it_is_unpacked(monkeypatch):
    content = zipped({"a.csv": "0" * 5000})
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(archive.zipfile.ZipFile, "open", lambda *_: pytest.fail("It was unpacked."))
    assert "'a.csv' takes" in refusal(content, "a.zip")
