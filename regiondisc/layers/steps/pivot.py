"""Turn a long table, with a row for each site and analyte, into a wide one."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ... import columns
from ...core.metadata import Metadata
from ...core.parameters import parameter
from ...errors import InputError, listing
from ..parsing.analytes import unit_column
from ..report import LoadReport
from .attaching import NewColumn, plain_unit, taken, with_columns
from .base import Outcome, Step, renumbered
from .censoring import Bounds
from .sites import (
    Groups,
    by_parameter,
    date_parameter,
    dates_of,
    how_parameter,
    note_estimates,
    sites_of,
    text_columns,
    tidy_keys,
)

MAX_ANALYTES = 2000
MAX_CELLS = 250_000_000


class PivotWide(Step):
    """See `pivot_wide`."""

    function = "pivot_wide"
    title = "Pivot a long table"
    help = "Turn a row for each site and analyte into a row for each site, with a column for each analyte."

    names: str = parameter("column", "Analyte names", "Each becomes a column.", holds=("category", "number"))
    values: str = parameter("column", "Values", "The measured numbers.")
    by: tuple[str, ...] = by_parameter()
    units: str | None = parameter(
        "column", "Units", "Left empty, a column named like 'unit'.", default=None, holds=("category",)
    )
    how: str = how_parameter("Of repeats, keep the")
    date: str | None = date_parameter()

    def run(self, table: pd.DataFrame) -> Outcome:
        if self.names == self.values or {self.names, self.values} & {*self.by}:
            raise InputError("The names, the values and the site must be different columns. Choose others.")
        report = LoadReport()
        table = self._with_names(table, report)
        bounds, sites = Bounds.of(table, self.values), sites_of(table, self.by, report)
        units = self.units or _guessed_units(table, report)
        analyte, headings = _analytes(table, self.names, units, report)
        if len(headings) > MAX_ANALYTES or len(headings) * len(sites.sizes) > MAX_CELLS:
            raise InputError(
                f"{self.names!r} would give {len(headings):,} columns for {len(sites.sizes):,} sites; the "
                f"limit is {MAX_ANALYTES:,} columns and {MAX_CELLS:,} cells. Filter the analytes first."
            )
        cells = Groups.of(sites.codes, analyte)
        reduced = self._one_a_cell(table, bounds, cells, report)
        new = []
        for number, members in sorted(pd.Series(cells.first).groupby(analyte[cells.first]).indices.items()):
            cell = np.full(len(sites.sizes), -1)
            cell[sites.codes[cells.first[members]]] = members
            column = reduced.take(cell)
            name, unit = headings[number]
            new.append(
                NewColumn(name, column.values, unit or columns.unit(table, self.values), column.marks())
            )
        report.found.append(
            f"Turned {len(table):,} rows into {len(sites.sizes):,} sites and {len(new):,} analytes."
        )
        shared = _shared_columns(table, sites, {self.names, self.values, units}, report)
        return Outcome(with_columns(shared, new, report), report)

    def _with_names(self, table: pd.DataFrame, report: LoadReport) -> pd.DataFrame:
        blank = tidy_keys(columns.column(table, self.names)).isna().to_numpy()
        if blank.all():
            raise InputError(f"Column {self.names!r} is empty. Choose the column that names the analytes.")
        if blank.any():
            report.set_aside[f"{self.names!r} is empty"] = int(blank.sum())
        return table[~blank] if blank.any() else table

    def _one_a_cell(self, table: pd.DataFrame, bounds: Bounds, cells: Groups, report: LoadReport) -> Bounds:
        if repeated := np.count_nonzero(cells.sizes > 1):
            report.assumed.append(
                f"In {repeated:,} cases a site has an analyte more than once: took the {self.how}."
            )
        if self.how == "latest":
            dates = np.nan_to_num(dates_of(table, self.date), nan=np.finfo(float).min)
            return bounds.take(cells.latest(np.where(np.isnan(bounds.values), np.nan, dates), report))
        reduced, estimates = cells.reduce_bounds(bounds, self.how)
        note_estimates(report, estimates)
        return reduced


def pivot_wide(
    table: pd.DataFrame,
    names: str,
    values: str,
    by: Iterable[str] = (),
    units: str | None = None,
    how: str = "mean",
    date: str | None = None,
) -> Any:
    """One row for each site, and one column for each analyte in the column `names`.

    Sites and repeats are treated as in `reduce_repeats`. An analyte given in two units gets two columns.
    Other columns are kept if they never differ within a site.

    Parameters
    ----------
    table
        A long table, with a row for each site and analyte.
    names
        The column of analytes' names.
    values
        The column of measured numbers.
    by
        The columns that name a site. By default, a site is a location.
    units
        The column of units. By default, one that is named like ``unit``.
    how
        How repeats become one value: ``"mean"``, ``"median"``, ``"maximum"`` or ``"latest"``.
    date
        The column of dates or years that ``"latest"`` goes by.
    """
    return PivotWide(names, values, by, units, how, date)(table)  # type: ignore[arg-type]


def _guessed_units(table: pd.DataFrame, report: LoadReport) -> str | None:
    if name := unit_column(text_columns(table)):
        report.assumed.append(f"Took the units from {name!r}.")
    return name


def _analytes(
    table: pd.DataFrame, names: str, units: str | None, report: LoadReport
) -> tuple[np.ndarray, list[tuple[str, str]]]:
    """Each row's new column, and each new column's name and unit."""
    name = table[names].convert_dtypes().astype("str").str.strip()
    unit = (
        pd.Series("", table.index) if units is None else columns.column(table, units).astype("str").fillna("")
    )
    pairs = Groups.of(name, unit)
    written = list(zip(name.iloc[pairs.first], unit.iloc[pairs.first].str.strip(), strict=True))
    spellings: dict[str, dict[str, str]] = {analyte: {} for analyte, _ in written}
    for analyte, spelling in written:
        if spelling:
            spellings[analyte].setdefault(plain_unit(spelling), spelling)
    headings = []
    for analyte, spelling in written:
        if len(spellings[analyte]) > 1:
            spelling = spellings[analyte].get(plain_unit(spelling), "")
            headings.append((f"{analyte} ({spelling or 'no unit'})", spelling))
        else:
            headings.append((analyte, "".join(spellings[analyte].values())))
    if mixed := [analyte for analyte, found in spellings.items() if len(found) > 1]:
        report.assumed.append(f"Given in several units, and so in several columns: {listing(mixed)}.")
    numbers = {heading: number for number, heading in enumerate(dict.fromkeys(headings))}
    return np.array([numbers[heading] for heading in headings])[pairs.codes], list(numbers)


def _shared_columns(
    table: pd.DataFrame, sites: Groups, pivoted: set[Any], report: LoadReport
) -> pd.DataFrame:
    """One row for each site, with the columns that describe the site as a whole."""
    shared, varying = table.take(sites.first), []
    for name in columns.data_columns(table):
        if name in Metadata(table).coordinates:
            continue
        both = [each for each in (name, columns.qualifier_name(name)) if each in table]
        row, differ = sites.agreed(table[name])
        if name in pivoted or differ.any():
            varying += [] if name in pivoted else [name]
            shared = shared.drop(columns=both)
        else:
            for each in both:
                shared[each] = taken(table[each], row)
    if varying:
        report.assumed.append(f"Left out, because they differ within a site: {listing(varying, most=8)}.")
    Metadata(shared).update(
        units={name: unit for name, unit in Metadata(table).units.items() if name in shared}
    )
    return renumbered(shared)
