"""Reduce the repeat samples of each site to one row."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ... import columns
from ...core.bookkeeping import names_flag, names_label
from ...core.metadata import Metadata
from ...errors import listing
from ..parsing.analytes import analyte_column, unit_column
from ..parsing.names import is_unit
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


class ReduceRepeats(Step):
    """See `reduce_repeats`."""

    function = "reduce_repeats"
    title = "Reduce repeat samples"
    help = "Make one row of all the rows at a site."

    how: str = how_parameter("Keep the")
    by: tuple[str, ...] = by_parameter()
    date: str | None = date_parameter()

    def run(self, table: pd.DataFrame) -> Outcome:
        report = LoadReport()
        sites = sites_of(table, self.by, report)
        noun = "sites"
        if apart := _kept_apart(table, sites):
            keys = [pd.factorize(key, use_na_sentinel=False)[0] for key in apart.values()]
            sites, noun = Groups.of(sites.codes, *keys), "pairs of site and analyte"
            report.assumed.append(
                f"The table is long, so rows that differ in {listing(apart)} were kept apart."
            )
        report.found.append(
            f"Reduced {len(table):,} rows to {len(sites.sizes):,} {noun} by the {self.how}. "
            f"{np.count_nonzero(sites.sizes > 1):,} {noun} had repeats, up to {sites.sizes.max():,} rows."
        )
        if self.how == "latest":
            reduced = table.take(sites.latest(dates_of(table, self.date), report))
        else:
            reduced = self._summarised(table, sites, report)
        return Outcome(
            with_columns(renumbered(reduced), [NewColumn("n_samples", sites.sizes)], report), report
        )

    def _summarised(self, table: pd.DataFrame, sites: Groups, report: LoadReport) -> pd.DataFrame:
        reduced, emptied, estimates = table.take(sites.first), [], 0
        for name in columns.data_columns(table):
            values, kind = table[name], columns.kind(table[name])
            if name in self.by or name in Metadata(table).coordinates:
                continue
            if kind == "date":
                reduced[name] = values.groupby(sites.codes).max().array
                continue
            qualified = columns.qualifier_name(name) in table
            row, differ = sites.agreed(values)
            label = names_label(name) or names_flag(name)
            if kind == "number" and (qualified or (differ.any() and not label)):
                bounds, estimated = sites.reduce_bounds(Bounds.of(table, name), self.how)
                reduced[name], estimates = bounds.values, estimates + estimated
                if qualified:
                    reduced[columns.qualifier_name(name)] = pd.Series(bounds.marks(), reduced.index, "str")
            elif kind == "boolean":
                reduced[name] = _vote(sites.reduce(columns.numbers(table, name), self.how))
            else:
                reduced[name] = taken(values, np.where(differ, -1, row))
                emptied += [name] if differ.any() else []
        if emptied:
            report.assumed.append(f"Left empty where a site's rows differ: {listing(emptied, most=8)}.")
        note_estimates(report, estimates)
        return reduced


def reduce_repeats(
    table: pd.DataFrame, how: str = "mean", by: Iterable[str] = (), date: str | None = None
) -> Any:
    """One row for each site, with ``n_samples`` counting the rows that it stands for.

    ``"latest"`` keeps the whole row with the highest `date`. The others reduce each number on its own. Text,
    ids and flags stay where the rows agree, dates give the last, and yes/no values the majority (for the
    maximum, any yes). In a long table, each analyte and unit of a site keeps a row of its own.

    Parameters
    ----------
    table
        Any layer or table.
    how
        ``"mean"``, ``"median"``, ``"maximum"`` or ``"latest"``.
    by
        The columns that name a site. By default, a site is a location.
    date
        The column of dates or years that ``"latest"`` goes by.
    """
    return ReduceRepeats(how, by, date)(table)  # type: ignore[arg-type]


def _kept_apart(table: pd.DataFrame, sites: Groups) -> dict[str, pd.Series]:
    """A long table's columns of analytes and units, if they differ within a site."""
    texts = text_columns(table)
    keys = {}
    if analytes := analyte_column(texts):
        keys[analytes] = tidy_keys(texts[analytes])
    units = unit_column(texts)
    if units and (analytes or any(map(is_unit, texts[units].dropna().astype("str").unique()[:20]))):
        keys[units] = (
            texts[units].astype("category").map(lambda unit: plain_unit(str(unit)), na_action="ignore")
        )
    return {name: key for name, key in keys.items() if sites.agreed(key)[1].any()}


def _vote(yes_share: np.ndarray) -> Any:
    undecided = np.isnan(yes_share) | (yes_share == 0.5)
    return pd.arrays.BooleanArray(yes_share > 0.5, undecided) if undecided.any() else yes_share > 0.5
