import numpy as np

import regiondisc as rd
from regiondisc.tuning.answers import Answer, Answers
from tests.planting import planted


def answers(*given):
    return Answers(tuple(Answer(*each) for each in given))


def test_each_pair_and_each_mark_counts_once_and_the_latest_holds():
    given = answers(("better", 0, 1), ("better", 0, 1), ("better", 2, 3), ("better", 3, 2), ("skipped", 4, 5))
    assert given.choices == [(0, 1), (3, 2)] and not given.marks
    given = answers(("dull", 0), ("interesting", 0), ("dull", 1), ("dull", 2), ("cleared", 2))
    assert given.marks == {0: True, 1: False} and not given.choices


def test_marks_keep_the_pair_on_show_and_skipping_goes_through_all_examples():
    points, truth = planted(600)
    regions = [np.flatnonzero(truth)[:size] for size in (5, 10, 20, 30)] + [np.flatnonzero(~truth)]
    lesson, given = rd.Lesson(points, rd.Hotspot("a"), regions), []
    while pair := answers(*given).next_pair(lesson, 5)[0]:
        assert {*pair} not in [{*each[1:]} for each in given]
        given.append(("dull", pair[0]))
        assert answers(*given).next_pair(lesson, 5)[0] == pair
        given.append(("skipped", *pair))
    assert {example for each in given for example in each[1:]} == set(range(5))
