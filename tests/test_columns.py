import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc import columns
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
