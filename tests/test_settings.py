import json

import numpy as np
import pytest

import regiondisc as rd


def test_settings_survive_json():
    measure = rd.Colocation(
        [rd.high("a", 0.9), rd.equals("b", np.int64(3)), "c"], th=np.float32(1.5), patterns=[["c", "d"]]
    )
    settings = rd.Settings(measure, rd.Multiscale(scale=16), beta=1.3, max_gap=500)
    again = rd.Settings.from_dict(json.loads(json.dumps(settings.to_dict())))
    assert again == settings and hash(again) == hash(settings)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "name no measure"),
        ({"measure": {"name": "hotspot"}}, "needs 'cls'"),
        ({"measure": {"name": "hotspot", "cls": "a", "th": 2}}, "no parameter 'th'"),
        ({"measure": {"name": ["hotspot"]}}, "is no measure"),
        ({"measure": {"name": "hotspot", "cls": 3}}, "not a class"),
        ({"measure": {"name": "hotspot", "cls": "a"}, "beta": "2"}, "beta is '2'"),
        ({"measure": {"name": "hotspot", "cls": "a"}, "seed": True}, "seed is True"),
    ],
)
def test_bad_stored_settings_are_named(values, message):
    with pytest.raises(rd.InputError, match=message):
        rd.Settings.from_dict(values)
