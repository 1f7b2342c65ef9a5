"""Small files for the readers' tests."""

import io
import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest

from regiondisc.errors import InputError
from regiondisc.layers.read import ReadOptions, Upload, load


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
