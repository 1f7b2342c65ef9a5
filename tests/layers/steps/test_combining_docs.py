from regiondisc.layers.steps import STEPS
from tests.documented import ROOT, run_python

PAGE = (ROOT / "docs/combining.md").read_text("utf-8")


def test_the_examples_run():
    names = run_python("docs/combining.md")
    assert names["again"].data.equals(names["layer"].data) and len(names["result"].regions) > 0


def test_every_step_is_listed():
    assert [name for name in STEPS if f"`{name}(" not in PAGE] == []
