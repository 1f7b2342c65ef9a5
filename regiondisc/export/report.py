"""One HTML file that tells the whole result. It holds no script, and fetches nothing."""

import base64
from collections.abc import Hashable
from importlib import resources
from typing import Any

import jinja2
import pandas as pd

from ..display.colours import doubtful
from ..display.headings import heading
from ..display.verdicts import overlap_legend, overlap_verdicts
from ..measures.shared.wording import percent
from ..ranking import Ranking
from ..version import program
from . import about
from .charts import chart_svg
from .figure import svg
from .marks import marked
from .options import ExportOptions
from .printed_tables import printed, ranking
from .tables import explained

MOST_LISTED, MOST_DETAILED = 200, 12


def report(result: Ranking, options: ExportOptions) -> bytes:
    """The map, the ranked regions, the tables and charts of the best ones, and how they were found."""
    source = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    page = template.render(
        title=about.title_of(result, options),
        program=program(),
        result=result,
        chance=int(doubtful(result).sum()),
        overlaps=overlap_legend(result),
        map=_embedded(svg(result, options.replace(title=None, dpi=min(options.dpi, 200)))),
        ranked=_cells(ranking(result).head(MOST_LISTED)),
        details=[_detail(result, *region) for region in explained(result, MOST_DETAILED)],
        methods=about.methods(result),
        parameters=about.parameters(result),
        credit=about.credit_of(result, options),
        notes=options.notes,
    )
    return marked(page.encode(errors="replace"), "html")


def _detail(result: Ranking, label: Hashable, number: Any) -> dict[str, Any]:
    chart = result.chart(label)
    position = result.regions.index.get_loc(label)
    return {
        "number": number,
        "pattern": result.regions.at[label, "pattern"],
        "chance": doubtful(result)[position],
        "overlap": overlap_verdicts(result)[position],
        "sentence": result.sentence(label),
        "table": _cells(result.table(label)),
        "chart": chart and {"image": _embedded(chart_svg(chart)), "about": chart.y_title},
        "patterns": result.measure.has_patterns and _cells(result.patterns(label).head(5)),
        "contrasts": [_contrast(row) for row in result.contrasts(label, 4).itertuples()],
    }


def _contrast(row: Any) -> str:
    if pd.notna(row.value):
        here, elsewhere = f"{row.value} in {percent(row.inside)} of the points here", percent(row.outside)
    else:
        here, elsewhere = f"{row.direction} here: median {row.inside:,.6g}", f"{row.outside:,.6g}"
    explains = f" It explains {row.explained:.0%} of the excess." if pd.notna(row.explained) else ""
    return f"{row.column} is {here}, against {elsewhere} elsewhere.{explains}"


def _embedded(drawing: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(drawing).decode()


def _cells(table: pd.DataFrame) -> dict[str, Any]:
    """A table as the template takes it: each column's heading, help and alignment, and rows of text."""
    cells = printed(table)
    return {
        "columns": [(*heading(str(name)), table[name].dtype.kind in "iuf") for name in cells],
        "rows": list(zip(*cells.values(), strict=True)),
    }
