import html
import re

import pytest

import regiondisc as rd
from regiondisc.examples import EXAMPLES
from regiondisc.export.about import layer_notes
from regiondisc.export.report.methods import methods as paragraphs
from regiondisc.layers.layer import from_source, from_step
from regiondisc.layers.steps import FilterRange
from tests.export import cases


def methods(result):
    return " ".join(paragraphs(result).values())


def page(result, **options):
    return rd.to_bytes(result, "html", **options).decode()


def test_the_report_is_whole_and_fetches_nothing():
    result = cases.kola()
    report = page(result)
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', report))
    assert (
        report.count("<img") == 1 + len(result.regions) and "<script" not in report and "url(" not in report
    )
    expected = [
        result.sentence(0),
        f": {result.regions['pattern'][0]}",
        "Reimann",
        "Weight of size (β)",
    ]
    assert all(each in html.unescape(report) for each in [*expected, *paragraphs(result).values()])


def test_users_text_stays_text():
    report = page(cases.awkward(), title="<script>x</script>", credit="<i>me</i>", notes=["{{ 7 * 7 }}"])
    assert not re.search("<script|<i>|<b>@@", report) and "{{ 7 * 7 }}" in report
    assert cases.NASTY in html.unescape(report) and "1 of 600 rows have no location" in report


def test_no_regions_are_reported_as_such():
    assert "No region was found among the 200 points" in page(cases.nothing())


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_measure_has_a_report(key, monkeypatch):
    monkeypatch.setattr("regiondisc.export.report.content.MOST_DETAILED", 1)
    example = EXAMPLES[key]
    result = rd.Study(example.layer().data).run(example.settings.replace(permutations=99))
    assert result.sentence(0) in html.unescape(page(result))
    assert ("p-value" in methods(result)) != result.measure.sampling


def test_the_methods_say_what_was_done_and_no_more():
    points, measure = cases.found().points, rd.Hotspot("a", gamma2=1.75)

    def told(**options):
        return methods(rd.discover(points, measure, **options))

    tested = told(permutations=39, beta=1.2, seed=7, alpha=0.1)
    wanted = [
        "600 points",
        "γ2: 1.75",
        "β = 1.2",
        "seed 7",
        "on 39 random",
        "such share is 0.025",
        "p ≤ 0.1",
        "no cause",
    ]
    assert all(each in tested for each in wanted)
    assert rd.Multiscale().description(tested=True) in tested
    assert "without p-values" in told(permutations=0)
    assert "not tested" in told(permutations=0, algorithm="schg")
    assert "are listed too" in told(permutations=19, algorithm="schg")
    assert "given in advance" in methods(rd.evaluate(points, measure, cases.found().labels))


def test_notes_tell_how_a_layer_was_made_without_its_folder(tmp_path):
    (tmp_path / "wells.csv").write_text("lon,lat,depth\n20.5,45.1,3\n20.6,45.2,9\n,,4\n")
    notes = " ".join(
        layer_notes(from_step(FilterRange("depth", at_most=5), from_source(tmp_path / "wells.csv")))
    )
    assert (
        "wells.csv" in notes
        and "Set aside 1 row" in notes
        and "depth" in notes
        and str(tmp_path) not in notes
    )
