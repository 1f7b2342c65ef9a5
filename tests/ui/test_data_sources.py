import pytest

from regiondisc.layers.read import Upload
from regiondisc.ui.data import sources


@pytest.mark.parametrize(
    ("address", "hosts", "setting", "allowed"),
    [
        ("127.0.0.1", ["localhost", "127.0.0.1"], None, True),
        ("0.0.0.0", ["localhost"], None, False),
        (None, [], None, False),
        ("127.0.0.1", ["maps.example"], None, False),
        ("0.0.0.0", [], "1", True),
        ("127.0.0.1", [], "0", False),
    ],
)
def test_databases_are_off_where_others_can_reach_the_server(address, hosts, setting, allowed, monkeypatch):
    monkeypatch.setattr(
        sources.st, "get_option", {"server.address": address, "server.allowedHosts": hosts}.get
    )
    monkeypatch.delenv(sources.ALLOW_DATABASES, raising=False)
    if setting:
        monkeypatch.setenv(sources.ALLOW_DATABASES, setting)
    assert sources.databases_allowed() is allowed


def test_a_shapefile_s_parts_go_together():
    names = ["a.shp", "b.csv", "a.DBF", "a.csv", "a.shp.xml", "c.gpkg", "c.gpkg-wal", "d.db-wal", "d.db"]
    groups = sources.grouped([Upload(name, b"") for name in names])
    assert [[part.name for part in parts] for parts in groups.values()] == [
        ["a.shp", "a.DBF"],
        ["b.csv"],
        ["a.csv"],
        ["c.gpkg", "c.gpkg-wal"],
        ["d.db-wal", "d.db"],
    ]
