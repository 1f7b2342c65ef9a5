import numpy as np
import pandas as pd
import pytest

from tests.layers.files import as_csv, notices, read, untidy, values, with_cells, write, written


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


def lab(header, *rows, **options):
    """Points with these columns. A row that starts with a blank is at the same site as the one before."""
    sites = np.cumsum([not row.startswith(" ") for row in rows])
    lines = [
        f"{10 + site / 100},{50 + site / 70},{row.strip()}" for site, row in zip(sites, rows, strict=True)
    ]
    return read("\n".join([f"lon,lat,{header}", *lines]), **options)


def test_letters_and_brackets_of_laboratories():
    assert written(with_cells("0.5U", "1.2J", "n.n.", "3", "0.5UJ", "n.b.").data, "v") == [
        *("<0.5", "1.2", "<0.5", "3", "<0.5", None)
    ]
    assert values(with_cells("(91.2)", "3", "(1,200.5)", "(7)").data["v"]) == [-91.2, 3, -1200.5, -7]
    assert values(with_cells("0.2-", "3").data["v"]) == [-0.2, 3]
    assert values(with_cells("12U", "13J", "14", name="Sample").data["Sample"]) == ["12U", "13J", "14"]


def test_repeated_negative_concentrations_are_limits():
    loaded = untidy("negative_limits.csv")
    assert written(loaded.data, "Pb_ppm")[:13] == ["<5"] * 6 + ["<0.5"] * 6 + ["16.6"]
    assert loaded.report.guessed["negative_limits"] and "read as detection limits" in notices(loaded)
    assert untidy("negative_limits.csv", negative_limits=False).data["Pb_ppm"].min() == -5


@pytest.mark.parametrize("name", ["Au", "AU_PPB", "SiO2_pct", "W_ppm", "Y (mg/kg)", "nitrate", "PCB (µg/L)"])
def test_any_concentration_may_have_negative_limits(name):
    assert written(with_cells(-2, 7, -2, 9, name=name).data, name) == ["<2", "7", "<2", "9"]


@pytest.mark.parametrize("name", ["d18O", "δ¹⁸O", "O18 (‰)", "Au anomaly ppb", "depth", "log Pb", "U", "v"])
def test_signed_quantities_stay_negative(name):
    assert values(with_cells(-2, 7, -2, 9, name=name).data[name]) == [-2, 7, -2, 9]


def test_negative_noise_and_codes_are_no_limits():
    noise = with_cells(-0.12, -0.03, 0.4, -0.2, 2, name="Cd_ppm")
    assert noise.data["Cd_ppm"].min() == -0.2 and "turn negative_limits on" in notices(noise)
    assert written(with_cells(-99, -99, 4, 5, -1, -1, name="Cu").data, "Cu") == [
        None,
        None,
        "4",
        "5",
        "<1",
        "<1",
    ]
    data = lab("Cu,Zn", "-1,40", "-1,-5", "3,60").data
    assert written(data, "Zn") == ["40", "<5", "60"]
    data = lab("analyte,result,unit", "As,-1,ug/L", " d18O,-7,permil", "As,-1,ug/L", " d18O,-7,permil").data
    assert written(data, "result") == ["<1", "-7", "<1", "-7"]


def test_a_limit_must_be_plausible():
    assert written(untidy("collar_rl.csv").data, "Au") == ["0.12", "<0.03", "1.5", "0.03"]
    assert written(lab("RL,Fe", "352,9000", "360,BDL", "348,700").data, "Fe")[1] == "<700"
    assert written(lab("RL,Result", "0.1,3", "0.2,ND", "0.1,7").data, "Result")[1] == "<0.2"
    assert written(with_cells("<100", "ND", 1, 2, 3).data, "v")[1] == "<1"


def test_a_row_of_limits():
    assert written(read("As,lat,lon,site\n0.5,,,Detection limit\nND,1,2,a\n4,2,3,b\n").data, "As") == [
        "<0.5",
        "4",
    ]
    assert written(with_cells("ND", 4, name="As (LOD 0.5)").data, "As (LOD 0.5)") == ["<0.5", "4"]
    data = untidy("limit_row.csv").data
    assert written(data, "As")[0] == "<0.5" and written(data, "Pb")[1] == "<2"


@pytest.mark.parametrize(
    "label", ["LOD", "Lower Detection Limit", "MDL (ppm)", "LOR", "Nachweisgrenze", "DL"]
)
@pytest.mark.parametrize("at", [0, 1, 4])
@pytest.mark.parametrize("shape", ["points", "table"])
def test_a_row_of_limits_may_be_at_either_end_or_over_the_header(label, at, shape):
    rows = [["site", "lon", "lat", "As"], ["a", 1.5, 2.5, "ND"], ["b", 1.6, 2.6, 4], ["c", 1.7, 2.7, 6]]
    rows.insert(at, [label, "", "", "<0.5"])
    assert written(read(as_csv(rows), shape=shape).data, "As") == ["<0.5", "4", "6"]


def test_a_limit_crosses_neither_analytes_nor_units():
    assert written(untidy("long_compound.csv").data, "Result")[3] == "<0.001"
    for a, b in (("Cl", "Hg"), ("Chloride", "Mercury"), ("P00940", "P71900")):
        rows = [f"{a},<100", f" {b},0.002", f"{a},<100", f" {b},ND", f"{a},450", f" {b},<0.001"]
        assert written(lab("what,amount", *rows).data, "amount")[3] == "<0.001"
    rows = ["Fe,<50,ug/L", "Fe,<50,ug/L", "Fe,ND,mg/L", "Fe,<0.05,mg/L"]
    assert written(lab("analyte,result,unit", *rows).data, "result")[2] == "<0.05"


def test_an_analyte_named_na_is_sodium():
    for header in ("analyte", "what"):
        data = lab(f"{header},result", "NA,5", " SO4,7", " HCO3,9").data
        assert values(data[header]) == ["NA", "SO4", "HCO3"]
