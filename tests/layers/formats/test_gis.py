import json
import tempfile
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyproj
import pytest
import shapely

from regiondisc.errors import InputError
from regiondisc.layers.read import Upload, load, read_features, read_points, read_table
from tests.layers.files import (
    assert_same,
    notices,
    read,
    refusal,
    untidy,
    values,
    wells,
    workbook,
    write,
    xy,
    zipped,
)

KML = """<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document>
<Folder><name>Wells</name><Placemark><name>A</name>
  <ExtendedData><Data name="As"><value>&lt;0.5</value></Data></ExtendedData>
  <Point><coordinates>10.5,50.5,0</coordinates></Point></Placemark></Folder>
<Folder><name>Springs</name><Placemark><name>B</name>
  <ExtendedData><SchemaData><SimpleData name="As">7</SimpleData></SchemaData></ExtendedData>
  <Point><coordinates> 11.5, 51.5 </coordinates></Point></Placemark>
  <Placemark><name>C</name><description><![CDATA[<table><tr><td>As</td><td>9</td></tr></table>]]></description>
  <Polygon><outerBoundaryIs><LinearRing><coordinates>1,1 3,1 3,3 1,3 1,1</coordinates></LinearRing>
  </outerBoundaryIs></Polygon></Placemark></Folder>
</Document></kml>"""


def uploads(folder):
    return [Upload(path.name, path.read_bytes()) for path in sorted(folder.iterdir())]


def geojson(*geometries, **more):
    features = [
        {
            "type": "Feature",
            "properties": {"n": i},
            "geometry": each and shapely.geometry.mapping(shapely.from_wkt(each)),
        }
        for i, each in enumerate(geometries)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features, **more})


@pytest.mark.parametrize(
    "suffix", ["gpkg", "shp", "geojson", "geojsonl", "fgb", "kml", "gml", "sqlite", "parquet", "mif"]
)
def test_paths_uploads_and_archives_agree_and_leave_no_files(suffix, tmp_path, monkeypatch):
    folder, scratch = tmp_path / "odd! folder", tmp_path / "scratch"
    path, expected = (
        tmp_path / "plain" / f"wells.{suffix}",
        wells().rename(columns={"id": "label", "As": "arsenic"}),
    )
    path.parent.mkdir(), scratch.mkdir()
    extra = {"fgb": {"SPATIAL_INDEX": "NO"}, "mif": {"encoding": "utf-8"}}.get(suffix, {})
    write(expected, path, **extra)
    path.parent.rename(folder)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    archive = Upload("all.zip", zipped({f"sub/{each.name}": each.content for each in uploads(folder)}))
    for source in (folder / path.name, uploads(folder), archive):
        assert_same(read_points(source), expected)
    assert not list(scratch.iterdir())


def test_a_file_geodatabase_as_folder_or_zip(tmp_path):
    wells().to_file(tmp_path / "wells.gdb", driver="OpenFileGDB")
    archive = zipped({f"wells.gdb/{each.name}": each.content for each in uploads(tmp_path / "wells.gdb")})
    assert_same(read_points(tmp_path / "wells.gdb"), wells())
    assert_same(read(archive, "wells.gdb.zip").data, wells())


def test_several_layers_must_be_chosen_among(tmp_path):
    for name, count in (("wells", 3), ("farms", 5)):
        wells(count).to_crs(32615).to_file(tmp_path / "both.gpkg", layer=name)
    with pytest.raises(InputError, match="'wells', 'farms'") as caught:
        read_points(tmp_path / "both.gpkg")
    assert caught.value.report.layers == ["wells", "farms"]
    assert_same(read_points(tmp_path / "both.gpkg", layer=1), wells(5).to_crs(32615))


def test_layers_within_an_archive():
    book = workbook(A=[["lon", "lat"], [1, 2]], B=[["lon", "lat"], [3, 4]])
    content = zipped(
        {"a.csv": "lon,lat\n5,6\n", "book.xlsx": book, "README.txt": "Hi", "__MACOSX/._a.csv": "x"}
    )
    assert "2 layers: 'a', 'book'" in refusal(content, "all.zip")
    assert xy(read(content, "all.zip", layer="a")) == [[5, 6]]
    loaded = read(content, "all.zip", layer="book/B")
    assert xy(loaded) == [[3, 4]] and loaded.report.layers == ["a", "book", "book/A", "book/B"]
    assert xy(read(zipped({"a.txt": "lon,lat\n5,6\n", "about.xml": "<a><b/></a>"}), "all.zip")) == [[5, 6]]
    assert "no data file" in refusal(zipped({"a.pdf": "", "b.png": ""}), "all.zip")


