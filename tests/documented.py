"""The code printed in the documentation."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def run_python(page):
    """Run a page's Python as one script, and return its variables."""
    exec("\n".join(blocks(page, "python")), names := {})
    return names
