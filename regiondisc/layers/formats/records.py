"""Tables from cells that already have types, as in spreadsheets, JSON, databases and Arrow."""

import datetime
import json
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..parsing.names import distinct_names

_EXACT_FLOATS = 2**53


def cell_text(value: Any) -> str:
    """A cell as the text that would read back as the same value."""
    if isinstance(value, str):
        return value.strip()
    if value is None:
        return ""
    if isinstance(value, float | Decimal):
        text = str(value).removesuffix(".0")
        # Among text cells with decimal commas, 1.234 would be taken for a thousand and more.
        return text + "0" * bool(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text))
    if isinstance(value, bytes | memoryview):
        return value.hex()
    return (
        json.dumps(value, default=str, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
    )


def from_columns(names: Iterable[object], columns: Iterable[Sequence[Any]]) -> pd.DataFrame:
    """A table from Python values. A column of mixed types becomes text."""
    return pd.DataFrame(dict(zip(distinct_names(names), map(_column, columns), strict=True)))


def from_dicts(records: list[dict[str, Any]]) -> pd.DataFrame:
    """A table with one row a dictionary."""
    names = list(dict.fromkeys(name for record in records for name in record))
    table = from_columns(names, ([record.get(name) for record in records] for name in names))
    return table.reindex(pd.RangeIndex(len(records)))


def from_arrow(table: pa.Table) -> pd.DataFrame:
    """An Arrow table with plain column types: numbers, yes/no, dates and text."""
    columns = dict(zip(distinct_names(table.column_names), map(_arrow_column, table.columns), strict=True))
    return pd.DataFrame(columns, index=pd.RangeIndex(table.num_rows), copy=False)


def _column(values: Sequence[Any]) -> pd.Series:
    types = set(map(type, values)) - {type(None)}
    if types == {float}:
        return pd.Series(np.array(values, float))
    if types <= {int, float} and types:
        floats = np.array(values, float)
        if np.nanmax(np.abs(floats)) < _EXACT_FLOATS:
            return pd.Series(floats if float in types or np.isnan(floats).any() else floats.astype(np.int64))
    if types <= {datetime.date, datetime.datetime} and types:
        return (
            pd.to_datetime(pd.Series(values, dtype=object), utc=True, errors="coerce")
            .dt.tz_localize(None)
            .dt.as_unit("us")
        )
    texts = values if types == {str} else [cell_text(value) or None for value in values]
    return pd.Series(texts, dtype="str")


def _arrow_column(column: pa.ChunkedArray) -> pd.Series:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _arrow_column(column.cast(kind.value_type))
    if pa.types.is_boolean(kind):
        return column.to_pandas().astype("boolean")
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False).to_pandas()
    if pa.types.is_floating(kind) and kind.bit_width == 64:
        return column.to_pandas()
    if pa.types.is_integer(kind) and not (column.to_pandas().abs() >= _EXACT_FLOATS).any():
        return column.to_pandas()
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        # By way of text, so that a single-precision 0.1 is not above 0.1.
        return column.cast(pa.large_string()).cast(pa.float64()).to_pandas()
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return column.to_pandas().astype("str")
    return _column(column.to_pylist())
