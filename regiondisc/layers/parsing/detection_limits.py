"""Give a limit to each non-detect that came without one, such as ``ND``."""

import re

import numpy as np
import pandas as pd

from ...core.bookkeeping import names_label, words
from ..reading import Reading
from ..report import counted
from .analytes import RESULT_WORD, analyte_column, names_analyte, unit_column
from .numerals import is_text

Columns = dict[str, pd.Series]

_LIMIT_WORD = re.compile(r"lo[dqr]|mdl|dl|rl|pql|limit")
_LEAST_MEASURED = 3
# Analytes differ by orders of magnitude, so they explain at least this share of the variance of logarithms.
_EXPLAINED_BY_ANALYTES = 0.6


def names_limit(name: str) -> bool:
    """Whether a column's name says that it holds detection limits."""
    return any(map(_LIMIT_WORD.fullmatch, words(name)))


def with_limits(
    name: str, columns: Columns, below: np.ndarray, coordinates: list[str], reading: Reading
) -> pd.Series:
    """The named column, with limits from another column, from the header, or from its own values."""
    column = columns[name].astype(float)
    if not (unstated := below & column.isna()).any():
        return column
    if other := _limit_column(name, columns, column.where(~below), coordinates):
        column = column.mask(unstated, columns[other].where(columns[other] > 0))
        count = counted(int(unstated.sum()), "non-detect")
        reading.assume(f"In {name!r}, the limits of {count} were taken from {other!r}.")
    if not (unstated := below & column.isna()).any():
        return column
    start = f"In {name!r}, {counted(int(unstated.sum()), 'non-detect')}"
    in_name = re.search(r"(?i)\b(?:lo[dqr]|m?dl|limit)[ :=]+(\d*\.?\d+)", name)
    if limit := reading.declared.limits.get(name) or (in_name and float(in_name[1])):
        reading.found(f"{start} became <{limit:g}, the limit that the header gives.")
        return column.mask(unstated, limit)
    rows = pd.DataFrame({"stated": column.where(below), "measured": column.where(~below & (column > 0))})
    if keys := _analyte_keys(name, columns, column, coordinates):
        groups = rows.groupby([columns[key] for key in keys], dropna=False, sort=False)
        limits = np.array([_likely_limit(group)[0] for _, group in groups])[groups.ngroup()]
        reading.assume(
            f"{start} gave no limit, and took the commonest limit, or else the smallest value, of each "
            f"{' and '.join(map(repr, keys))}."
        )
        if unknown := int((unstated & np.isnan(limits)).sum()):
            reading.assume(f"In {name!r}, {unknown:,} of them stay missing: their analyte has no number.")
        return column.mask(unstated, limits)
    limit, basis = _likely_limit(rows)
    if not np.isnan(limit):
        reading.assume(f"{start} gave no limit, and became <{limit:g}, the column's {basis}.")
    return column.mask(unstated, limit)


def _limit_column(name: str, columns: Columns, measured: pd.Series, coordinates: list[str]) -> str | None:
    """The column that is named as this one's limits, if its values could be such."""
    is_result = any(map(RESULT_WORD.fullmatch, words(name)))
    for other, limits in columns.items():
        if other == name or other in coordinates or limits.dtype.kind not in "fi" or not names_limit(other):
            continue
        stem = {part for part in words(other) if not _LIMIT_WORD.fullmatch(part)} - {"detection", "reporting"}
        if not (is_result or stem <= {*words(name)}):
            continue
        # Beside drill collars, RL is the reduced level: a height, which differs from row to row.
        is_height = "rl" in words(other) and not (stem or is_result) and limits.nunique() > len(limits) / 2
        if not is_height and (limits > measured).sum() <= (limits <= measured).sum():
            return other
    return None


def _likely_limit(rows: pd.DataFrame) -> tuple[float, str]:
    """The commonest stated limit that lies under most measured values, or else the smallest of those."""
    stated, measured = rows["stated"].dropna(), rows["measured"].dropna()
    if len(measured) >= _LEAST_MEASURED:
        stated = stated[stated <= measured.median()]
    if len(stated):
        return stated.mode().min(), "commonest stated limit"
    return measured.min(), "smallest measured value"


def _analyte_keys(name: str, columns: Columns, values: pd.Series, coordinates: list[str]) -> list[str]:
    """The columns of a long table that say what each value is: its analyte and its unit."""
    texts = {other: cells for other, cells in columns.items() if is_text(cells)}
    analyte = None
    if not names_analyte(name):
        sites = [columns[other] for other in coordinates or [*filter(names_label, columns)][:1]]
        analyte = analyte_column(texts) or _sets_magnitude(texts, values, sites)
    return [key for key in (analyte, unit_column(texts)) if key]


def _sets_magnitude(texts: Columns, values: pd.Series, sites: list[pd.Series]) -> str | None:
    """The text column that differs within sites and sets the values' order of magnitude, as analytes do."""
    if not sites or (count := values.groupby(sites).ngroups) > len(values) / 1.5:
        return None
    logs = np.log(values.where(values > 0))
    for name, cells in texts.items():
        differs = values.groupby([*sites, cells]).ngroups >= 1.5 * count
        if differs and cells.nunique() <= len(cells) / 2:
            within = (logs - logs.groupby(cells).transform("mean")).var()
            if within < (1 - _EXPLAINED_BY_ANALYTES) * logs.var():
                return name
    return None
