"""What a found region is about, and its evidence, for each kind of search."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..measures.base import Tally
from ..measures.classes import Class
from ..result import Result
from . import likelihood_ratio

_LEAST_EVIDENCE, _AMPLE_EVIDENCE = 6.0, 25.0  # of one member of a pattern
_SHIFTED = 0.6  # the mean normal score from which a uniform region is simply a hot or cold spot


class Weighed(NamedTuple):
    """The `columns` that a region is about, its penalised log-likelihood ratio, and its `common` classes."""

    columns: tuple[str, ...]
    evidence: float
    common: tuple[Class, ...] = ()


# From a result, its search's tally and a region. None means that another search says it better.
Weigh = Callable[[Result, Tally, int], Weighed | None]


def of_spot(result: Result, tally: Tally, region: int) -> Weighed:
    """For a hot or cold spot."""
    [member] = tally.context.members
    common = (member.cls,) if result.regions["kind"][region] == "hot" else ()
    ratio = likelihood_ratio.of_classes([member.holds], result.labels == region)
    return Weighed((member.cls.column,), ratio, common)


def of_pattern(result: Result, tally: Tally, region: int) -> Weighed | None:
    """For a co-location.

    Beside one real hot spot, whichever other class is most raised by chance makes a pattern that passes.
    So each member needs evidence of its own: more if there were many to choose from, or if another is strong.
    """
    classes, inside = result.pattern_classes(region), result.labels == region
    holds = [each.holds for each in tally.context.counts.members if each.cls in classes]
    own = [likelihood_ratio.of_classes([each], inside) for each in holds]
    least = _LEAST_EVIDENCE + np.log(len(result.measure.column_names()))
    names = tuple(dict.fromkeys(each.column for each in classes))
    if len(names) < 2 or min(own) < max(least, min(_AMPLE_EVIDENCE, max(own) / 3)):
        return None
    return Weighed(names, likelihood_ratio.of_classes(holds, inside), tuple(classes))


def of_spread(result: Result, tally: Tally, region: int) -> Weighed:
    """For a region of high variance."""
    ratio = likelihood_ratio.of_variance(tally.columns[0], result.labels == region)
    return Weighed(tuple(result.measure.column_names()), ratio)


def of_uniformity(result: Result, tally: Tally, region: int) -> Weighed | None:
    """For a region of low variance, unless its values are uniformly high or low."""
    shift = tally.columns[0][result.labels == region].mean()
    return None if abs(shift) > _SHIFTED else of_spread(result, tally, region)


def of_correlation(result: Result, tally: Tally, region: int) -> Weighed:
    """For a region where two numbers correlate."""
    ratio = likelihood_ratio.of_correlation(tally.columns[0], tally.columns[1], result.labels == region)
    return Weighed(tuple(result.measure.column_names()), ratio)