@pytest.mark.parametrize("part", [".shp", ".shx", ".dbf"])
def test_a_missing_shapefile_part_is_named(part, tmp_path):
    wells().to_file(tmp_path / "wells.shp")
    with pytest.raises(InputError, match=f"lacks its {part}"):
        load([each for each in uploads(tmp_path) if not each.name.endswith(part)])


def test_a_shapefile_without_prj_is_a_plane_until_told(tmp_path):
    wells().to_crs(32615).to_file(tmp_path / "wells.shp")
    (tmp_path / "wells.prj").unlink()
    assert read_points(tmp_path / "wells.shp").crs is None
    assert_same(read_points(tmp_path / "wells.shp", crs=32615).to_crs(4326), wells())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_shapefile_that_does_not_name_its_encoding(encoding, tmp_path):
    wells().to_file(tmp_path / "wells.shp", encoding=encoding)
    (tmp_path / "wells.cpg").unlink()
    assert_same(read_points(tmp_path / "wells.shp"), wells())


def test_kml_folders_and_fields():
    loaded = read(zipped({"doc.kml": KML, "files/icon.png": "x"}), "sites.kmz")
    assert xy(loaded) == [[10.5, 50.5], [11.5, 51.5], [2, 2]]
    assert values(loaded.data["folder"]) == ["Wells", "Springs", "Springs"]
    assert values(loaded.data["As"]) == [0.5, 7, 9] and values(loaded.data["As_qualifier"]) == [
        "<",
        None,
        None,
    ]
    assert values(read(KML, "sites.kml", layer="Springs").data["name"]) == ["B", "C"]


def test_odd_geometries():
    bent = "POLYGON ((1 1, 9 1, 9 2, 2 2, 2 9, 1 9, 1 1))"
    content = geojson("POINT Z (1 2 30)", None, "MULTIPOINT (3 4, 5 6)", bent)
    loaded = read(content, "a.geojson")
    assert values(loaded.data["n"]) == [0, 2, 2, 3] and values(loaded.set_aside["n"]) == ["1"]
    assert xy(loaded)[:3] == [[1, 2], [3, 4], [5, 6]] and not loaded.data.has_z.any()
    assert loaded.data.geometry[3].within(shapely.from_wkt(bent)) and loaded.data["z"][0] == 30
    assert "one point within each" in notices(loaded) and "one row for each point" in notices(loaded)
    assert read_features(Upload("a.geojson", content.encode())).geometry[3].area == 15
    assert list(read_table(Upload("a.geojson", content.encode()))) == ["n"]


def test_geojson_coordinate_systems():
    named = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32635"}}
    assert read(geojson("POINT (500000 7000000)", crs=named), "a.json").data.crs == "EPSG:32635"
    loaded = read(geojson("POINT (500000 7000000)"), "a.json")
    assert loaded.data.crs is None and "too large to be degrees" in notices(loaded)


def test_json_records_esri_json_and_gpx():
    assert xy(read('[{"lat": 2, "lng": 1}, {"lat": "4", "lng": 3}]', "a.json")) == [[1, 2], [3, 4]]
    esri = {
        "geometryType": "esriGeometryPoint",
        "spatialReference": {"wkid": 4326},
        "fields": [{"name": "v", "type": "esriFieldTypeDouble"}],
        "features": [{"attributes": {"v": 1.5}, "geometry": {"x": 1, "y": 2}}],
    }
    assert xy(read(json.dumps(esri), "a.json")) == [[1, 2]]
    assert xy(read('<?xml version="1.0"?><gpx version="1.1"><wpt lat="2" lon="1"/></gpx>', "a.gpx")) == [
        [1, 2]
    ]


def test_plain_parquet_keeps_long_ids_and_single_precision_values(tmp_path):
    ids = pd.array([2**60 + 1, None], "Int64")
    table = pd.DataFrame({"lon": [1, 2], "lat": [3, 4], "key": ids, "v": pd.array([0.1, 0.7], "float32")})
    table.to_parquet(tmp_path / "a.parquet")
    data = read_points(tmp_path / "a.parquet")
    assert values(data["key"]) == [str(2**60 + 1), None] and values(data["v"]) == [0.1, 0.7]


