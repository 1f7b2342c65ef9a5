import re
from pathlib import Path

from regiondisc.layers.steps import STEPS

PAGE = (Path(__file__).parents[3] / "docs/combining.md").read_text(encoding="utf-8")


def test_the_examples_run():
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    assert names["again"].data.equals(names["layer"].data) and len(names["result"].regions) > 0


def test_every_step_is_listed():
    assert [name for name in STEPS if f"`{name}(" not in PAGE] == []
