import numpy as np
import pandas as pd
import pytest
from pyproj import Transformer

import regiondisc as rd
from regiondisc import columns
from tests.layers.files import read
from tests.planting import table


def lab(measured, limits):
    return pd.DataFrame(
        {"v": [*measured, *limits], "v_qualifier": [None] * len(measured) + ["<"] * len(limits)}
    )


def test_all_under_the_highest_limit_is_tied_at_half_of_it():
    level = columns.levelled(lab([1, 6, 20, np.nan], [0.5, 6]), "v")
    assert level.values == pytest.approx([3, 6, 20, np.nan, 3, 3], nan_ok=True)
    assert (level.limit, level.tied, level.made_missing) == (6, 3, 0)


def test_a_rare_high_limit_makes_its_values_missing_instead():
    level = columns.levelled(lab(np.arange(2, 302), [1] * 50 + [200]), "v")
    assert (level.limit, level.tied, level.made_missing) == (1, 50, 1)
    assert np.isnan(level.values[-1]) and (level.values[:300] == np.arange(2, 302)).all()


@pytest.mark.parametrize(
    ("measured", "limits", "expected"),
    [
        ([9] * 4, [1] * 6, True),
        ([9] * 6, [1] * 4, False),
        ([2] * 5 + [9] * 2, [5] * 3, True),
        ([2] * 3 + [9] * 4, [5] * 3, False),
    ],
)
def test_mostly_censored(measured, limits, expected):
    assert columns.mostly_censored(lab(measured, limits), "v") is expected


def test_default_choices_leave_out_what_is_no_variable():
    rng = np.random.default_rng(0)
    xy = rng.random((100, 2))
    numbers = {name: rng.random(100) for name in ("As", "Y", "acidity", "SAMPLE_ID", "Latitude")}
    words = {"rock": rng.choice(["a", "b"], 100), "site": [f"s{i}" for i in range(100)]}
    points = table(xy, **numbers, **words, east=xy[:, 0], n=np.arange(100), same=np.ones(100))
    assert columns.usable_columns(points, "number", "category") == ["As", "Y", "acidity", "rock"]


def test_text_where_numbers_are_needed_is_named():
    with pytest.raises(rd.InputError, match="'rock' holds 'granite'"):
        columns.numbers(pd.DataFrame({"rock": ["granite"]}), "rock")


def test_bookkeeping_is_left_out_by_name_or_by_its_values():
    rng = np.random.default_rng(1)
    lonlat = rng.random((150, 2)) + (-74, 7)
    east, north = Transformer.from_crs(4326, 32618, always_xy=True).transform(*lonlat.T)
    named = ("STNNBR", "gbifID", "NO3_FLAG_W", "TEMP_QC", "Station", "sample_no", "SAMPNO", "X", "Y")
    measured = ("pH", "NO3", "NO", "Mg number", "Number of farms", "weathering index", "N", "well depth")
    points = table(
        lonlat,
        **{name: rng.integers(1, 50, 150) for name in (*named, *measured)},
        a=east.round(),
        b=north.round(),
        c=np.arange(150) // 3 + 1,
        d=rng.integers(4_001_000_000, 4_070_000_000, 150),
        trend=lonlat[:, 0] + rng.normal(0, 0.02, 150),
        year=np.sort(rng.integers(1990, 2020, 150)),
    )
    assert columns.usable_columns(points, "number") == [*measured, "trend", "year"]
    assert columns.usable_columns(table(lonlat, well=lonlat[:, 0] > -73.5), "boolean") == ["well"]


@pytest.fixture
def wells():
    """One corner's laboratory had a limit of 20. Nothing else varies from place to place."""
    rng = np.random.default_rng(2)
    rows = [
        f"{x},{y},{'<20' if x < 0.3 else rng.integers(10, 150) / 10},{rng.integers(1, 40)},{i}"
        for i, (x, y) in enumerate(rng.random((200, 2)))
    ]
    return read("\n".join(["x,y,As,Pb,id", *rows])).data


@pytest.mark.parametrize(
    "change",
    [
        lambda wells: wells[["As", "geometry"]].rename(columns={"As": "v"}),
        lambda wells: wells.rename(columns={"As": "v"}).iloc[::2].reset_index(),
        lambda wells: wells.assign(v=wells["As"]),
        lambda wells: wells.merge(pd.DataFrame({"id": range(200)})).rename(columns={"As": "v"}),
        lambda wells: rd.filter_box(wells[["As", "geometry"]], 0, 0, 1, 0.9).rename(columns={"As": "v"}),
    ],
)
def test_a_renamed_column_is_refused_without_its_marks(wells, change):
    with pytest.raises(rd.InputError, match="'v' holds detection limits such as 20.*'v_qualifier'"):
        rd.discover(change(wells), rd.Hotspot(rd.above("v", 10)))


def test_a_selected_column_is_refused_without_its_marks(wells):
    for measure in (rd.Hotspot(rd.above("As", 10)), rd.HighVariance("As")):
        with pytest.raises(rd.InputError, match="Keep 'As_qualifier' beside it"):
            rd.discover(wells[["As", "geometry"]], measure)


def test_columns_that_lost_nothing_are_not_refused(wells):
    renamed = wells.rename(columns={"As": "v", "As_qualifier": "v_qualifier", "Pb": "lead"})
    assert columns.censored(renamed, "v").sum() == (wells["x"] < 0.3).sum()
    assert not columns.censored(renamed, "lead").any()
    assert not columns.censored(wells[["Pb", "geometry"]], "Pb").any()
    assert not columns.censored(wells[wells["x"] > 0.3][["As"]], "As").any()
    assert not columns.censored(wells.assign(As_qualifier=None), "As").any()
