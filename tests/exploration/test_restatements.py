import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.errors import collect_notices
from regiondisc.exploration.restatements import restatements
from regiondisc.layers.steps.log_ratios import add_log_ratios
from tests.planting import disc, table

RNG = np.random.default_rng(0)
COUNT = 600
DEPTH, NOISE = RNG.lognormal(4, size=COUNT), RNG.normal(size=COUNT)
ROCK = pd.Series(RNG.choice(["granite", "basalt", "shale", "chalk"], COUNT))
BASE = pd.DataFrame({"depth": DEPTH, "rock": ROCK})


@pytest.mark.parametrize(
    ("values", "kept"),
    [
        ((DEPTH / 0.3048).round(), "depth"),
        (-np.log(DEPTH), "depth"),
        (DEPTH > 150, "depth"),
        (pd.cut(DEPTH, [0, 30, 100, np.inf]).astype(str), "depth"),
        (ROCK.str.upper(), "rock"),
        (ROCK.isin(["granite", "basalt"]), "rock"),
        (pd.factorize(ROCK)[0], "rock"),
        (ROCK + pd.Series(RNG.choice(list("abc"), COUNT)), "rock"),
        (np.log(DEPTH) + 0.2 * NOISE, None),
        (np.log(DEPTH) + 0.3 * NOISE > 5, None),
        (np.where(NOISE > 1, "sand", ROCK), None),
        (NOISE > 2, None),
    ],
)
def test_only_a_function_of_another_column_is_left_out(values, kept):
    points = BASE.assign(other=values)
    assert restatements(points, list(points)) == ({"other": kept} if kept else {})


def test_a_column_that_fills_the_gaps_of_another_stays():
    points = pd.DataFrame(
        {"old": np.where(NOISE < 0.5, DEPTH, np.nan), "new": np.where(NOISE > -0.3, DEPTH, np.nan)}
    )
    assert restatements(points, list(points)) == {}


def test_of_many_copies_one_stays_and_a_log_ratio_stands_for_its_part():
    points = pd.DataFrame(
        {"a": DEPTH, "b": 2 * DEPTH, "c": DEPTH**2, "Cu": np.exp(NOISE), "Zn": RNG.random(COUNT)}
    )
    points = add_log_ratios(points.assign(Ni=RNG.random(COUNT)), ["Cu", "Zn", "Ni"])
    assert set(points) - set(restatements(points, list(points))) == {"a", "clr_Cu", "clr_Zn", "clr_Ni"}


def test_explore_pairs_no_column_with_its_copy():
    xy = np.random.default_rng(1).random((COUNT, 2))
    depth = DEPTH * np.where(disc(xy, radius=0.25), 20, 1)
    with collect_notices() as notices:
        findings = rd.explore(table(xy, metres=depth, feet=depth / 0.3048), permutations=19)
    assert set(findings["columns"]) == {("metres",)} and "'feet' restates 'metres'" in notices[0]
