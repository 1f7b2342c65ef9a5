"""Add the ratio of two columns."""

from typing import Any

import numpy as np
import pandas as pd

from ... import columns
from ...core.parameters import parameter
from .attaching import attached, name_parameter, named, plain_unit
from .base import Outcome, Step
from .censoring import Bounds


class AddRatio(Step):
    """See `add_ratio`."""

    function = "add_ratio"
    title = "Add a ratio"
    help = "Divide one column by another, such as Ni by Co."

    numerator: str = parameter("column", "Divide", "The numerator.")
    denominator: str = parameter("column", "By", "The denominator.")
    name: str | None = name_parameter()

    def run(self, table: pd.DataFrame) -> Outcome:
        top, bottom = Bounds.of(table, self.numerator), Bounds.of(table, self.denominator)
        ratio = _divided(top, bottom)
        known = ~np.isnan(ratio.values)
        counts = {
            "have a limit in them, so their ratio is a limit too": ratio.below | ratio.above,
            "have a denominator of 0": bottom.values == 0,
            "have limits that do not bound the ratio": (top.below | top.above | bottom.below | bottom.above)
            & ~(known | np.isnan(top.values + bottom.values) | (bottom.values == 0)),
        }
        assumed = [f"{rows.sum():,} rows {reason}." for reason, rows in counts.items() if rows.any()]
        unit = _ratio_unit(columns.unit(table, self.numerator), columns.unit(table, self.denominator))
        new = named(self.name, f"{self.numerator}/{self.denominator}", ratio.values, unit, ratio.marks())
        return attached(table, [new], known, "have a ratio", *assumed)


def add_ratio(table: pd.DataFrame, numerator: str, denominator: str, name: str | None = None) -> Any:
    """Add one column divided by another. Units are not converted.

    ``<1`` over 4 is ``<0.25``, and 4 over ``<1`` is ``>4``. ``<1`` over ``<4`` could be anything, and is
    missing, as is a division by 0.

    Parameters
    ----------
    table
        Any layer or table.
    numerator, denominator
        Two columns of numbers.
    name
        The name of the new column. By default it describes the column.
    """
    return AddRatio(numerator, denominator, name)(table)


def _divided(top: Bounds, bottom: Bounds) -> Bounds:
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        values = top.values / bottom.values
    below, above = top.below | bottom.above, top.above | bottom.below
    positive = (top.values > 0) & (bottom.values > 0)
    known = np.isfinite(values) & ~(below & above) & (positive | ~(below | above))
    return Bounds(np.where(known, values, np.nan), below & known, above & known)


def _ratio_unit(top: str, bottom: str) -> str:
    if not (top and bottom) or plain_unit(top) == plain_unit(bottom):
        return ""
    return "/".join(f"({unit})" if "/" in unit else unit for unit in (top, bottom))
