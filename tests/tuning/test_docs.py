import re
from pathlib import Path

import pytest


@pytest.mark.parametrize(("page", "shown"), [("explore", "samples"), ("tuning", "of 3 judgements hold")])
def test_the_code_of_a_page_runs(page, shown, capsys):
    text = (Path(__file__).parents[2] / "docs" / f"{page}.md").read_text("utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    assert shown in capsys.readouterr().out
