import numpy as np
import pandas as pd
import pytest

from regiondisc.layers.parsing.numerals import parse_cell, parse_column
from regiondisc.layers.steps import attach_table
from tests.layers.files import notices, read, untidy, values, with_cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "0,25", "2.000"], [1234.5, 0.25, 2000]),
        (["1 234,5", "1\u00a0000", "1'200"], [1234.5, 1000, 1200]),
        (["−1.5", "１２", "+3", "1E-3", " 4 "], [-1.5, 12, 3, 0.001, 4]),
        (["0.5", "0,8", "1.234"], [0.5, 0.8, 1.234]),
        (["1", "N.S.", "n/a", "-9999", "#DIV/0!", "-", "NA", "inf", "-9999.0"], [1, *[None] * 8]),
        (["-5", "-0.5", "3"], [-5, -0.5, 3]),
        (["-999", "2", "-999.25"], [None, 2, None]),
        (["-999", "-1200", "-850"], [-999, -1200, -850]),
        (["007", "12"], ["007", "12"]),
        (['="007"', '="12"'], ["007", "12"]),
        (["E0.3", "0.5 J", "2*"], [0.3, 0.5, 2]),
        (["E1", "E2"], ["E1", "E2"]),
        (["182113064451901", "5"], ["182113064451901", "5"]),
        (["0-5", "5-10", "0-5"], ["0-5", "5-10", "0-5"]),
        (["Yes", "no", "", "n/a"], [True, False, None, None]),
        (["TRUE", "FALSE"], [True, False]),
        (["N", "N"], ["N", "N"]),
        (["NO", "NO"], ["NO", "NO"]),
        (["ND", "SD", "NA", "NS"], ["ND", "SD", "NA", "NS"]),
        (["ND", "ND"], ["ND", "ND"]),
        (["granite", "NA", "None", " e\u0301 "], ["granite", None, "None", "é"]),
        (["![x](y) <b>@@=", "=1+1"], ["![x](y) <b>@@=", "=1+1"]),
    ],
)
def test_cells(cells, expected):
    assert values(with_cells(*cells).data["v"]) == expected


def test_a_unit_in_every_cell_becomes_the_column_s_unit():
    data = with_cells("10 m", "12.5m", "<2 m", "n/a").data
    assert values(data["v"]) == [10, 12.5, 2, None] and data.attrs["units"] == {"v": "m"}
    assert values(with_cells("10 m", "12 ft").data["v"]) == ["10 m", "12 ft"]


def test_a_column_s_name_tells_labels_from_amounts():
    assert values(with_cells("12E3", "14E5", name="id").data["id"]) == ["12E3", "14E5"]
    assert values(with_cells("01", "12", name="month").data["month"]) == [1, 12]


def test_points_in_a_file_of_semicolons_are_decimal_points():
    assert values(read("X;Y;v\n10.123;50.123;1.234\n").data.iloc[0, :3]) == [10.123, 50.123, 1.234]


def test_stray_words_become_missing_and_are_named():
    loaded = with_cells(*["1.5"] * 20, "dry", "ca. 5")
    assert values(loaded.data["v"]) == [1.5] * 20 + [None, None]
    assert "'dry', 'ca. 5'" in notices(loaded)


def test_labels_and_mixed_columns_stay_text():
    assert values(with_cells("101", "102", "103", "103A", name="SiteID").data["SiteID"])[-1] == "103A"
    loaded = with_cells("1", "2", "(3)", "(4)", "5-6")
    assert values(loaded.data["v"])[2] == "(3)" and "stays text" in notices(loaded)


def test_an_unclear_comma_is_reported_and_can_be_settled():
    loaded = with_cells("1,234", "2,500")
    assert values(loaded.data["v"]) == [1234, 2500] and "'1,234' was read as 1234" in notices(loaded)
    assert values(with_cells("1,234", "2,500", decimal=",").data["v"]) == [1.234, 2.5]
    assert values(read("lon;lat;v\n10,123;50,123;1,234\n").data.iloc[0, :3]) == [10.123, 50.123, 1.234]


