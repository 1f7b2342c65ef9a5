import csv
import gzip

import numpy as np
import pytest

from tests.layers.files import assert_same, notices, read, refusal, values, wells, xy

TITLES = [
    "",
    "Survey of wells, 2020\n\n",
    'Exported:,2024-01-05\nBy:,"the lab, room 2"\nRows:,12\n\n',
    '# a comment with a " in it\n#\n# latitude and longitude are in WGS 84\n',
    "Area: latitude 23 to 24, longitude -91 to -90\n",
]


@pytest.mark.parametrize("seed", range(60))
def test_any_ordinary_way_of_saving_gives_the_clean_result(seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    expected = wells(pick(1, 2, 5, 30, 500), seed)
    separator, decimal = pick(
        (",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), ("|", "."), (" ", ".")
    )
    table = expected[list(rng.permutation(expected.columns.drop("geometry")))]
    text = table.to_csv(
        index=False, sep=separator, decimal=decimal, quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    )
    text = pick(*TITLES) + text + pick("", "\n\n", "Source: the county's own lab\n")
    content = text.replace("\n", pick("\n", "\r\n", "\r")).encode(
        pick("utf-8", "utf-8-sig", "cp1252", "utf-16")
    )
    assert_same(read(content).data, expected)


@pytest.mark.parametrize("name", ["As (µg/L)", "T °C", "δ18O ‰"])
def test_a_lone_symbol_keeps_its_meaning(name):
    encoding = "utf-8" if "δ" in name else "cp1252"
    assert name in read((f"lon,lat,{name}\n" + "1.5,2.5,3\n" * 200).encode(encoding)).data


def test_another_encoding_can_be_named():
    content = "lon,lat,site\n30.5,50.5,Скважина\n".encode("cp1251")
    assert "name its encoding" in notices(read(content))
    assert read(content, encoding="windows-1251").data["site"][0] == "Скважина"
    assert "not known" in refusal(content, encoding="klingon")


def test_units_are_kept():
    loaded = read("id,lon,lat,As,depth\n,,,(ug/l),m\nA,1.5,2.5,<1,3\nB,1.6,2.6,2,4\n")
    assert loaded.data.attrs["units"] == {"As": "ug/l", "depth": "m"}
    assert values(loaded.data["depth"]) == [3, 4]
    assert not loaded.report.notices()


def test_a_laboratory_report_with_method_and_limit_rows():
    loaded = read(
        "Method,,,ME-MS61,ME-MS61\nSample,Easting,Northing,Cu,Zn\nUnits,m,m,ppm,ppm\nLOD,,,0.2,2\n"
        "A1,500100,7000100,12.5,40\nA2,500200,7000200,<0.2,44\nA3,500300,7000250,3,41\n"
    )
    assert values(loaded.data["Cu"]) == [12.5, 0.2, 3]
    assert loaded.data.attrs["units"]["Zn"] == "ppm"
    assert values(loaded.set_aside["Sample"]) == ["LOD"]


def test_rdb():
    loaded = read(
        "# US Geological Survey\n" * 600
        + "agency_cd\tsite_no\tlat_va\tlong_va\tdec_lat_va\tdec_long_va\tremark_cd\tresult_va\n"
        + "5s\t15s\t16s\t16s\t16s\t16s\t1s\t12n\n"
        + "USGS\t01646500\t385659\t0770739\t38.9497\t-77.1275\t<\t1\n"
        + "USGS\t385659077073901\t385700\t0770800\t38.95\t-77.1333\t\t4.5\n",
        "sites.rdb",
    )
    assert xy(loaded) == [[-77.1275, 38.9497], [-77.1333, 38.95]]
    assert values(loaded.data["site_no"]) == ["01646500", "385659077073901"]
    assert values(loaded.data["result_va_qualifier"]) == ["<", None]
    assert not loaded.report.set_aside


@pytest.mark.parametrize(
    "text",
    [
        "# About this\n#LON\t\t  LAT\t \t AGE\n190.5\t 2.5\t\t7\n10.5  3.5\tNaN\n",
        "% lon lat AGE\n  190.5   2.5   7\n   10.5   3.5   NaN  \n",
        "lon\t\tlat\t\tAGE\n190.5\t2.5\t7\n10.5\t3.5\t\n",
        "Seamounts\n3\nlon\nlat\nAGE\n190.5 2.5 7\n10.5 3.5 -9999\n",
        "lon;lat;AGE\n190 30 0,0 E;2 30 0,0 N;7\n10 30 0,0 E;3 30 0,0 N;\n",
        "lon,lat,AGE\n190.5,2.5,7\nlon,lat,AGE\n10.5,3.5,\n\nAbbreviations: none\nReferences:\n[1] A, B\n",
        "sep=;\nlon;lat;AGE\n190,5;2,5;7\n10,5;3,5;\n",
        "lon, lat, AGE\n190.5, 2.5, 7\n10.5, 3.5, \n",
        "lon,lat,AGE,\n190.5,2.5,7\n10.5,3.5,\n",
        "lon,lat,AGE\n190.5,2.5,7,\n10.5,3.5,,\n,,,\n",
        '"lon" "lat" "AGE"\n"1" 190.5 2.5 7\n"2" 10.5 3.5 NA\n',
        "  lon    lat   AGE\n-----   ----   ---\n190.5    2.5     7\n 10.5    3.5   n/a\n",
    ],
)
def test_layouts(text):
    loaded = read(text, "file.txt")
    assert xy(loaded) == [[-169.5, 2.5], [10.5, 3.5]]
    assert values(loaded.data["AGE"]) == [7, None]


def test_fixed_width_columns_with_blanks_and_spaces():
    data = read(
        "name         lon    lat    As    Depth (m)\n"
        "Hill farm    10.5   50.5   1.5   12\n"
        "Bay          10.6   50.6         14\n"
        "Old mill 2   10.7   50.7   2.5   16\n"
    ).data
    assert values(data["name"]) == ["Hill farm", "Bay", "Old mill 2"]
    assert values(data["As"]) == [1.5, None, 2.5]
    assert values(data["Depth (m)"]) == [12, 14, 16]


def test_no_header():
    loaded = read("10.5 50.5 3\n10.6 50.6 4\n", "grid.xyz")
    assert xy(loaded) == [[10.5, 50.5], [10.6, 50.6]] and loaded.data.crs is None
    assert "first two columns" in notices(loaded)


def test_the_header_row_and_separator_can_be_named():
    loaded = read("a;b\np;q\n1;2\n3;4\n", header_row=1, separator=";", x="a", y="b")
    assert xy(loaded) == [[1, 2], [3, 4]] and values(loaded.set_aside["a"]) == ["p"]
    assert "Row 9 is empty" in refusal("a,b\n1,2\n", header_row=9)


def test_blank_repeated_and_two_row_headers():
    assert list(read(",lon,lat,As,As,\n7,1.5,2.5,3,4,\n").data)[:-1] == [
        "column_1",
        "lon",
        "lat",
        "As",
        "As_2",
    ]
    assert list(read("lon,lat,Metals,\n,,As,Pb\n1.5,2.5,3,4\n").data)[:-1] == ["lon", "lat", "As", "Pb"]
    assert "As total" in read('lon,lat,"As\ntotal"\n1.5,2.5,3\n').data
    assert list(read("county,1990,2000\nAda,5,6\nBay,7,8\n", shape="table").data) == [
        "county",
        "1990",
        "2000",
    ]
    assert values(read("code,rock\nA,granite\nB,gneiss\n", shape="table").data["rock"]) == [
        "granite",
        "gneiss",
    ]


def test_ragged_rows_keep_their_order_or_are_set_aside():
    loaded = read("lon,lat,v,w\n1,1,1,a\n2,2\n3,3,3,c\n\n4,4,4,d,oops\n# note\n5,5,5,e,,\n6,6,6,f\n7,7,7,g\n")
    assert values(loaded.data["v"]) == [1, None, 3, 5, 6, 7]
    assert loaded.report.set_aside == {"more cells than the header has names": 1, "comment lines": 1}
    assert values(loaded.set_aside["whole line"]) == ["4,4,4,d,oops", "# note"]


def test_totals_are_not_points():
    loaded = read("site,lon,lat,v\nA,1,2,3\nB,2,3,4\nTotal,3,5,7\nMean,1.5,2.5,3.5\n")
    assert values(loaded.data["site"]) == ["A", "B"]
    assert values(loaded.set_aside["site"]) == ["Total", "Mean"]


def test_quotes():
    assert values(read('lon, lat, s\n1, 2, "a, b"\n3, 4, "c"\n').data["s"]) == ["a, b", "c"]
    assert values(read('lon,lat,s\n1,2,"a\nb"\n3,4,6" pipe\n').data["s"]) == ["a\nb", '6" pipe']
    assert "never closed" in refusal('lon,lat,s\n1,1,a\n1,2,"a\n3,4,b\n5,6,c\n')
    assert "never closed" in refusal('s,lon,lat\na,1,1\n",1,2\nb,3,4\n",5,6\nc,7,8\n')


def test_unquoted_decimal_commas_are_named_as_the_cause():
    assert "Decimal commas" in refusal("lon,lat,v\n10,5,50,5,3\n10,6,50,6,4\n")


def test_gzip():
    assert xy(read(gzip.compress(b"lon,lat\n1,2\n"), "file.csv.gz")) == [[1, 2]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n \n", "blank lines"),
        (b"lon,lat,v\n", "no rows"),
        (b"a,b\n1,2\n", "No pair of coordinate columns"),
        (b"<!DOCTYPE html><html><body>Log in</body></html>", "web page"),
        (bytes(range(256)) * 4, "not"),
    ],
)
def test_useless_files_name_the_cause(content, cause):
    assert cause in refusal(content)
