"""Darwin Core Archives, as GBIF and OBIS give them: ``meta.xml`` names the tables and their columns."""

import codecs
import re
from xml.etree.ElementTree import Element

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ...errors import InputError, listing
from ..parsing.names import distinct_names
from ..reading import Raw, Reading
from ..sources import File
from .xml_records import parse_xml


def archive_descriptor(files: list[File]) -> File | None:
    """The ``meta.xml`` among the files, if they are such an archive."""
    named = (file for file in files if file.path.name == "meta.xml")
    return next((file for file in named if b"rs.tdwg.org/dwc/text" in file.read()), None)


def read_darwin_core(descriptor: File, files: list[File], reading: Reading) -> Raw:
    """Read the core table, or the extension that is chosen as the layer."""
    root = parse_xml(descriptor.read(), "archive's meta.xml")
    tables = {
        each.findtext("files/location", "").strip().removesuffix(".txt").removesuffix(".csv"): each
        for each in [*root.findall("core"), *root.findall("extension")]
    }
    name = reading.choose_layer(list(tables), "table", next(iter(tables), None))
    reading.found(f"Table {name!r} of a Darwin Core Archive.")
    if len(tables) > 1 and reading.options.layer is None:
        reading.assume(f"The core table was read. {listing([*tables][1:])} can be joined to it by 'id'.")
    by_path = {file.path: file for file in files}
    paths = [descriptor.path.parent / (each.text or "").strip() for each in tables[name].iter("location")]
    if not paths or any(path not in by_path for path in paths):
        raise InputError(f"The archive lacks the table {name!r} that its meta.xml names. Download it again.")
    try:
        parts = [_read_table(tables[name], by_path[path].read()) for path in paths]
    except (pa.ArrowException, LookupError, ValueError) as error:
        raise InputError(f"Table {name!r} is not laid out as meta.xml says. Download it again.") from error
    return Raw(pd.concat(parts, ignore_index=True))


def _read_table(layout: Element, content: bytes) -> pd.DataFrame:
    fields = [each for each in layout if each.tag in ("id", "coreid", "field")]
    names = distinct_names(re.split("[/#]", each.get("term", "id"))[-1] for each in fields)
    sources = [f"f{each.get('index')}" for each in fields]  # A field without an index has only its default.
    quote = layout.get("fieldsEnclosedBy", '"')
    cells = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(
            skip_rows=int(layout.get("ignoreHeaderLines", 0)),
            autogenerate_column_names=True,
            encoding=layout.get("encoding", "utf8"),
        ),
        pyarrow.csv.ParseOptions(
            delimiter=codecs.decode(layout.get("fieldsTerminatedBy", ","), "unicode_escape"),
            quote_char=quote or False,
            newlines_in_values=bool(quote),
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(sources, pa.large_string()),
            include_columns=list(dict.fromkeys(sources)),
            include_missing_columns=True,
            null_values=[""],
            strings_can_be_null=True,
        ),
    ).to_pandas()
    return pd.DataFrame(
        {
            name: cells[source].fillna(each.get("default")) if each.get("default") else cells[source]
            for name, source, each in zip(names, sources, fields, strict=True)
        }
    )
