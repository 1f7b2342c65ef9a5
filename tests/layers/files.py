"""Small files for the readers' tests."""

import io
import struct
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest

from regiondisc.errors import InputError
from regiondisc.layers.read import ReadError, ReadOptions, Upload, load


def read(content, name="file.csv", shape="points", **options):
    content = content.encode() if isinstance(content, str) else content
    return load(Upload(name, content), ReadOptions(**options), shape)


def refusal(content, name="file.csv", **options):
    with pytest.raises(InputError) as caught:
        read(content, name, **options)
    return str(caught.value)


def with_cells(*cells, name="v", **options):
    """Points with one more column, which holds these cells."""
    escaped = [str(cell).replace('"', '""') for cell in cells]
    rows = [f'{10 + i / 100},{50 + i / 100},"{cell}"' for i, cell in enumerate(escaped)]
    return read("\n".join([f"lon,lat,{name}", *rows]), **options)


def xy(loaded):
    return loaded.data.get_coordinates().round(6).to_numpy().tolist()


def values(column):
    return [None if pd.isna(each) else each for each in column.tolist()]


def notices(loaded):
    return " ".join(loaded.report.notices())


def wells(count=12, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "id": [f"{i:04d}" for i in range(count)],
            "site": rng.choice(["São João", "Hill farm", "Mill, upper"], count),
            "depth": (rng.random(count) * 3000).round(1),
            "As": rng.lognormal(0, 1, count).round(2),
            "lat": (23 + rng.random(count)).round(5),
            "lon": (-90 - rng.random(count)).round(5),
        }
    )
    return gpd.GeoDataFrame(table, geometry=gpd.points_from_xy(table["lon"], table["lat"]), crs=4326)


def assert_same(data, expected):
    for name in expected.columns.drop("geometry"):
        assert data[name].tolist() == expected[name].tolist(), name
    np.testing.assert_allclose(data.get_coordinates(), expected.get_coordinates(), atol=1e-9)
    assert data.crs.equals(expected.crs, ignore_axis_order=True)
    assert data.index.equals(pd.RangeIndex(len(expected)))


def write(points, path, **options):
    if path.suffix == ".parquet":
        points.to_parquet(path)
    elif path.suffix == ".csv":
        points.to_csv(path, index=False)
    else:
        points.to_file(path, driver={".kml": "LIBKML", ".sqlite": "SQLite"}.get(path.suffix), **options)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "yyyy-mm-dd", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)
    return buffer.getvalue()


def untidy(name, shape="points", **options):
    """One of the invented files that fail as agencies' and laboratories' files do."""
    return load(Path(__file__).parent / "untidy" / name, ReadOptions(**options), shape)


def asked(content, name="file.csv", **options):
    """The options that a refusal asks the user to set."""
    with pytest.raises(ReadError) as caught:
        read(content, name, **options)
    return caught.value.report.asks


def written(data, name):
    """A column as a laboratory would write it."""
    marks = values(data[f"{name}_qualifier"]) if f"{name}_qualifier" in data else [None] * len(data)
    return [
        None if value is None else f"{mark or ''}{value:g}"
        for mark, value in zip(marks, values(data[name]), strict=True)
    ]


def as_csv(rows, separator=","):
    return "".join(separator.join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)


def ods(rows):
    """An OpenDocument sheet. A cell is a value, or (value, the text shown, how many rows it spans)."""

    def cell(value, shown=None, span=1):
        kind = f'"float" office:value="{value}"' if isinstance(value, int | float) else '"string"'
        spans = f' table:number-rows-spanned="{span}"' * (span > 1)
        text = f"<text:p>{escape(str(shown or value))}</text:p>"
        filled = f"<table:table-cell office:value-type={kind}{spans}>{text}</table:table-cell>"
        return "<table:table-cell/>" if value in (None, "") else filled

    cells = ("".join(cell(*each) if isinstance(each, tuple) else cell(each) for each in row) for row in rows)
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def xlsb(rows):
    """A binary Excel workbook, in the fewest records that [MS-XLSB] allows."""

    def record(kind, data=b""):
        numbers = (bytes([n]) if n < 128 else bytes([n % 128 + 128, n // 128]) for n in (kind, len(data)))
        return b"".join(numbers) + data

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, max(map(len, rows)) - 1))
    sheet += record(145)
    for i, row in enumerate(rows):
        sheet += record(0, struct.pack("<I13x", i))
        for j, value in enumerate(row):
            if value not in (None, ""):
                kind, data = (6, text(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
                sheet += record(kind, struct.pack("<II", j, 0) + data)
    listed = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Data"))

    def link(kind, target):
        kind = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
        return f'<Relationships><Relationship Id="rId1" Type="{kind}" Target="{target}"/></Relationships>'

    return zipped(
        {
            "_rels/.rels": link("officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": record(131)
            + record(143)
            + listed
            + record(144)
            + record(157, bytes(26))
            + record(132),
            "xl/_rels/workbook.bin.rels": link("worksheet", "worksheets/sheet1.bin"),
            "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
        }
    )