@pytest.mark.parametrize("suffix", ["gpkg", "geojson", "parquet", "kml", "fgb", "sqlite"])
def test_a_file_cut_short_gives_a_message(suffix, tmp_path):
    path = tmp_path / f"a.{suffix}"
    write(wells(200), path)
    message = refusal(path.read_bytes()[: path.stat().st_size // 2], path.name)
    assert "regiondisc-" not in message


def test_features_without_any_column(tmp_path):
    gpd.GeoDataFrame(geometry=wells().geometry).to_file(tmp_path / "a.gpkg")
    assert_same(read_points(tmp_path / "a.gpkg"), wells()[["geometry"]])


def test_a_mapinfo_table(tmp_path):
    expected = wells().drop(columns="site").to_crs(32615)
    expected.to_file(tmp_path / "wells.tab", driver="MapInfo File")
    for source in (tmp_path / "wells.tab", uploads(tmp_path)):
        data = read_points(source)
        assert data["id"].equals(expected["id"]) and data["As"].equals(expected["As"])
        assert data.to_crs(32615).distance(expected).max() < 0.05


def test_each_feature_type_of_a_gml_file_is_a_layer():
    content = (Path(__file__).parents[1] / "untidy/two_types.gml").read_bytes()
    for name in ("a.gml", "wfs.xml"):
        assert "'springs', 'wells'" in refusal(content, name)
        assert [len(read(content, name, layer=each).data) for each in ("springs", "wells")] == [3, 20]
    cut = content.replace(b"<wfs:FeatureCollection ", b'<wfs:FeatureCollection numberMatched="90" ')
    assert "after 20 of 90 features" in notices(read(cut, "a.gml", layer="wells"))


def test_a_primary_key_is_a_column_unless_it_only_counts_rows(tmp_path):
    assert untidy("primary_key.gpkg").data["sample_id"].nunique() == 30
    wells().to_file(tmp_path / "a.gpkg")
    wells(2).assign(fid=[70, 90]).to_file(tmp_path / "b.gpkg")
    assert "fid" not in read_points(tmp_path / "a.gpkg")
    assert values(read_points(tmp_path / "b.gpkg")["fid"]) == [70, 90]


def test_arcs_become_short_straight_pieces():
    shapes = untidy("curved.gpkg", "features").data.geometry
    assert len(shapes) == 5 and shapes.area.iloc[-1] == pytest.approx(np.pi * 40**2, rel=0.01)
    text = 'id,wkt\n1,"CURVEPOLYGON (CIRCULARSTRING (0 0, 20 0, 0 0))"\n2,\n3,"POINT (500 500)"\n'
    assert read(text, shape="features").data.area.tolist() == pytest.approx([np.pi * 100, 0], rel=0.01)


@pytest.mark.parametrize(
    "fields",
    [
        {"exceededTransferLimit": True},
        {"numberMatched": 7},
        {"totalFeatures": 7},
        {"links": [{"rel": "next"}]},
    ],
)
def test_a_download_that_was_cut_short_says_so(fields):
    assert "incomplete" in read(geojson("POINT (1 2)", **fields), "a.json").report.alerts[0]
    assert untidy("partial_download.geojson").report.alerts
    assert not read(
        geojson("POINT (1 2)", numberMatched=1, exceededTransferLimit=False), "a.json"
    ).report.alerts


def test_geojson_positions_may_have_four_numbers():
    point = {"type": "Point", "coordinates": [1, 2, 3, 4]}
    line = {"type": "LineString", "coordinates": [[5, 6, 0, 9], [5, 6.5, 0, 9], [5, 7, 0, 9]]}
    assert xy(read(json.dumps([point]), "a.json")) == [[1, 2]]
    assert xy(read(json.dumps([point, line]), "a.json")) == [[1, 2], [5, 6.5]]


@pytest.mark.parametrize(("encoding", "name"), [("windows-1251", "Скважина"), ("ISO-8859-2", "Łódź")])
def test_kml_is_read_in_the_encoding_that_it_declares(encoding, name):
    text = KML.replace('"1.0"', f'"1.0" encoding="{encoding}"').replace(">A<", f">{name}<")
    assert read(text.encode(encoding), "a.kml").data["name"][0] == name


@pytest.mark.parametrize(
    "crs", ["EPSG:32635", pyproj.CRS(32635).to_json_dict(), None], ids=["code", "json", "none"]
)
def test_parquet_s_own_geometry_type(crs, tmp_path):
    class Wkb(pa.ExtensionType):
        def __arrow_ext_serialize__(self):
            return json.dumps({"crs": crs or "OGC:CRS84"}).encode()

        @classmethod
        def __arrow_ext_deserialize__(cls, storage, _):
            return cls(storage, "geoarrow.wkb")

    shapes = Wkb(pa.binary(), "geoarrow.wkb").wrap_array(pa.array([shapely.Point(20, 60).wkb]))
    pyarrow.parquet.write_table(pa.table({"v": [1], "g": shapes}), tmp_path / "a.parquet", store_schema=False)
    data = read_points(tmp_path / "a.parquet")
    assert list(data) == ["v", "geometry"] and data.crs.equals(32635 if crs else 4326, ignore_axis_order=True)
