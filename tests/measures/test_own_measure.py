"""The code of docs/own-measure.md."""

import subprocess
import sys

import numpy as np
import pytest

import regiondisc as rd
from regiondisc.algorithms import ALGORITHMS
from tests.documented import ROOT, blocks
from tests.planting import disc, table

BLOCKS = blocks("docs/own-measure.md", "python")


@pytest.fixture(scope="module")
def page():
    """Run as a notebook does: from text, with no file behind it."""
    names = {"__name__": "__main__"}
    for block in BLOCKS:
        exec(block, names)
    return names


@pytest.fixture(scope="module")
def planted():
    rng = np.random.default_rng(0)
    xy = rng.random((800, 2))
    truth = disc(xy, radius=0.2)
    copper = rng.gamma(10, 1, 800) * np.where(truth, 4, 1)
    return table(xy, Cu=np.where(rng.random(800) < 0.05, np.nan, copper), Zn=rng.gamma(10, 1, 800)), truth


def test_the_page_finds_and_explains_regions(page):
    assert len(page["result"].regions) > 0 and "Sr" in page["result"].sentence(0)


def test_it_runs_from_the_command_line():
    script = "\n".join([*BLOCKS[:2], "print('found', len(result.regions) > 0)"])
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert "found True" in done.stdout, done.stderr


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_it_works_in_every_algorithm(page, planted, algorithm):
    points, truth = planted
    result = rd.discover(points, page["HighRatio"]("Cu", "Zn"), algorithm=algorithm, permutations=0)
    known, top = points.dropna(), result.points_of(0)
    ratio = top["Cu"].sum() / top["Zn"].sum() / (known["Cu"].sum() / known["Zn"].sum())
    assert result.regions["interestingness"][0] == pytest.approx(ratio - 1.5)
    assert truth[result.labels == 0].mean() > 0.6 and len(result.table(0)) == 2


def test_a_field_may_be_a_list(page, planted):
    class Listed(page["HighRatio"]):
        notes: list = ()

    assert len(rd.discover(planted[0], Listed("Cu", "Zn", notes=["a"]), permutations=19).regions) > 0


def test_a_score_that_cannot_be_compiled_says_how_to_mend_it(page, planted):
    class TakesSelf(page["HighRatio"]):
        def score(self, sums, params):
            return sums[1]

    class UsesPython(page["HighRatio"]):
        @staticmethod
        def score(sums, params):
            return len(str(ROOT.name))

    for faulty in (TakesSelf, UsesPython):
        with pytest.raises(rd.InputError, match="static method"):
            rd.discover(planted[0], faulty("Cu", "Zn"))
