"""``regiondisc explore``: search all columns for findings."""

import argparse
from pathlib import Path

import geopandas as gpd

from ..core.metadata import Metadata
from ..errors import InputError
from ..exploration.explore import explore
from ..exploration.findings import P_VALUE_MEANING
from ..exploration.flat import flat_table
from ..exploration.places import ORDERS
from ..export.about import repeat_notices
from ..export.geojson import feature_collection
from ..export.gis import packaged
from ..export.spreadsheets import table_csv
from ..export.tables import attributes
from ..export.writing import check_target, write_whole
from ..layers.report import counted
from ..settings import Settings
from ..space.wgs84 import require_earth
from .flags import add_declared, given
from .searching import add_overwrite, add_scheduler, print_frame, working
from .source import add_source, load_layer, source_inputs
from .terminal import printable, tell

_WRITERS = {
    ".csv": lambda table: table_csv(attributes(table)),
    ".geojson": feature_collection,
    ".gpkg": lambda table: packaged({"findings": table}),
}


def add_flags(parser: argparse.ArgumentParser, _: list[str]) -> None:
    """Add the source, the columns, the test's settings and the output."""
    parser.usage = "%(prog)s FILE [--column COLUMN ...] [--out PATH] [more flags]"
    parser.add_argument(
        "--column", action="append", help="Search only this column. Repeat the flag for each."
    )
    parser.add_argument(
        "--order",
        choices=ORDERS,
        default="broad",
        help="Broad provinces first (the default), or small intense anomalies.",
    )
    add_declared(parser, Settings, only=("adjust_for", "background", "alpha", "seed"))
    parser.add_argument("--permutations", type=int, default=99, metavar="N", help="Shuffles. Default: 99.")
    parser.add_argument("--out", metavar="PATH", help=f"Write the findings to a file: {', '.join(_WRITERS)}.")
    add_overwrite(parser)
    add_source(parser)
    add_scheduler(parser)


def run(arguments: argparse.Namespace) -> None:
    """Read, explore, write and print."""
    out, ending = arguments.out, Path(arguments.out or "").suffix.lower()
    if out is not None:
        check_target(out, source_inputs(arguments), arguments.overwrite)
        if ending not in _WRITERS:
            raise InputError(f"Findings cannot be written to {out!r}. End the name in {', '.join(_WRITERS)}.")
    layer = load_layer(arguments)
    repeat_notices(layer)
    if ending == ".geojson":
        require_earth(layer.data.crs, "GeoJSON")
    with working(arguments) as keywords:
        keywords |= given(arguments, Settings)
        findings = explore(
            layer.data,
            arguments.column,
            order=arguments.order,
            permutations=arguments.permutations,
            **keywords,
        )
    findings = flat_table(findings, layer.data)
    if out is not None:
        write_whole(out, _WRITERS[ending](findings), Metadata(layer.data).sources, arguments.overwrite)
        tell(f"Wrote {out}")
    _print_findings(findings)


def _print_findings(findings: gpd.GeoDataFrame) -> None:
    if findings.empty:
        print("Nothing stands out from chance. A single question, asked with discover, is more sensitive.")
        return
    headlines = findings[findings["headline"]]
    print(f"{counted(len(findings), 'finding')} at {counted(len(headlines), 'place')}:\n")
    where = ["longitude", "latitude"] if "longitude" in findings else ["x", "y"]
    print_frame(
        headlines[["place", "pattern", "n_points", "p_value", "p_together", *where]].dropna(axis=1, how="all")
    )
    for place, here in findings.groupby("place"):
        print()
        print(printable(f"{place}. {here['sentence'].iloc[0]}"))
        if len(here) > 1:
            print(printable(f"   {len(here):,} findings here: {here['place_summary'].iloc[0]}"))
    print(f"\n{P_VALUE_MEANING}")
