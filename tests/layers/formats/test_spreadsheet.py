import datetime
import io

import pandas as pd
import xlsxwriter

from tests.layers.files import assert_same, notices, read, refusal, values, wells, workbook, xy


def rows_of(points):
    table = points.drop(columns="geometry")
    return [list(table.columns), *table.to_numpy().tolist()]


def test_the_sheet_with_coordinates_is_found_under_its_titles():
    content = workbook(Notes=[["Read me"], ["All in ppm"]], Data=[["Survey"], [], *rows_of(wells())])
    loaded = read(content, "book.xlsx")
    assert_same(loaded.data, wells())
    assert loaded.report.layers == ["Notes", "Data"] and "also has 'Notes'" in notices(loaded)


def test_a_sheet_is_chosen_by_name_or_position():
    content = workbook(A=rows_of(wells(3)), B=rows_of(wells(5)), Empty=[])
    assert [len(read(content, "b.xlsx", layer=layer).data) for layer in (None, "B", 1, 0)] == [3, 5, 5, 3]
    assert "'A', 'B', 'Empty'" in refusal(content, "b.xlsx", layer="C")
    assert "is empty" in refusal(content, "b.xlsx", layer=2)


def test_typed_numbers_among_text_with_decimal_commas():
    day = datetime.date(2020, 2, 1)
    rows = [
        ["lon", "lat", "As", "day", "dry"],
        ["", "", "mg/kg"],
        [1.5, 2, 1.234, day, True],
        ["1,6", 2, "<0,8", day, False],
    ]
    loaded = read(workbook(Data=rows), "b.xlsx")
    assert xy(loaded) == [[1.5, 2], [1.6, 2]]
    assert values(loaded.data["As"]) == [1.234, 0.8] and values(loaded.data["As_qualifier"]) == [None, "<"]
    assert values(loaded.data["day"]) == [pd.Timestamp(day)] * 2 and values(loaded.data["dry"]) == [
        True,
        False,
    ]
    assert loaded.data.attrs["units"] == {"As": "mg/kg"}


def test_content_decides_the_format():
    assert xy(read("lon\tlat\n1\t2\n", "export.xls")) == [[1, 2]]
    assert xy(read(workbook(A=[["lon", "lat"], [1, 2]]), "renamed.csv")) == [[1, 2]]


def test_broken_workbooks():
    assert "cut short" in refusal(workbook(A=rows_of(wells()))[:2000], "b.xlsx")
    assert "password" in refusal(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "b.xlsx")


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "lon")
        sheet.write(200_000, 600, "x")
    assert "stray cells" in refusal(buffer.getvalue(), "b.xlsx")
