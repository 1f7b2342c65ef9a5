"""What a found region is about, and its evidence, for each kind of search."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..measures.classes import Class, Membership
from ..result import Result
from ..study import Prepared
from . import likelihood_ratio

_LEAST_EVIDENCE, _AMPLE_EVIDENCE = 6.0, 25.0  # of one member of a pattern
_SHIFTED = 0.6  # the mean normal score from which a uniform region is simply a hot or cold spot
_UNIFORM = 0.5  # of the overall variance


class Weighed(NamedTuple):
    """The `columns` that a region is about, its penalised log-likelihood ratio, and its `common` classes."""

    columns: tuple[str, ...]
    evidence: float
    common: tuple[Class, ...] = ()


# From a result, its search and a region. None means that another search says it better.
Weigh = Callable[[Result, Prepared, int], Weighed | None]


def of_spot(result: Result, prepared: Prepared, region: int) -> Weighed:
    """For a hot or cold spot."""
    [member] = prepared.tally.context.members
    common = (member.cls,) if result.regions["kind"][region] == "hot" else ()
    return Weighed((member.cls.column,), _of_member(member, result.labels == region), common)


def of_pattern(result: Result, prepared: Prepared, region: int) -> Weighed | None:
    """For a co-location.

    Beside one real hot spot, whichever other class is most raised by chance makes a pattern that passes.
    So each member needs evidence of its own: more if there were many to choose from, or if another is strong.
    """
    classes, inside = result.pattern_classes(region), result.labels == region
    members = [each for each in prepared.tally.context.counts.members if each.cls in classes]
    own = [_of_member(each, inside) for each in members]
    least = _LEAST_EVIDENCE + np.log(len(result.measure.column_names()))
    names = tuple(dict.fromkeys(each.column for each in classes))
    if len(names) < 2 or min(own) < max(least, min(_AMPLE_EVIDENCE, max(own) / 3)):
        return None
    ratio = likelihood_ratio.of_classes([each.holds for each in members], inside)
    if members[0].expected is not None:  # the joint ratio knows nothing of what is allowed for
        ratio = min(ratio, sum(own))
    return Weighed(names, ratio, tuple(classes))


def _of_member(member: Membership, inside: np.ndarray) -> float:
    if member.expected is None:
        return likelihood_ratio.of_classes([member.holds], inside)
    return likelihood_ratio.of_adjusted_class(member.holds, member.expected, inside)


def of_spread(result: Result, prepared: Prepared, region: int) -> Weighed:
    """For a region of high variance."""
    ratio = likelihood_ratio.of_variance(prepared.tally.columns[0], result.labels == region)
    return Weighed(tuple(result.measure.column_names()), ratio)


def of_uniformity(result: Result, prepared: Prepared, region: int) -> Weighed | None:
    """For a region of low variance, unless its values are uniformly high or low.

    It must stay uniform with its neighbours added. An anomaly raises the overall variance, and a path through
    ordinary ground that only avoids the extreme values can then pass the test.
    """
    scores, inside, space = prepared.tally.columns[0], result.labels == region, prepared.problem.space
    sites = np.bincount(space.location[inside], minlength=space.size)
    widened = np.append(sites + space.graph.matrix() @ sites > 0, False)[space.location]
    if abs(scores[inside].mean()) > _SHIFTED or scores[widened].var() > _UNIFORM:
        return None
    return of_spread(result, prepared, region)


def of_correlation(result: Result, prepared: Prepared, region: int) -> Weighed:
    """For a region where two numbers correlate."""
    ratio = likelihood_ratio.of_correlation(
        prepared.tally.columns[0], prepared.tally.columns[1], result.labels == region
    )
    return Weighed(tuple(result.measure.column_names()), ratio)
