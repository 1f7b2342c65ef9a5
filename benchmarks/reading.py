"""Time each reader beside the library that one would otherwise call.

python -m benchmarks.reading [ROWS]

Text files have ROWS rows (a million by default) of 20 columns; the slower formats have a tenth as many.
It exits with an error if a clean CSV file takes more than 3 times as long as pandas.read_csv.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import regiondisc as rd

MOST_TIMES_PANDAS = 3
Case = tuple[str, Path, Callable[[Path], object]]


def survey(rows: int) -> pd.DataFrame:
    """A table like a geochemical survey's: an id, a place, a date, a rock type and 15 concentrations."""
    rng = np.random.default_rng(0)
    columns = {
        "id": "S" + pd.Series(np.arange(rows)).astype("str"),
        "latitude": rng.uniform(20, 60, rows).round(5),
        "longitude": rng.uniform(-120, 40, rows).round(5),
        "date": np.datetime_as_string(np.datetime64("2000-01-01") + rng.integers(0, 9000, rows)),
        "rock": rng.choice(["granite", "gneiss", "shale", "till"], rows),
    }
    return pd.DataFrame(columns | {f"element_{i}": rng.lognormal(1, 1, rows).round(3) for i in range(15)})


def text_cases(table: pd.DataFrame, folder: Path) -> Iterator[Case]:
    """Write the table as text in several ways."""

    def written(cells: pd.DataFrame, separator: str = ",") -> Path:
        options = pyarrow.csv.WriteOptions(delimiter=separator, quoting_style="none")
        pyarrow.csv.write_csv(pa.Table.from_pandas(cells), folder / "survey.csv", options)
        return folder / "survey.csv"

    yield "CSV", written(table), pd.read_csv
    numbers = table.select_dtypes(float)
    text = pa.Table.from_pandas(numbers).cast(pa.schema(dict.fromkeys(numbers, pa.string()))).to_pandas()
    lab = {
        name: text[name].mask(table[name] < 1, "< 1").mask(table[name] > 40, "N.S.")
        for name in text.columns[2:]
    }
    yield "CSV, 15 censored columns", written(table.assign(**lab)), partial(pd.read_csv, low_memory=False)
    commas = {name: text[name].str.replace(".", ",") for name in text}
    yield (
        "CSV, decimal commas",
        written(table.assign(**commas), ";"),
        partial(pd.read_csv, sep=";", decimal=","),
    )
    yield "Text with spaces", written(table, " "), partial(pd.read_csv, sep=r"\s+")


def other_cases(table: pd.DataFrame, folder: Path) -> Iterator[Case]:
    """Write the table in the formats that are not plain text."""
    points = gpd.GeoDataFrame(
        table, geometry=gpd.points_from_xy(table["longitude"], table["latitude"]), crs=4326
    )
    points.to_parquet(folder / "survey.parquet")
    yield "GeoParquet", folder / "survey.parquet", gpd.read_parquet
    for name, suffix in (
        ("GPKG", "gpkg"),
        ("ESRI Shapefile", "shp"),
        ("GeoJSON", "geojson"),
        ("SQLite", "sqlite"),
    ):
        points.to_file(folder / f"survey.{suffix}", driver=name)
        yield name, folder / f"survey.{suffix}", gpd.read_file
    table.head(len(table) // 5).to_excel(folder / "survey.xlsx", index=False, engine="xlsxwriter")
    yield "Excel", folder / "survey.xlsx", partial(pd.read_excel, engine="calamine")


def seconds(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """The best wall time and the best processor time of four runs."""
    runs = []
    for _ in range(4):
        start = time.perf_counter(), time.process_time()
        table = read(path)
        runs.append((time.perf_counter() - start[0], time.process_time() - start[1]))
        del table  # off the clock: freeing a table is no part of loading it
    return min(wall for wall, _ in runs), min(cpu for _, cpu in runs)


def main(rows: int) -> int:
    """Print a line for each case."""
    ratios = {}
    print(f"{'format':26}{'rows':>10}{'ours':>8}{'theirs':>8}{'ratio':>7}{'CPU ratio':>11}")
    with tempfile.TemporaryDirectory() as folder:
        for cases, count in ((text_cases, rows), (other_cases, rows // 10)):
            for name, path, peer in cases(survey(count), Path(folder)):
                (ours, our_cpu), (theirs, their_cpu) = seconds(rd.load, path), seconds(peer, path)
                ratios[name] = ours / theirs
                shown = count // 5 if name == "Excel" else count
                times = f"{ours:8.2f}{theirs:8.2f}{ratios[name]:7.2f}{our_cpu / their_cpu:11.2f}"
                print(f"{name:26}{shown:10,}{times}")
    return int(ratios["CSV"] > MOST_TIMES_PANDAS)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
