import os
import pickle
import sqlite3
import struct
import traceback
from contextlib import closing

import pandas as pd
import pyproj
import pytest
import sqlalchemy

from regiondisc.errors import InputError
from regiondisc.layers.layer import from_source
from regiondisc.layers.read import Database, ReadOptions, Upload, read_features, read_points
from tests.layers.files import values, wells, write, zipped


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


@pytest.mark.parametrize("name", ["a.sqlite", "a.gpkg"])
def test_changes_in_the_write_ahead_log_count(name, tmp_path):
    path = tmp_path / name
    write(wells(5), path, **({"SPATIAL_INDEX": "NO"} if name == "a.gpkg" else {}))
    with closing(sqlite3.connect(path, isolation_level=None)) as other_program:
        other_program.executescript("PRAGMA journal_mode = WAL; DELETE FROM a WHERE id > '0001'")
        parts = {each.name: each.read_bytes() for each in sorted(tmp_path.iterdir(), reverse=True)}
        uploads = [Upload(*each) for each in parts.items()]
        for source in (path, uploads, Upload("a.zip", zipped(parts))):
            assert len(from_source(source).data) == 2
        assert from_source(uploads).node.name == name


def test_spatialite_s_compressed_shapes_and_its_own_list_of_systems(tmp_path):
    def blob(kind, body):
        return b"\0\1" + struct.pack("<i4dBi", 900001, 0, 0, 9, 9, 0x7C, kind) + body + b"\xfe"

    # Between the first corner and the last, a compressed line holds single-precision steps.
    line = blob(1000002, struct.pack("<i2d2f2d", 3, 100, 100, 3, 0, 103, 104))
    several = blob(4, struct.pack("<i", 2) + b"".join(struct.pack("<Bi2d", 0x69, 1, x, 50) for x in (60, 70)))
    with closing(sqlite3.connect(tmp_path / "a.db")) as database, database:
        database.execute("CREATE TABLE sites AS SELECT ? AS geom UNION ALL SELECT ?", (line, several))
        database.execute(
            "CREATE TABLE spatial_ref_sys AS SELECT 900001 AS srid, 'mine' AS auth_name, 1 AS auth_srid, "
            "? AS srtext",
            (pyproj.CRS(3067).to_wkt(),),
        )
    data = read_features(tmp_path / "a.db")
    assert data.length.tolist() == [7, 0, 0] and data.crs == 3067


def test_postgis_views_arcs_systems_and_endless_dates(postgis):
    engine = sqlalchemy.create_engine(postgis, poolclass=sqlalchemy.NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql(
            """INSERT INTO spatial_ref_sys SELECT 990001, 'mine', 1, srtext, proj4text FROM spatial_ref_sys
              WHERE srid = 3067 ON CONFLICT DO NOTHING;
            CREATE MATERIALIZED VIEW survey.pits AS SELECT * FROM (VALUES
              ('infinity'::date, '-infinity'::timestamptz,
               'SRID=990001;CURVEPOLYGON Z(CIRCULARSTRING Z(0 0 1,20 0 1,0 0 1))'::geometry),
              ('2020-02-01', '2020-02-01 12:00Z', 'SRID=990001;POINT(50 50)')) AS t (until, since, geom)"""
        )
    layer = from_source(postgis, ReadOptions(layer="survey.pits"), "features")
    assert layer.data.area[0] == pytest.approx(314.16, rel=0.01) and "TM35FIN" in layer.data.crs.name
    assert values(layer.data["until"]) == [None, pd.Timestamp("2020-02-01")] and "infinity" in str(
        layer.report
    )
    assert values(layer.data["since"]) == [None, pd.Timestamp("2020-02-01 12:00")]
    assert read_points(postgis, query="SELECT ST_Point(5000, 5000, 102003)").crs == "ESRI:102003"
