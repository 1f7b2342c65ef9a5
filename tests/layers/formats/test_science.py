"""The formats of seismologists, oceanographers and biologists."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from tests.layers.files import notices, read, refusal, untidy, values, xy, zipped

PLACES = {
    "a": ("station", [10.5, 11.5], {"standard_name": "longitude"}),
    "b": ("station", [50.5, 51.5], {"units": "degrees_north"}),
    "name": ("station", np.array([b"one", b"two"])),
}


@pytest.fixture(params=["scipy", "h5netcdf"])
def netcdf(request, tmp_path):
    pytest.importorskip(request.param)

    def load(variables, **options):
        xr.Dataset(PLACES | variables).to_netcdf(tmp_path / "a.nc", engine=request.param)
        return read((tmp_path / "a.nc").read_bytes(), "a.nc", **options)

    return load


def test_medians():
    assert untidy("stations.nc").data["temp"].median() == pytest.approx(3.25)
    assert untidy("quakeml.xml").data["magnitude"].median() == pytest.approx(3.25)


def test_netcdf_time_series_are_unpacked(netcdf):
    packed = {"scale_factor": 0.5, "_FillValue": np.int16(-1), "units": "degC"}
    variables = {
        "time": ("time", [0, 1], {"units": "days since 2020-01-31"}),
        "temp": (("station", "time"), np.array([[2, 4], [-1, 8]], "int16"), packed),
    }
    loaded = netcdf(variables)
    assert xy(loaded) == [[10.5, 50.5]] * 2 + [[11.5, 51.5]] * 2 and loaded.data.crs == 4326
    assert values(loaded.data["temp"]) == [1, 2, None, 4] and loaded.data.attrs["units"]["temp"] == "degC"
    assert loaded.data["time"][1] == pd.Timestamp("2020-02-01") and loaded.data["name"][3] == "two"
    assert len(netcdf(variables, layer="station").data) == 2


@pytest.mark.parametrize(
    "tie",
    [("station", [1, 2], {"sample_dimension": "obs"}), ("obs", [0, 1, 1], {"instance_dimension": "station"})],
)
def test_netcdf_ragged_arrays(netcdf, tie):
    data = netcdf({"tie": tie, "temp": ("obs", [1.5, 2.5, 3.5])}).data
    assert values(data["name"]) == ["one", "two", "two"] and values(data["temp"]) == [1.5, 2.5, 3.5]


def test_netcdf_cannot_keep_its_values_in_another_file(tmp_path):
    h5py = pytest.importorskip("h5py")
    (tmp_path / "private").write_bytes(b"swordfish")
    with h5py.File(tmp_path / "a.nc", "w") as file:
        file.create_dataset("v", (9,), "u1", external=[(str(tmp_path / "private"), 0, 9)])
    assert "refers to other files" in refusal((tmp_path / "a.nc").read_bytes(), "a.nc")


def test_quakeml_takes_the_preferred_origin_and_magnitude():
    origins = "".join(
        f'<origin publicID="o{i}"><latitude><value>{i}</value></latitude>'
        "<longitude><value>7</value></longitude><depth><value>9000</value></depth></origin>"
        f'<magnitude publicID="m{i}"><mag><value>{i}.5</value></mag></magnitude>'
        for i in (1, 2, 3)
    )
    preferred = "<preferredOriginID>o2</preferredOriginID><preferredMagnitudeID>m3</preferredMagnitudeID>"
    events = f'<event publicID="e">{origins}{preferred}</event><event publicID="f"/>'
    loaded = read(f"<quakeml><eventParameters>{events}</eventParameters></quakeml>", "a.xml")
    assert xy(loaded) == [[7, 2]] and loaded.data["magnitude"][0] == 3.5 and len(loaded.set_aside) == 1


def test_other_xml_with_places_or_without():
    station = (
        '<Station code="AB"><Latitude>2.5</Latitude><Longitude>1.5</Longitude><Site><a/></Site></Station>'
    )
    data = read(f'<?xml version="1.0"?><Root><Network>{station * 2}</Network></Root>', "a.xml").data
    assert values(data["code"]) == ["AB", "AB"] and data.geometry.x[0] == 1.5
    assert "nothing with coordinates" in refusal('<?xml version="1.0"?><a><b/></a>', "a.xml")


def test_a_darwin_core_archive_with_an_extension():
    term = 'term="http://rs.tdwg.org/dwc/terms/'
    meta = f"""<archive xmlns="http://rs.tdwg.org/dwc/text/">
      <core fieldsTerminatedBy="\\t" fieldsEnclosedBy="" ignoreHeaderLines="1" encoding="ISO-8859-1">
        <files><location>event.txt</location></files><id index="0"/><field index="3" {term}locality"/>
        <field index="2" {term}decimalLongitude"/><field index="1" {term}decimalLatitude"/>
        <field default="SE" {term}countryCode"/></core>
      <extension><files><location>counts.csv</location></files><coreid index="0"/>
        <field index="1" {term}individualCount"/></extension></archive>"""
    event = 'a\tb\tc\td\ne1\t55.6\t13.0\t"Malmö\n'.encode("latin-1")
    content = zipped({"meta.xml": meta, "event.txt": event, "counts.csv": "e1,4\n", "rights.txt": "Free"})
    loaded = read(content, "a.zip")
    assert xy(loaded) == [[13, 55.6]] and "'counts' can be joined" in notices(loaded)
    assert loaded.data.loc[0, ["locality", "countryCode"]].tolist() == ['"Malmö', "SE"]
    assert read(content, "a.zip", "table", layer="counts").data.to_numpy().tolist() == [["e1", 4]]
