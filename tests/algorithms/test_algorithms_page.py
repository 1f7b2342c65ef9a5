import re
from pathlib import Path

from regiondisc import reference
from regiondisc.algorithms import ALGORITHMS

PAGE = (Path(__file__).parents[2] / "docs" / "algorithms.md").read_text("utf-8")


def test_every_algorithm_has_its_present_parameters():
    assert re.findall(r"parameters: (\w+)", PAGE) == [each.__name__ for each in ALGORITHMS.values()]
    assert reference.refreshed(PAGE) == PAGE


def test_the_examples_run():
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    assert (names["comparison"].table()["significant"] > 0).all()
