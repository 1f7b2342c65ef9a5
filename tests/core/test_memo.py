import weakref

import numpy as np
import pandas as pd

from regiondisc.core.memo import memo


def test_a_value_is_built_once_for_each_owner_and_version():
    first, second, counter = pd.DataFrame(), pd.DataFrame(), iter(range(9))
    asked = [(first, "a"), (first, "a"), (second, "a"), (first, "b"), (first, "a")]
    assert [memo(owner, "slot", counter.__next__, version) for owner, version in asked] == [0, 0, 1, 2, 3]


def test_a_value_goes_with_its_owner():
    owner = pd.DataFrame()
    value = weakref.ref(memo(owner, "slot", lambda: np.zeros(3)))
    assert value() is not None
    del owner
    assert value() is None
