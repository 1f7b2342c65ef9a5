import pandas as pd
import pytest

from tests.layers.files import notices, read, values, with_cells, write


def written(data, name):
    marks = values(data[f"{name}_qualifier"])
    return [
        None if value is None else f"{mark or ''}{value:g}"
        for mark, value in zip(marks, values(data[name]), strict=True)
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *(
            (cell, "<0.5")
            for cell in ("<0.5", "< 0.5", "<0,5", "<.5", "≤0.5", "<=0.5", "0.5 U", "ND (0.5)", "ND<0.5")
        ),
        *((cell, "<2.5") for cell in ("ND", "n.d.", "<LOQ", "< LOD", "bdl", "<DL", "Not detected")),
        (">100", ">100"),
        ("> 10,000", ">10000"),
    ],
)
def test_censored_cells(cell, expected):
    data = with_cells("2.5", cell, "7.5").data
    assert written(data, "v") == ["2.5", expected, "7.5"]
    assert list(data["v_qualifier"].cat.categories) == ["<", ">"]


def test_the_limit_given_to_a_bare_non_detect_is_stated():
    loaded = with_cells("<1", "<1", "<6", "0.4", "ND")
    assert written(loaded.data, "v")[
        -1
    ] == "<1" and "became <1, the column's commonest stated limit" in notices(loaded)
    assert "became <3, the column's smallest measured value" in notices(with_cells("3", "0", "ND"))
    assert written(read("lon,lat,As,As_LOD\n1,1,ND,0.2\n2,2,5,0.2\n").data, "As") == ["<0.2", "5"]


@pytest.mark.parametrize(
    ("header", "rows", "owner"),
    [
        ("depth,AS_RMRK,AS_CONC", ["9,<,1", "8,.,4"], "AS_CONC"),
        ("Cu_ppm,Zn_ppm,Cu_T,Zn_T", ["1,9,<,", "4,8,!,"], "Cu_ppm"),
        ("Result,Lab Qualifier,depth", ["1,U,9", "4,J,8"], "Result"),
        ("depth,flag,As", ["9,<,1", "8,,4", "7,<,1"], "As"),
        ("As,flag,depth", ["1,<,9", "4,,8", "1,<,7"], "As"),
        ("As,AsCen", ["1,TRUE", "4,FALSE"], "As"),
        (
            "ResultDetectionConditionText,ResultMeasureValue,DetectionQuantitationLimitMeasure/MeasureValue",
            ["Not Detected,,1", ",4,1"],
            "ResultMeasureValue",
        ),
    ],
)
def test_flag_columns(header, rows, owner):
    data = read("\n".join([f"lon,lat,{header}", *(f"1.5,2.5,{row}" for row in rows)])).data
    assert written(data, owner)[:2] == ["<1", "4"] and len(data.attrs["flags"]) == 1
    assert [name for name in data if name.endswith("_qualifier")] == [f"{owner}_qualifier"]


def test_in_a_long_table_each_analyte_has_its_own_limit():
    rows = ["Hg,0.02", "Hg,ND", "SO4,<5", "SO4,ND", "SO4,2", "Cd,ND"]
    data = read("lon,lat,analyte,result\n" + "".join(f"1,2,{row}\n" for row in rows)).data
    assert written(data, "result") == ["0.02", "<0.02", "<5", "<5", "2", None]


def test_columns_can_be_left_as_they_are():
    data = read("lon,lat,sign,As,v\n1,2,<,1,1.50\n2,3,,4,-9999\n", verbatim=["sign", "v"]).data
    assert values(data["v"]) == ["1.50", "-9999"] and "As_qualifier" not in data


def test_marks_on_dates_and_letter_codes_censor_nothing():
    data = read("lon,lat,End Year Modifier,End Year,aquifer,depth\n1,2,>,2020,U,5\n2,3,,2019,L,6\n").data
    assert not [name for name in data if name.endswith("_qualifier")]


def test_negative_numbers_are_limits_only_when_told():
    text = "lon,lat,As,elevation\n-1.5,-2.5,-0.5,-3\n-1.6,-2.6,4,5\n-1.7,-2.7,-9999,6\n"
    assert values(read(text).data["As"]) == [-0.5, 4, None]
    data = read(text, negative_limits=True).data
    assert written(data, "As") == ["<0.5", "4", None]
    assert data["lon"][0] == -1.5 and data["elevation"][0] == -3


@pytest.mark.parametrize("suffix", ["csv", "gpkg", "parquet", "geojson"])
def test_an_exported_table_reads_back_the_same(suffix, tmp_path):
    data, path = with_cells("<0.5", "3", ">100", "", "<0").data, tmp_path / f"a.{suffix}"
    write(data, path)
    again = read(path.read_bytes(), path.name)
    pd.testing.assert_frame_equal(again.data[list(data)], data)
    assert not again.report.notices()
