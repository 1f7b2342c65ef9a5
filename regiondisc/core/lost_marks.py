"""Notice a column that has been parted from its censoring marks, so that ``<20`` would pass for 20.

Selecting or renaming columns can leave the ``_qualifier`` column behind. The table's metadata stay, so
they hold a description of each censored column by which it can be recognised under any name.
"""

import numpy as np
import pandas as pd

from .metadata import CensoredColumn, Metadata

QUALIFIER_SUFFIX = "_qualifier"

_MOST_VALUES = 40
_LEAST_MARKS = 5


def record_censoring(table: pd.DataFrame, still_lost: dict[str, CensoredColumn] | None = None) -> None:
    """Describe the table's censored columns in its metadata. `still_lost` are those that lack their marks."""
    censored = dict(still_lost or {})
    for name in table.columns:
        if f"{name}{QUALIFIER_SUFFIX}" in table.columns and table[name].dtype.kind in "fiu":
            values, marked = _floats(table[name]), _marked(table[f"{name}{QUALIFIER_SUFFIX}"])
            limits = pd.Series(values[marked]).value_counts().index[:_MOST_VALUES].tolist()
            if limits:
                censored[str(name)] = {"limits": limits, "lowest": _lowest(values).tolist()}
    if censored or Metadata(table).censored:
        uncensored = [str(name) for name in table.columns if str(name) not in censored]
        Metadata(table).update(censored=censored, uncensored=uncensored)


def lost_marks(table: pd.DataFrame, name: str) -> tuple[str, CensoredColumn] | None:
    """If the column holds limits but has no marks: the name that it had with them, and its description."""
    metadata = Metadata(table)
    if f"{name}{QUALIFIER_SUFFIX}" in table.columns or name in metadata.uncensored:
        return None
    censored, orphans = metadata.censored, _orphans(table)
    if not (censored or orphans) or table[name].dtype.kind not in "fiu":
        return None
    values = _floats(table[name])
    if name in censored:
        return (name, censored[name]) if np.isin(values, censored[name]["limits"]).any() else None
    for former, column in censored.items():
        low = values[values <= column["lowest"][-1]]
        higher = len(column["lowest"]) < _MOST_VALUES and (values > column["lowest"][-1]).any()
        if not higher and np.isin(low, column["lowest"]).all() and np.isin(values, column["limits"]).any():
            return former, column
    # Some of pandas' operations drop the metadata. Then a few values that fill the marked rows are limits.
    for orphan in orphans:
        marked = _marked(table[orphan])
        limits, rest = np.unique(values[marked]), values[~marked]
        few = marked.sum() >= _LEAST_MARKS * max(1, len(limits)) and not np.isnan(limits).any()
        if few and np.isin(rest, limits).sum() < len(rest) / 2:
            described: CensoredColumn = {"limits": limits.tolist(), "lowest": _lowest(values).tolist()}
            return orphan.removesuffix(QUALIFIER_SUFFIX), described
    return None


def _orphans(table: pd.DataFrame) -> list[str]:
    """The qualifier columns whose own column is gone, in a table that has no record of its censoring."""
    names = [] if Metadata(table).censored else [str(name) for name in table.columns]
    return [
        name
        for name in names
        if name.endswith(QUALIFIER_SUFFIX) and name.removesuffix(QUALIFIER_SUFFIX) not in names
    ]


def _floats(column: pd.Series) -> np.ndarray:
    return column.to_numpy(dtype=float, na_value=np.nan)


def _marked(marks: pd.Series) -> np.ndarray:
    return marks.isin(["<", ">"]).to_numpy(dtype=bool)


def _lowest(values: np.ndarray) -> np.ndarray:
    """The lowest distinct values. Those of a sample bound them from above, which spares a full sort."""
    sample = np.unique(values[:: len(values) // 5000 + 1])
    bound = sample[_MOST_VALUES] if len(sample) > _MOST_VALUES + 1 else np.inf
    return np.unique(values[values < bound])[:_MOST_VALUES]
