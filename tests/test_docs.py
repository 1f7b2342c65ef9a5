import re
from pathlib import Path

import pytest

from tests.documented import ROOT, run_python


def test_the_readme_writes_a_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_python("README.md")["result"].sentence(0) in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("page", "shown"), [("python", "Pb↑"), ("explore", "samples"), ("tuning", "of 3 judgements hold")]
)
def test_the_code_of_a_page_runs(page, shown, capsys):
    run_python(f"docs/{page}.md")
    assert shown in capsys.readouterr().out


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", ROOT / "data/README.md", *ROOT.glob("docs/*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\(([\w/.-]+\.\w+)[#)]", page.read_text("utf-8"))
    ]
    assert len(links) > 30
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
