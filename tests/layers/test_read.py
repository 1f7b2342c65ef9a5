import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import regiondisc as rd
from regiondisc import columns
from regiondisc.layers.summary import describe_columns, distribution
from tests.layers.files import with_cells

BANGLADESH = "bgs_bangladesh_NationalSurveyData.csv"


def real(name, **options):
    folder = os.environ.get("REGIONDISC_REAL_DATA") or pytest.skip("REGIONDISC_REAL_DATA is not set.")
    return rd.load(Path(folder, name), rd.ReadOptions(**options))


def above(data, name, value):
    return int(((data[name] > value) & ~columns.censored(data, name)).sum())


def test_read_points_warns_of_what_it_set_aside(tmp_path):
    (tmp_path / "a.csv").write_text("lon,lat\n,2\n90,23\n")
    with pytest.warns(rd.Notice, match="Set aside 1 row"):
        data = rd.read_points(tmp_path / "a.csv")
    assert list(data.index) == [0] and json.loads(json.dumps(data.attrs)) == data.attrs
    assert data.attrs["sources"] == [os.path.realpath(tmp_path / "a.csv")]


def test_options_round_trip_through_json():
    options = rd.ReadOptions(
        layer=1, crs=4326, separator="\t", day_first=False, encoding="latin-1", header_row=0
    )
    assert rd.ReadOptions.from_dict(json.loads(json.dumps(options.to_dict()))) == options


def test_wrong_arguments(tmp_path):
    for source, options, cause in [
        (tmp_path / "none.csv", {}, "no file"),
        (b"lon,lat", {}, "Give a path"),
        ("a.csv", {"sheet": 1}, "no parameter 'sheet'"),
        ("a.csv", {"layer": 1.5}, "a name or a position"),
    ]:
        with pytest.raises(rd.InputError, match=cause):
            rd.read_points(source, **options)


def test_a_csv_file_loads_no_other_format_s_library():
    script = (
        "import sys, regiondisc as rd; rd.read_points(rd.Upload('a.csv', b'lon,lat\\n1,2'));"
        "print(*{'pyogrio', 'sqlalchemy', 'python_calamine', 'numba', 'streamlit'} & {*sys.modules})"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )


def test_the_column_summary():
    data = with_cells("<1", "2", "3", ">500", "").data
    row = describe_columns(data).set_index("column").loc["v"]
    assert row[["missing", "below limit", "above limit", "min", "median", "max"]].tolist() == [
        1,
        1,
        1,
        1,
        2.5,
        500,
    ]
    chart = distribution(data, "v")
    assert chart.x_title == "log10 of v" and chart.data.groupby("series")["y"].sum().tolist() == [0.5, 0.5]
    assert distribution(with_cells("a", "b", "b").data, "v").data[["x", "y"]].to_numpy().tolist() == [
        ["b", 2],
        ["a", 1],
    ]


@pytest.mark.parametrize(
    ("name", "options", "count", "box"),
    [
        (BANGLADESH, {}, 3534, (88.084, 20.769, 92.485, 26.633)),
        ("usgs_ds801_Appendix_2a_Top5.xls", {}, 4857, (-124.402, 25.138, -67.520, 48.984)),
        ("tellus_stream_sediment_2013.csv", {"crs": 29901}, 3626, (-9.121, 53.725, -6.119, 55.380)),
        ("inmet_stations_semicolon.csv", {}, 566, (-72.787, -33.742, -34.816, 3.814)),
        ("starwalk_sites_dms.xlsx", {}, 36, (19.085, 40.792, 21.071, 44.788)),
        ("usgs_quakes_all_month.csv", {}, 11413, None),
        ("finland_till_geochem.gpkg", {}, 1112, None),
        ("meuse_shp.zip", {"layer": "meuse"}, 155, None),
        ("gmt_seamounts_0_360.txt", {}, 1397, None),
    ],
)
def test_real_files(name, options, count, box):
    loaded = real(name, **options)
    assert len(loaded.data) == count and not loaded.report.set_aside
    if box:
        np.testing.assert_allclose(loaded.data.to_crs(4326).total_bounds, box, atol=1e-3)


def test_real_lab_values():
    wells = real(BANGLADESH).data
    assert (above(wells, "As", 10), above(wells, "As", 50), columns.censored(wells, "As").sum()) == (
        1487,
        881,
        1105,
    )
    assert (
        sum(columns.censored(wells, name).sum() for name in wells) == 22053
        and columns.unit(wells, "As") == "ug/l"
    )
    soils = real("usgs_ds801_Appendix_2a_Top5.xls").data
    assert (columns.censored(soils, "Top5_As").sum(), soils["Top5_As"].isna().sum()) == (56, 16)
    water = real("usgs_arsenic_nov2001.txt", positive_west=True).data
    assert (len(water), above(water, "AS_CONC", 10), columns.censored(water, "AS_CONC").sum()) == (
        20043,
        2250,
        7558,
    )
    assert water.geometry.x.max() < -60 and water["STAID"].str.len().max() == 15
    assert real("inmet_stations_semicolon.csv").data["VL_ALTITUDE"].max() == 1790.38


def test_real_eruptions():
    loaded = real("gvp_eruptions_4.8.6.csv")
    assert (len(loaded.data), loaded.data.geometry.nunique(), len(loaded.set_aside)) == (11095, 930, 77)
