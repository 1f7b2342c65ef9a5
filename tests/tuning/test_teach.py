import itertools

import numpy as np
import pytest
from scipy.stats import kendalltau

import regiondisc as rd
from regiondisc.examples import EXAMPLES
from tests.planting import f1, planted, table

SIZES = np.geomspace(15, 150, 80).astype(int)
GROUP = np.repeat(np.arange(81), [*SIZES, 20_000])
REGIONS = [np.flatnonzero(each == GROUP) for each in range(80)]
SEEN, UNSEEN = REGIONS[::2], REGIONS[1::2]


def simulated():
    """80 groups of many sizes and strengths, in a large plain background."""
    rng = np.random.default_rng(0)
    strength = np.append(rng.uniform(0.3, 0.95, 80), 0.05)[GROUP]
    a, b = rng.random((2, len(GROUP))) < strength
    x, noise = rng.normal(size=(2, len(GROUP)))
    y = strength * x + np.sqrt(1 - strength**2) * noise
    return table(rng.random((len(GROUP), 2)), a=a, b=b, x=x, y=y)


POINTS = simulated()


def colocation(rows, th=1, eta=1, beta=1.01):
    excess = [max(POINTS[each].to_numpy()[rows].mean() / POINTS[each].mean() - th, 0) for each in "ab"]
    return np.prod(excess) ** eta * len(rows) ** beta


def hotspot(rows, gamma2=1.5, eta=1, beta=1.01):
    bar = gamma2 * POINTS["a"].mean()
    return max((POINTS["a"].to_numpy()[rows].mean() - bar) / (1 - bar), 0) ** eta * len(rows) ** beta


def correlation(rows, th=0.3, eta=1, beta=1.01):
    rho = np.corrcoef(POINTS[["x", "y"]].to_numpy()[rows].T)[0, 1]
    return max((abs(rho) - th) / (1 - th), 0) ** eta * len(rows) ** beta


USERS = [
    (rd.Colocation(["a", "b"]), colocation, {"th": 2.2, "eta": 2.5, "beta": 1.2}),
    (rd.Colocation(["a", "b"]), colocation, {"th": 1.4, "eta": 0.6, "beta": 1.9}),
    (rd.Hotspot("a"), hotspot, {"gamma2": 2.8, "eta": 2.8, "beta": 1.1}),
    (rd.Correlation("x", "y"), correlation, {"th": 0.1, "eta": 0.8, "beta": 1.8}),
]


def likeness(reward, one, other):
    """Kendall's tau between two rankings of the regions that the user never saw."""
    return kendalltau(*([reward(rows, **each) for rows in UNSEEN] for each in (one, other))).statistic


@pytest.mark.parametrize(("measure", "reward", "hidden"), USERS)
def test_a_dozen_questions_recover_a_hidden_ranking(measure, reward, hidden):
    lesson, choices = rd.Lesson(POINTS, measure, SEEN), []
    while len(choices) < 12 and (pair := lesson.question({}, choices)):
        choices.append(tuple(sorted(pair, key=lambda each: -reward(SEEN[each], **hidden))))
    fit = lesson.fit({}, choices)
    assert fit.satisfied >= fit.total - 1
    assert likeness(reward, hidden, fit.changed) > 0.95 and likeness(reward, hidden, {}) < 0.85


@pytest.mark.parametrize(("measure", "reward", "hidden"), USERS)
def test_marks_alone_recover_it_roughly(measure, reward, hidden):
    ranked = sorted(SEEN, key=lambda rows: -reward(rows, **hidden))
    fit = rd.teach(POINTS, measure, interesting=ranked[:16], dull=ranked[16:])
    assert fit.satisfied == fit.total == 40
    assert likeness(reward, hidden, fit.changed) > 0.85


def test_a_careless_user_is_told_how_many_judgements_hold():
    measure, reward, hidden = USERS[0]
    rng, rewards = np.random.default_rng(1), [reward(rows, **hidden) for rows in SEEN]
    pairs = [sorted(rng.choice(40, 2, replace=False), key=lambda each: -rewards[each]) for _ in range(80)]
    pairs = [(SEEN[i], SEEN[j]) for i, j in [pair[::-1] for pair in pairs[:8]] + pairs[8:]]
    fit = rd.teach(POINTS, measure, preferred=pairs)
    held = sum(reward(better, **fit.changed) > reward(worse, **fit.changed) for better, worse in pairs)
    assert 70 <= fit.satisfied == held < fit.total == 80
    assert likeness(reward, hidden, fit.changed) > 0.85


