import json

import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.project.region_tables import from_plain, to_plain
from tests.planting import planted

POINTS = planted(600, inside=0.9)[0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: rd.explore(POINTS, permutations=19),
        lambda: rd.specimens(POINTS, rd.Hotspot("a")),
    ],
    ids=["findings", "examples"],
)
def test_a_table_comes_back_from_json_as_it_was(make):
    table = make()
    again = from_plain(json.loads(json.dumps(to_plain(table), allow_nan=False)), table.crs)
    assert len(table) and all(map(np.array_equal, again["rows"], table["rows"]))
    plain = [pd.DataFrame(each.drop(columns="rows")).reset_index(drop=True) for each in (again, table)]
    pd.testing.assert_frame_equal(*plain)
    assert from_plain(to_plain(table[:0]), table.crs).empty
