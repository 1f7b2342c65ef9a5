"""What a reader found, assumed and set aside."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..errors import InputError


@dataclass
class LoadReport:
    """An account of one reading, in sentences.

    `set_aside` counts rows by reason. `guessed` holds the `ReadOptions` fields that were worked out
    from the source, with their values. `layers` lists the source's layers, sheets or tables, and
    `columns` the columns as the source has them. `reduced` counts polygons and lines that became points.
    `alerts` say that much of the data is lacking or misplaced, and `asks` names the options that the user
    should set. `sample` holds a few coordinates as the source has them, to try coordinate systems on.
    """

    found: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    set_aside: dict[str, int] = field(default_factory=dict)
    guessed: dict[str, Any] = field(default_factory=dict)
    layers: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    reduced: int = 0
    alerts: list[str] = field(default_factory=list)
    asks: list[str] = field(default_factory=list)
    sample: list[list[float]] = field(default_factory=list)

    def notices(self) -> list[str]:
        """The alerts and assumptions, then a sentence for each kind of row that was set aside."""
        counts = [f"Set aside {counted(count, 'row')}: {reason}." for reason, count in self.set_aside.items()]
        return self.alerts + self.assumed + counts

    def __str__(self) -> str:
        return "\n".join(self.found + self.notices())


@dataclass(frozen=True, eq=False)
class Loaded:
    """A source once read. `set_aside` holds the rows left out of `data`, the reason in its first column."""

    data: pd.DataFrame
    report: LoadReport
    set_aside: pd.DataFrame


class ReadError(InputError):
    """A source that cannot be read as asked. `report` holds what was learned before the reader stopped."""

    def __init__(self, message: str, report: LoadReport | None = None) -> None:
        super().__init__(message)
        self.report = report or LoadReport()


def counted(count: int, noun: str) -> str:
    """A count with its noun.

    >>> counted(1, "row"), counted(2500, "row")
    ('1 row', '2,500 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
