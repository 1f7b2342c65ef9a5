"""Charts that several measures draw."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.charts import Chart
from ...core.compiled import compiled_score
from ..base import Measure

INSIDE, OUTSIDE = "this region", "elsewhere"
_BINS = 30


def scores(measure: Measure, params: Any, *sums: Any) -> np.ndarray:
    """The measure's score along a series of made-up regions. Each of `sums` is a number or an array."""
    score, params = compiled_score(measure.score), np.array(params, float)
    rows = np.column_stack(np.broadcast_arrays(*sums)).astype(float)
    return np.fmax([score(row, params) for row in rows], 0)


def line(
    x: np.ndarray,
    y: np.ndarray,
    x_title: str,
    reference: tuple[str, float] | None = None,
    y_title: str = "interestingness",
) -> Chart:
    """A reward curve."""
    return Chart("line", pd.DataFrame({"x": x, "y": y, "series": y_title}), x_title, y_title, reference)


def bars(values: Mapping[str, float], y_title: str, reference: tuple[str, float] | None = None) -> Chart:
    """A few labelled figures, each in its own colour."""
    data = pd.DataFrame({"x": list(values), "y": list(values.values()), "series": list(values)})
    return Chart("bars", data, "", y_title, reference)


def paired_bars(names: Sequence[str], inside: np.ndarray, overall: np.ndarray) -> Chart:
    """Shares in a region beside those in the whole table."""
    series = np.repeat([INSIDE, "overall"], len(names))
    data = pd.DataFrame({"x": [*names, *names], "y": 100 * np.hstack([inside, overall]), "series": series})
    return Chart("bars", data, "", "% of samples")


def histograms(inside: np.ndarray, outside: np.ndarray, x_title: str) -> Chart:
    """Two distributions on common bins. The outermost half percent of each falls in the end bins."""
    groups = {name: each for name, each in ((INSIDE, inside), (OUTSIDE, outside)) if len(each)}
    ends = np.array([np.quantile(each, [0.005, 0.995]) for each in groups.values()])
    bins = int(np.clip(2 * np.sqrt(len(inside)), 10, _BINS))
    edges = np.histogram_bin_edges(ends, bins)
    centres = (edges[:-1] + edges[1:]) / 2
    shares = {
        name: np.histogram(np.clip(each, edges[0], edges[-1]), edges)[0] / len(each)
        for name, each in groups.items()
    }
    data = pd.concat([pd.DataFrame({"x": centres, "y": y, "series": name}) for name, y in shares.items()])
    return Chart("histogram", data.reset_index(drop=True), x_title, "share of samples")