def test_eta_is_held_and_beta_takes_the_ratio():
    hidden = {"gamma2": 2, "eta": 1, "beta": 1.3}
    ranked = sorted(REGIONS, key=lambda rows: -hotspot(rows, **hidden))
    fit = rd.teach(POINTS, rd.Hotspot("a", eta=1.4), preferred=itertools.pairwise(ranked[:70]))
    assert fit.held == "eta" and fit.settings.measure.eta == 1.4
    assert fit.settings.beta == pytest.approx(1.3 * 1.4, abs=0.1)
    assert "gamma1" not in fit.changed  # no judged region is cold under any threshold


def test_settings_that_already_agree_stay():
    ranked = sorted(SEEN, key=colocation)
    fit = rd.teach(POINTS, rd.Colocation(["a", "b"]), interesting=ranked[-2:], dull=ranked[:2])
    assert (fit.changed, fit.satisfied, fit.settings) == ({}, 4, rd.Settings(rd.Colocation(["a", "b"])))


def test_a_region_that_is_only_marked_dull_loses_its_reward():
    weakest = min(filter(hotspot, SEEN), key=lambda rows: POINTS["a"].to_numpy()[rows].mean())
    fit = rd.teach(POINTS, rd.Hotspot("a"), dull=[np.isin(np.arange(len(POINTS)), weakest)])
    assert hotspot(weakest) > 0 == hotspot(weakest, **fit.changed)


@pytest.mark.parametrize(
    ("judgements", "message"),
    [
        ({}, "no judgements"),
        ({"interesting": [[]]}, "A region must be"),
        ({"interesting": [[10**6]]}, "A region must be"),
        ({"interesting": [3]}, "A region must be"),
        ({"preferred": [[[1], [2], [3]]]}, "pairs of regions"),
    ],
)
def test_bad_judgements_are_refused(judgements, message):
    with pytest.raises(rd.InputError, match=message):
        rd.teach(POINTS, rd.Hotspot("a"), **judgements)


def test_specimens_hold_the_planted_region_and_no_repeats():
    points, truth = planted(1500)
    masks = [np.isin(np.arange(1500), rows) for rows in rd.specimens(points, rd.Hotspot("a"))["rows"]]
    assert max(f1(mask, truth) for mask in masks) > 0.8
    assert all(
        (one & other).sum() < 0.7 * (one | other).sum() for one, other in itertools.combinations(masks, 2)
    )
    assert rd.specimens(points.head(12), rd.Hotspot("c")).empty


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_measure_can_be_taught_and_the_count_is_true(key):
    points, settings = EXAMPLES[key].layer().data, EXAMPLES[key].settings
    order = np.argsort(points.geometry.x.to_numpy())
    regions = np.split(order, (len(order) * np.array([0.02, 0.06, 0.15, 0.3, 0.6])).astype(int))
    labels = np.repeat(np.arange(6), [len(rows) for rows in regions])[np.argsort(order)]
    pairs = list(itertools.combinations(range(6), 2))
    fit = rd.Lesson(points, settings, regions).fit({}, pairs)
    scored = rd.evaluate(points, fit.settings.measure.for_search(), labels, fit.settings.beta).regions
    assert fit.satisfied == sum(scored["reward"][better] > scored["reward"][worse] for better, worse in pairs)


def test_examples_are_scored_against_what_is_allowed_for():
    """Half of the deep wells are polluted, as usual at their depth. So are half of some shallow ones."""
    rows = np.arange(1000)
    deep, local = rows < 200, (rows >= 200) & (rows < 260)
    polluted = np.where(deep | local, rows % 2 == 0, rows % 20 == 0)
    points = table(np.random.default_rng(0).random((1000, 2)), deep=deep, polluted=polluted)
    plain = rd.Settings(rd.Hotspot("polluted"))
    fits = [
        rd.teach(points, each, preferred=[(local, deep)])
        for each in (plain, plain.replace(adjust_for=["deep"]))
    ]
    assert [fit.satisfied for fit in fits] == [0, 1]
