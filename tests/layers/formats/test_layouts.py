"""Sheets and text files as people and their programs lay them out."""

import io

import pytest
import xlsxwriter

from regiondisc.layers.steps import attach_table
from tests.layers.files import (
    as_csv,
    asked,
    assert_same,
    notices,
    ods,
    read,
    refusal,
    untidy,
    values,
    wells,
    workbook,
    written,
    xlsb,
    xy,
    zipped,
)

WRITERS = {"a.csv": as_csv, "a.xlsx": lambda rows: workbook(Data=rows), "a.ods": ods, "a.xlsb": xlsb}


@pytest.mark.parametrize("name", ["a.ods", "a.xlsb"])
def test_opendocument_and_binary_workbooks(name):
    table = wells().drop(columns="geometry")
    assert_same(
        read(WRITERS[name]([["Survey"], list(table), *table.to_numpy().tolist()]), name).data, wells()
    )


def test_tables_side_by_side_are_layers():
    with pytest.raises(ValueError, match="2 tables") as caught:
        untidy("side_by_side.xlsx")
    results, positions = caught.value.report.layers
    table, points = (
        untidy("side_by_side.xlsx", "table", layer=results),
        untidy("side_by_side.xlsx", layer=positions),
    )
    first = attach_table(table.data[:1], points.data, "Well").iloc[0]
    assert first[["Result", "Well", "XCoord", "YCoord"]].tolist() == [23.7, "W3", 1045.0, 5093.6]


@pytest.mark.parametrize("name", WRITERS)
def test_two_campaigns_beside_or_under_each_other(name):
    one = [["site", "lon", "lat", "As"], *([f"a{i}", 1.5 + i, 2.5, i] for i in range(4))]
    two = [["site", "lat", "lon", "Pb"], *([f"b{i}", 7.5, 8.5 + i, 9] for i in range(4))]
    prefix = "" if name == "a.csv" else "Data/"
    for rows, part in (
        ([[*a, "", *b] for a, b in zip(one, two, strict=True)], "F1:I5"),
        ([*one, [], *two], "A7:D11"),
    ):
        content = WRITERS[name](rows)
        assert asked(content, name) == ["layer"]
        loaded = read(content, name, layer=prefix + part)
        assert xy(loaded)[0] == [8.5, 7.5] and values(loaded.data["Pb"]) == [9] * 4
        assert loaded.report.layers == [f"{prefix}A1:D5", prefix + part]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_tables_that_touch_are_told_apart_by_their_keys(name):
    rows = [["Well", "Cu", "Well", "lon", "lat"], ["b", 1, "a", 1.5, 2.5], ["a", 2, "b", 1.6, 2.6], ["a", 5]]
    assert "A1:B4" in refusal(WRITERS[name](rows), name)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_spacers_and_repeated_keys_do_not_split_a_table(name):
    header = ["site", "lon", "lat", "", "As", "Pb", "", "site", "As"]
    rows = [[f"a{i}", 1.5 + i, 2.5, "", *([i, i] if i < 3 else ["", ""]), "", f"a{i}", 5] for i in range(9)]
    loaded = read(WRITERS[name]([header, *rows[:5], [], header, *rows[5:]]), name)
    assert values(loaded.data["As_2"]) == [5] * 9 and len(loaded.report.layers) < 2


def test_a_small_table_under_the_points_is_a_layer_of_its_own():
    points = [["site", "lon", "lat"], *([f"a{i}", 1.5 + i, 2.5] for i in range(6))]
    loaded = read(
        workbook(Data=[*points, [], ["standard", "found", "certified"], ["x", 3, 4], ["y", 5, 6]]), "a.xlsx"
    )
    assert len(loaded.data) == 6 and "'Data/A9:C11' is a layer too" in notices(loaded)


def test_merged_cells_and_limits_in_number_formats():
    data = untidy("merged_cells.xlsx").data
    assert (len(data), data.geometry.nunique(), written(data, "As").count("<0.5")) == (30, 10, 5)
    rows = [
        ["site", "lon", "lat", "As"],
        [("A", "A", 2), (1.5, 1.5, 2), (2.5, 2.5, 2), (0.5, "<0,5", 1)],
        ["", "", "", 3],
    ]
    for data in (read(ods(rows), "a.ods").data, untidy("merged_cells.xls").data):
        assert values(data["site"]) == ["A", "A"] and written(data, "As") == ["<0.5", "3"]


@pytest.mark.parametrize(
    ("code", "value", "expected"),
    [
        ("\\<0.00", 0.25, "<0.25"),
        ('"> "#,##0', 10000, ">10000"),
        ('0.0;"<"0.0', -2, "<2"),
        ('0.0;"<"0.0', 2, "2"),
        ('[<0.1]"<0.1";0.00', 0.05, "<0.1"),
        ("[<1]0.00;0", 0.05, "0.05"),
        ('0.0;-0.0;"ND"', 0, "<7"),
    ],
)
def test_number_formats(code, value, expected):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate([["lon", "lat", "v"], [1, 2], [3, 4, 7]], 1):
            sheet.write_row(i, 1, row)
        sheet.write(2, 3, value, book.add_format({"num_format": code}))
    assert written(read(buffer.getvalue(), "a.xlsx").data, "v") == [expected, "7"]


