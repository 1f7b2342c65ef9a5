"""What all measures on numbers share: detection limits, transforms and standard scores."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ... import columns
from ...core.charts import Chart
from ...errors import InputError, notify
from ..base import Region
from ..baseline import Baseline
from . import charts, wording

FEWEST_FOR_SPREAD = 10  # points, under which a variance or a correlation is mostly chance
_SKEW, _TAILS = 1.0, 5.0  # skewness and excess kurtosis up to which values need no transform
_RANKS = ["lowest", "10th_percentile", "median", "90th_percentile", "highest"]
_SCALES = {"none": "", "log": "logarithms", "normal_scores": "normal scores", "ranks": "ranks"}


class Advice(NamedTuple):
    """A transform, and a sentence that says why."""

    transform: str
    reason: str


@dataclass(frozen=True, eq=False)
class Variable:
    """A numeric column: its `values` in their own unit, `scaled` by the transform, and as standard scores.

    Sums are taken over `z`, so that a large mean costs no precision. In an adjusted search `z` is that of
    the residuals from the `fitted` values, which are on the scale of `scaled`.
    """

    name: str
    unit: str
    transform: str
    limit: float | None
    values: np.ndarray
    scaled: np.ndarray
    z: np.ndarray
    fitted: np.ndarray | None = None

    @classmethod
    def of(
        cls, points: pd.DataFrame, name: str, transform: str, baseline: Baseline | None = None
    ) -> "Variable":
        """Level the detection limits, say what that touches, transform and standardise."""
        level, unit = columns.levelled(points, name), columns.unit(points, name)
        known = level.values[~np.isnan(level.values)]
        if not len(known) or known.min() == known.max():
            state = "is the same everywhere" if len(known) else "has no values"
            cause = " once those under its detection limit are tied" if level.tied else ""
            raise InputError(f"Column {name!r} {state}{cause}. Choose a column that varies.")
        if transform == "log" and known.min() <= 0:
            raise InputError(
                f"Column {name!r} has {np.sum(known <= 0):,} values of 0 or less, which have no logarithm. "
                "Choose normal scores as the transform ('normal_scores')."
            )
        _report_limits(points, name, level, unit)
        scaled = transformed(level.values, transform)
        fitted, scored = baseline.residuals(scaled) if baseline else (None, scaled)
        return cls(name, unit, transform, level.limit, level.values, scaled, _standard(scored), fitted)

    @property
    def expected(self) -> list[np.ndarray]:
        """What a `Tally` takes as ``expected``: the fitted values in standard deviations, if any."""
        return [] if self.fitted is None else [self.fitted / np.nanstd(self.scaled)]

    @property
    def plotted(self) -> np.ndarray:
        """The values as they were scored, for a chart."""
        return self.scaled if self.fitted is None else self.z

    @property
    def label(self) -> str:
        """The name with its unit."""
        return f"{self.name} ({self.unit})" if self.unit else str(self.name)

    @property
    def axis(self) -> str:
        """The title of an axis that shows `plotted`."""
        if self.fitted is not None:
            return f"{self.name}, in standard deviations from what is expected"
        if self.transform in ("none", "log"):
            return f"log₁₀ of {self.label}" if self.transform == "log" else self.label
        return f"{_SCALES[self.transform][:-1]} of {self.name}"

    @property
    def scale(self) -> str:
        """For a sentence: " (on logarithms)", or nothing."""
        notes = [f"on {_SCALES[self.transform]}"] if self.transform != "none" else []
        notes += ["less what is expected"] if self.fitted is not None else []
        return f" ({', '.join(notes)})" if notes else ""

    def span(self, rows: np.ndarray) -> str:
        """Where the middle four fifths of these rows' values lie: "2 to 31 km"."""
        low, high = np.nanquantile(self.values[rows], [0.1, 0.9])
        ends = dict.fromkeys(self.in_words(each, high - low) for each in (low, high))
        return f"{' to '.join(ends)} {self.unit}".strip()

    def median(self, rows: np.ndarray) -> str:
        """The median of these rows' values, with its unit."""
        return f"{self.in_words(np.nanmedian(self.values[rows]), np.nanstd(self.values))} {self.unit}".strip()

    def in_words(self, value: float, apart: float = 0) -> str:
        """A value, with enough digits to tell it from one `apart` away."""
        if self.limit is not None and value < self.limit:
            return f"<{wording.number(self.limit)}"
        return wording.number(value, apart)

    def table(self, region: Region) -> pd.DataFrame:
        """The values inside and outside the region, in their own unit."""
        rows = []
        for where, chosen in ((charts.INSIDE, region.rows), (charts.OUTSIDE, region.outside)):
            values = pd.Series(self.values[chosen]).dropna()
            ranks = values.quantile([0, 0.1, 0.5, 0.9, 1]).set_axis(_RANKS)
            figures = {
                "n_points": len(values),
                "mean": values.mean(),
                "standard_deviation": values.std(ddof=0),
                **self._against_expected(chosen),
                **ranks,
            }
            rows.append({"column": self.label, "where": where, **figures})
        return pd.DataFrame(rows)

    def _against_expected(self, rows: np.ndarray) -> dict[str, float]:
        """The mean of the scaled and of the fitted values, each turned back into the column's unit."""
        if self.fitted is None:
            return {}
        scaled, values = (np.sort(each[~np.isnan(each)]) for each in (self.scaled, self.values))
        means = [pd.Series(each[rows]).mean() for each in (self.scaled, self.fitted)]
        return dict(zip(("observed", "expected"), np.interp(means, scaled, values), strict=True))

    def histograms(self, region: Region) -> Chart:
        """The values inside against those outside, as they were scored."""
        return charts.histograms(self.plotted[region.rows], self.plotted[region.outside], self.axis)


