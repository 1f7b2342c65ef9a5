"""The sets of classes that may form a pattern, and the best of them, found without listing them all."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ... import columns
from ...core.compiled import inlined
from ...errors import InputError, listing
from ..classes import Class
from .arithmetic import ROUNDING
from .class_counts import ClassCounts
from .class_kernels import class_count, supported_multiplier
from .class_patterns import Ranked

_REQUIRED, _BARRED = -1, -2
_UNRESTRICTED = -1
_MAX_SIZE, _LISTED, _ROLES = range(3)  # places in `AllowedSets.params`


@dataclass(frozen=True, eq=False)
class AllowedSets:
    """Sets of classes, by their positions in `counts`.

    A class's role is required, barred, or its group: a set takes at most one of the cuts of a numeric column.
    If `listed` is given, those are the only sets.
    """

    counts: ClassCounts
    max_size: int
    roles: tuple[int, ...]
    listed: tuple[tuple[int, ...], ...]

    @classmethod
    def of(
        cls,
        counts: ClassCounts,
        points: pd.DataFrame,
        max_size: int,
        seed: Sequence[Class],
        patterns: Sequence[Sequence[Class]] | None,
    ) -> "AllowedSets":
        """The sets that hold all of `seed`: the given `patterns`, or else any of 2 to `max_size` classes."""
        first_cut: dict[str, int] = {}
        group = {}
        for place, each in enumerate(counts.classes):
            is_cut = each.test not in ("true", "equals") and columns.kind(points[each.column]) == "number"
            group[each] = first_cut.setdefault(each.column, place) if is_cut else place
        sets = [each for each in patterns or () if set(seed) <= set(each) <= set(group)]
        for given in [seed, *sets]:
            if len({group[member] for member in given}) < len(given):
                raise InputError(
                    f"{listing(given)} hold two cuts of one column, which no pattern may. Remove one."
                )
        if patterns is not None and not sets:
            raise InputError(
                "None of the allowed patterns holds the whole seed pattern and only classes that vary. "
                "Add such a pattern, or drop the list."
            )
        if len(set(group.values())) < 2:
            raise InputError(
                f"{listing(group)} are all cut from one column, and no pattern may hold two cuts of it. "
                "Add a class on another column."
            )
        taken = {group[each] for each in seed}
        roles = [
            _REQUIRED if each in seed else _BARRED if group[each] in taken else group[each] for each in group
        ]
        listed = dict.fromkeys(tuple(sorted(map(counts.classes.index, each))) for each in sets)
        return cls(counts, max_size, tuple(roles), tuple(listed))

    def params(self) -> list[float]:
        """What `best_product` reads: the size limit, the list's length, roles, scratch space and the list.

        The length is `_UNRESTRICTED` where any two or three classes will do.
        """
        listed = [entry for each in self.listed for entry in (len(each), *each)]
        free = self.max_size <= 3 and self.roles == tuple(range(len(self.roles)))
        length = len(self.listed) or (_UNRESTRICTED if free else 0)
        return [self.max_size, length, *self.roles, *[0] * len(self.roles), *listed]

    def ranked(self, excess: np.ndarray, most: int) -> Ranked:
        """The `most` sets with the largest positive product of `excess`, best first."""
        values = np.where(excess > ROUNDING, excess, 0).tolist()
        sets = [(math.prod(values[each] for each in chosen), chosen) for chosen in self.listed] or self._free(
            values, most
        )
        return [
            (product, tuple(sorted(chosen))) for product, chosen in heapq.nlargest(most, sets) if product > 0
        ]

    def _free(self, values: list[float], most: int) -> Ranked:
        """Group by group, keep the `most` best sets of each size."""
        seed = tuple(each for each, role in enumerate(self.roles) if role == _REQUIRED)
        groups: dict[int, list[int]] = {}
        for each, role in enumerate(self.roles):
            if role >= 0 and values[each] > 0:
                groups.setdefault(role, []).append(each)
        sizes = range(len(seed), min(self.max_size, len(seed) + len(groups)) + 1)
        best: dict[int, Ranked] = {size: [] for size in sizes}
        best[len(seed)] = [(math.prod(values[each] for each in seed), seed)]
        for group in groups.values():
            for size in reversed(sizes[1:]):
                grown = [
                    (product * values[each], (*chosen, each))
                    for product, chosen in best[size - 1]
                    for each in group
                ]
                best[size] = heapq.nlargest(most, best[size] + grown)
        return [entry for size in sizes if size >= 2 for entry in best[size]]


@inlined
def _excess(sums: np.ndarray, params: np.ndarray, th: float, each: int) -> float:
    excess = supported_multiplier(sums, params, each) - th
    return excess if excess > ROUNDING else 0.0


@inlined
def _best_listed(sums: np.ndarray, params: np.ndarray, th: float, start: int) -> float:
    best, place = 0.0, start + _ROLES + 2 * class_count(params)
    for _ in range(int(params[start + _LISTED])):
        product, size = 1.0, int(params[place])
        for member in range(place + 1, place + 1 + size):
            product *= _excess(sums, params, th, int(params[member]))
        best, place = max(best, product), place + 1 + size
    return best


@inlined
def _best_unrestricted(sums: np.ndarray, params: np.ndarray, th: float, max_size: float) -> float:
    """The usual case, in one pass without a branch to mispredict."""
    first = second = third = 0.0
    for each in range(class_count(params)):
        excess = _excess(sums, params, th, each)
        third = max(third, min(second, excess))
        second = max(second, min(first, excess))
        first = max(first, excess)
    return first * second * (max(third, 1.0) if max_size == 3 else 1.0)


@inlined
def best_product(sums: np.ndarray, params: np.ndarray, th: float, start: int) -> float:
    """The largest product of λ - th over the allowed sets, whose `params` begin at `start`.

    The best set is the seed, then the groups' best classes in falling order: as many as make two, and
    then those over 1.
    """
    if params[start + _LISTED] == _UNRESTRICTED:
        return _best_unrestricted(sums, params, th, params[start + _MAX_SIZE])
    if params[start + _LISTED] > 0:
        return _best_listed(sums, params, th, start)
    classes = class_count(params)
    roles, best = start + _ROLES, start + _ROLES + classes
    product, size = 1.0, 0
    for each in range(classes):
        role, excess = int(params[roles + each]), _excess(sums, params, th, each)
        params[best + each] = 0
        if role >= 0:
            params[best + role] = max(params[best + role], excess)
        elif role == _REQUIRED:
            product, size = product * excess, size + 1
    while size < params[start + _MAX_SIZE] and product > 0:
        top, largest = 0, 0.0
        for each in range(classes):
            if params[best + each] > largest:
                top, largest = each, params[best + each]
        if size >= 2 and largest <= 1:
            break
        product, size = product * largest, size + 1
        params[best + top] = 0
    return product