def test_a_rare_cell_far_down_a_column_still_counts():
    assert values(with_cells(*range(1000, 3000), "0042").data["v"])[-1] == "0042"
    assert values(with_cells(*[""] * 2000, "<2").data["v_qualifier"])[-1] == "<"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2020-02-01", "2020-12-31"], ["2020-02-01", "2020-12-31"]),
        (["01/02/2020", "31/12/2020"], ["2020-02-01", "2020-12-31"]),
        (["2/1/2020", "12/31/2020", "n/a"], ["2020-02-01", "2020-12-31", None]),
        (["13.02.2020 14:30", "14.02.2020"], ["2020-02-13 14:30", "2020-02-14"]),
        (["2/13/2020 2:30 PM"], ["2020-02-13 14:30"]),
        (["31-Aug-92", "7-Jul-65"], ["1992-08-31", "1965-07-07"]),
        (["2020-02-01T01:00:00+02:00", "2020-02-01T00:00:00Z"], ["2020-01-31 23:00", "2020-02-01"]),
        (["43862", "43863.5"], ["2020-02-01", "2020-02-02 12:00"]),
        (["20200201", "19991231"], ["2020-02-01", "1999-12-31"]),
    ],
)
def test_dates(cells, expected):
    assert values(with_cells(*cells, name="date").data["date"]) == [
        each and pd.Timestamp(each) for each in expected
    ]


def test_unclear_dates_stay_text_until_told():
    loaded = with_cells("01/02/2020", "03/04/2020")
    assert values(loaded.data["v"]) == ["01/02/2020", "03/04/2020"] and "day_first" in notices(loaded)
    assert with_cells("01/02/2020", day_first=True).data["v"][0] == pd.Timestamp("2020-02-01")
    assert with_cells("01/02/2020", day_first=False).data["v"][0] == pd.Timestamp("2020-01-02")


@pytest.mark.parametrize("decimal", ".,")
def test_the_fast_path_agrees_with_reading_each_cell(decimal):
    rng = np.random.default_rng(1)
    for _ in range(150):
        cells = [
            "".join(rng.choice(list("0112359..,,-+e<> "), rng.integers(1, 6)))
            for _ in range(rng.integers(1, 6))
        ]
        parsed = parse_column(pd.Series(cells, dtype="str"), decimal)
        kinds, numbers = zip(*(parse_cell(cell, decimal) for cell in cells), strict=True)
        assert parsed.kinds.tolist() == list(kinds), cells
        np.testing.assert_array_equal(parsed.values, numbers, str(cells))


@pytest.mark.parametrize("code", ["1E31", "1e30", "-1e32", "-3.4e38", "9.96921e36", "1e21", "9999"])
def test_fill_values_are_missing(code):
    assert values(with_cells(code, 1.5, 2, 3).data["v"]) == [None, 1.5, 2, 3]


def test_high_numbers_among_their_like_are_values():
    assert values(with_cells(9999, 800, 2000, 5).data["v"]) == [9999, 800, 2000, 5]
    grade = untidy("missing_1e31.dat").data["Grade"]
    assert grade.isna().sum() == 10 and grade.median() == pytest.approx(391.4, abs=0.05)


def test_dotted_labels_stay_apart():
    sites, lab = untidy("dotted_ids_sites.csv").data, untidy("dotted_ids_lab.csv", "table").data
    assert values(attach_table(sites, lab, "site")["As"]) == [5, None, 7, None]
    counted = [f"3.{i}" for i in range(1, 12)]
    assert values(with_cells(*counted, name="Punkt").data["Punkt"]) == counted
    assert values(with_cells("1.0", "2.0", name="site").data["site"]) == [1, 2]
    assert values(with_cells("1.1", "1.10", name="As").data["As"]) == [1.1, 1.1]
