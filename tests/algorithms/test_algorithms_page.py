import re

from regiondisc import reference
from regiondisc.algorithms import ALGORITHMS
from tests.documented import ROOT, run_python

PAGE = (ROOT / "docs/algorithms.md").read_text("utf-8")


def test_every_algorithm_has_its_present_parameters():
    assert re.findall(r"parameters: (\w+)", PAGE) == [each.__name__ for each in ALGORITHMS.values()]
    assert reference.refreshed(PAGE) == PAGE


def test_the_examples_run():
    names = run_python("docs/algorithms.md")
    assert (names["comparison"].table()["significant"] > 0).all()
