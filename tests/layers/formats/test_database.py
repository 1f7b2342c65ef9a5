import os
import pickle
import sqlite3
import traceback
from contextlib import closing

import pandas as pd
import pytest
import sqlalchemy

from regiondisc.errors import InputError
from regiondisc.layers.layer import from_source
from regiondisc.layers.read import Database, ReadOptions, read_features, read_points
from tests.layers.files import values


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "lab.db")) as database:
        database.executescript(
            """CREATE TABLE "my wells" (lon REAL, lat REAL, "As" TEXT);
            INSERT INTO "my wells" VALUES (1.5, 2.5, '<0.5'), (3.5, 4.5, 12);
            CREATE TABLE notes (text TEXT);"""
        )
    return tmp_path / "lab.db"


@pytest.fixture(scope="module")
def postgis():
    url = os.environ.get("REGIONDISC_POSTGIS_URL") or pytest.skip("REGIONDISC_POSTGIS_URL is not set.")
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql(
            """DROP SCHEMA IF EXISTS survey CASCADE; CREATE SCHEMA survey;
            CREATE TABLE survey."Wells"
              (id bigint, name text, "As" numeric, day date, dry boolean, geom geometry);
            INSERT INTO survey."Wells" VALUES
              (385659077073901123, 'a:b', 1.234, '2020-02-01', true, 'SRID=32635;POINT(500000 7000000)'),
              (2, 'c', 60, NULL, NULL, 'SRID=32635;POINT(500100 7000100)'), (3, 'd', 1, NULL, false, NULL);
            CREATE TABLE survey.zones AS SELECT 'SRID=4326;POLYGON((1 1,3 1,3 3,1 3,1 1))'::geography AS area;
            CREATE SEQUENCE survey.counter"""
        )
    yield url
    with engine.begin() as connection:
        connection.exec_driver_sql("DROP SCHEMA survey CASCADE")


def test_sqlite_tables_and_queries(sqlite):
    for source in (sqlite, f"sqlite:///{sqlite}", Database(f"sqlite:///{sqlite}")):
        assert values(read_points(source, layer="my wells")["As"]) == [0.5, 12]
        assert values(read_points(source, query='SELECT * FROM "my wells" WHERE lon > 2; ')["As"]) == [12]
        with pytest.raises(InputError, match="'my wells', 'notes'"):
            read_points(source)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM notes",
        "SELECT 1) AS a; DROP TABLE notes; SELECT * FROM (SELECT 1",
        "ATTACH '{folder}/new.db' AS other",
        "VACUUM INTO '{folder}/new.db'",
        "WITH RECURSIVE r(x) AS (SELECT 1 UNION ALL SELECT x FROM r) SELECT count(*) FROM r",
    ],
)
def test_sqlite_is_read_only(sqlite, query):
    before = sqlite.read_bytes()
    with pytest.raises(InputError, match="one SELECT"):
        read_points(f"sqlite:///{sqlite}", query=query.format(folder=sqlite.parent))
    assert sqlite.read_bytes() == before and list(sqlite.parent.iterdir()) == [sqlite]


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_points(f"sqlite:///{tmp_path}/none.db")
    assert not list(tmp_path.iterdir())


def test_spatialite_blobs(tmp_path):
    import struct

    blob = b"\0\1" + struct.pack("<i4dBi2dB", 32635, 5, 7, 5, 7, 0x7C, 1, 5, 7, 0xFE)
    with closing(sqlite3.connect(tmp_path / "a.db")) as database, database:
        database.execute("CREATE TABLE sites AS SELECT ? AS geom", (blob,))
    data = read_points(tmp_path / "a.db")
    assert data.geometry[0].coords[0] == (5, 7) and data.crs == "EPSG:32635"


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:swordfish@127.0.0.1/db",
        "postgresql://me@127.0.0.1/db?password=swordfish",
        "postgresql://me:a@swordfish@127.0.0.1/db",
        "postgresql://me:swordfish/db",
        "mysql://me:swordfish@127.0.0.1/db",
        "me:swordfish",
    ],
)
def test_an_address_never_shows_its_password(url):
    try:
        database = Database(url)
    except InputError as error:
        assert "swordfish" not in "".join(traceback.format_exception(error))
    else:
        assert "swordfish" not in f"{database!r} {database.name} {vars(database)}"
        with pytest.raises((AttributeError, pickle.PicklingError)):
            pickle.dumps(database)


def test_postgis_tables(postgis):
    layer = from_source(postgis, ReadOptions(layer="survey.Wells"))
    data = layer.data
    assert data.crs == "EPSG:32635" and data.geometry.x.tolist() == [500000, 500100]
    assert values(data["id"]) == ["385659077073901123", "2"] and values(data["As"]) == [1.234, 60]
    assert values(data["day"]) == [pd.Timestamp("2020-02-01"), None] and values(data["dry"]) == [True, None]
    assert values(layer.set_aside["name"]) == ["d"]
    assert {"survey.Wells", "survey.zones"} <= {
        *layer.report.layers
    } and "spatial_ref_sys" not in layer.report.layers
    assert sqlalchemy.make_url(postgis).password not in f"{layer} {layer.origin} {layer.report}"
    assert read_features(postgis, layer="survey.zones").geometry[0].area == 4


def test_postgis_queries(postgis):
    query = """SELECT name, "As"::float, ST_Transform(geom, 4326)
        FROM survey."Wells" WHERE name LIKE '%:b' -- one"""
    data = read_points(postgis, query=query)
    assert values(data["name"]) == ["a:b"] and data.geometry.x[0] == pytest.approx(27)


@pytest.mark.parametrize(
    "query",
    [
        'DELETE FROM survey."Wells"',
        'WITH gone AS (DELETE FROM survey."Wells" RETURNING *) SELECT * FROM gone',
        'SELECT 1) AS a; COMMIT; DELETE FROM survey."Wells"; COMMIT; SELECT * FROM (SELECT 1',
        "SELECT nextval('survey.counter') AS x, 1 AS y",
    ],
)
def test_postgis_is_read_only(postgis, query):
    with pytest.raises(InputError, match="cannot be read"):
        read_points(postgis, query=query)
    assert len(read_points(postgis, layer="survey.Wells")) == 2


def test_a_wrong_password_is_not_shown(postgis, caplog):
    caplog.set_level("DEBUG")
    url = sqlalchemy.make_url(postgis).set(password="swordfish").render_as_string(hide_password=False)
    with pytest.raises(InputError, match="authentication failed") as caught:
        read_points(url)
    assert "swordfish" not in "".join(traceback.format_exception(caught.value)) + caplog.text