@pytest.mark.parametrize(
    "title",
    ["Missing values: -99", "# NoData_value -99.0", "-99 = not measured", "Missing data are coded as -99."],
)
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_code_that_the_header_declares_is_missing(title, name):
    rows = [[title], ["lon", "lat", "v"], [-99, 40.5, -99], [-98.5, 40.5, -98]]
    assert values(read(WRITERS[name](rows), name).data["v"]) == [None, -98]


def test_a_count_of_missing_values_is_no_code():
    assert values(read("Number of missing values: 99\nlon,lat,v\n1.5,2.5,99\n").data["v"]) == [99]


@pytest.mark.parametrize(
    ("title", "crs"),
    [
        ("CRS: EPSG:32635", 32635),
        ("Heights EPSG 5703, positions epsg=26912", 26912),
        ("Coordinates: NAD27 / UTM Zone 11", 26711),
        ("UTM 19 South (WGS84)", 32719),
        ("Projection: WGS 84 / UTM zone 19S", 32719),
        ("+proj=utm +zone=33 +datum=WGS84", 32633),
        ("EPSG:27700", None),
        ("UTM 11S", None),
        ("EPSG:32635 or EPSG:32636", None),
        ("Latitude and longitude were in EPSG:4326", None),
    ],
)
def test_a_system_that_the_header_declares_is_used(title, crs):
    for text in (f"# {title}\nx,y\n500000,4000000\n", f"{title}\n2\nX\nY\n500000 4000000\n"):
        assert read(text).data.crs == crs
    assert read(f"# {title}\nlon,lat\n10.5,50.5\n").data.crs == 4326


def test_tabs_and_spaces_mixed():
    assert untidy("gslib_mixed_blanks.dat").data["Grade"].median() == pytest.approx(549.3, abs=0.05)
    for count in (2, 500):
        text = "x\ty\tv\n" + "1.5\t2.5\t3\n" * count + "  4.5   5.5\t6\n7.5 8.5 9\n"
        assert values(read(text).data["v"])[-3:] == [3, 6, 9]


def test_geosoft_xyz():
    text = (
        "/ Survey flown in 2001\n/ Dummy = -77\n/   X      Y     Mag\n/====== ====== =====\n//Flight 1\n"
        "Line  10\n 500000 7000000  51.5\n/ a turn\n 500010 7000000  *\nTie 20\n 500020 7000010  -77\n"
    )
    loaded = read(text, "a.xyz")
    assert values(loaded.data["Mag"]) == [51.5, None, None] and not loaded.report.set_aside
    assert values(loaded.data["Line"]) == ["L10", "L10", "T20"]
    assert xy(read("/ X,Y,Mag\nLine 10\n500,700,51\n", "a.xyz")) == [[500, 700]]


def test_pangaea_with_one_event_or_with_its_own_positions():
    event = "Event(s):\tPS1-2 (old name) * LATITUDE START: -70.5 * LONGITUDE START: 8.5 * LATITUDE END: -71"
    header = f"/* DATA DESCRIPTION:\nCoverage:\tLATITUDE: 1.0 * LONGITUDE: 2.0\n{event}\n*/\n"
    assert xy(read(f"{header}Depth [m]\tTOC [%]\n0.1\t3\n0.2\t4\n", "a.tab")) == [[8.5, -70.5]] * 2
    assert xy(read(f"{header}Event\tTOC [%]\nPS1-2\t3\nother\t4\n", "a.tab")) == [[8.5, -70.5]]
    assert xy(read(f"{header}Latitude\tLongitude\n3.5\t4.5\n", "a.tab")) == [[4.5, 3.5]]


def test_an_unknown_encoding_is_asked_for():
    with pytest.raises(ValueError, match="encoding") as caught:
        untidy("czech.csv")
    assert caught.value.report.asks == ["encoding"]
    assert untidy("czech.csv", encoding="cp1250").data["Lokalita"][0].endswith("hlavy 0")


@pytest.mark.parametrize(
    ("content", "kind"),
    [(b"%PDF-1.4\n1 0 obj", "a PDF"), (b"\x89PNG\r\n\x1a\n", "a picture"), (b"\xff\xd8\xff\xe0", "a picture")]
    + [(b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "a Word document")]
    + [(zipped({"word/document.xml": "<a/>"}), "a Word document"), (b"7z\xbc\xaf\x27", "an archive")],
)
def test_other_files_are_told_what_they_are(content, kind):
    message = refusal(content, "report.bin")
    assert f"is {kind}" in message and "GeoPackage" in message and "encoding" not in message