def fitting_transform(points: pd.DataFrame, *names: str) -> Advice:
    """The mildest transform under which none of the columns is skewed or has heavy tails, and why.

    Parameters
    ----------
    points
        The table.
    *names
        Its numeric columns that are to share the transform.
    """
    known = {name: pd.Series(columns.levelled(points, name).values).dropna().to_numpy() for name in names}
    awkward = [str(name) for name, values in known.items() if not _even(values)]
    if not awkward:
        return Advice("none", "The values are spread evenly enough to be used as they are.")
    cause = f"A few extreme values of {wording.joined(awkward)} would decide everything"
    if all((values > 0).all() and _even(np.log10(values)) for values in known.values()):
        return Advice("log", f"{cause}, so logarithms suit best.")
    return Advice("normal_scores", f"{cause}, so normal scores suit best: they keep only the values' order.")


def suggested_columns(points: pd.DataFrame, at_least: int, most: int) -> list[str]:
    """Numeric columns to start from."""
    names = columns.usable_columns(points, "number")
    if len(names) < at_least:
        raise InputError(
            f"This measure needs {at_least} or more numeric columns that vary, and the data has {len(names)} "
            "apart from ids and coordinates. Choose another measure, or attach columns to this layer."
        )
    return names[:most]


def transformed(values: np.ndarray, transform: str) -> np.ndarray:
    """The values on the scale that a transform names. NaN stays NaN."""
    if transform in ("none", "log"):
        return np.log10(values) if transform == "log" else values
    ranks = pd.Series(values).rank()
    return ranks.to_numpy() if transform == "ranks" else ndtri((ranks.to_numpy() - 0.5) / ranks.count())


def _standard(values: np.ndarray) -> np.ndarray:
    centred = values - np.nanmean(values)
    centred /= np.nanmax(np.abs(centred))  # or the squares of very large and very small numbers are lost
    centred -= np.nanmean(centred)
    return centred / np.nanstd(centred)


def _even(values: np.ndarray) -> bool:
    if len(values) < 3 or values.min() == values.max():
        return True
    z = _standard(values)
    squares = z * z
    return bool(abs(np.mean(squares * z)) <= _SKEW and np.mean(squares * squares) - 3 <= _TAILS)


def _report_limits(points: pd.DataFrame, name: str, level: columns.Levelled, unit: str) -> None:
    if level.tied:
        notify(
            f"{level.tied:,} values of {name!r} lie under its highest detection limit, "
            f"{f'{level.limit:g} {unit}'.strip()}. They all count as half of it."
        )
    if level.made_missing:
        notify(
            f"{level.made_missing:,} values of {name!r} have a rare, unusually high detection limit. "
            "They count as missing."
        )
    if over := np.count_nonzero(columns.censored(points, name, ">")):
        notify(f"{over:,} values of {name!r} lie over an upper limit. They count as that limit.")
