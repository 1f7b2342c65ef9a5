"""Settings fitted to a user's judgements of example regions."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np

from ..core.parallel import Callback, Progress
from ..errors import InputError
from ..measures import Measure
from ..settings import Settings
from .numeric_parameters import as_settings, declaration_of, value_of, with_values
from .reward_grid import RewardGrid

_LOG_ODDS = 3.0  # that a judgement is no slip
_PRIOR_SD = 0.5  # how far a slider is expected to move, as a share of its length
_COMMITTEE = 400  # settings, drawn from the posterior, that vote on the next question
Marks = Mapping[int, bool]
Choices = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Fit:
    """The fitted `settings`, which agree with `satisfied` of the `total` judgements.

    `changed` has the new value of each parameter that moved. `held` names the exponent, such as "eta", if it
    was left alone because only β over it can be told.
    """

    settings: Settings
    satisfied: int
    total: int
    changed: Mapping[str, float]
    held: str | None


def teach(
    points: gpd.GeoDataFrame,
    settings: Settings | Measure,
    *,
    interesting: Iterable[Any] = (),
    dull: Iterable[Any] = (),
    preferred: Iterable[tuple[Any, Any]] = (),
) -> Fit:
    """Fit the measure's sliders (th and η, or their counterparts) and β to judgements of regions.

    A region is a mask, such as ``result.labels == 2``, or the positions of its rows.

    Parameters
    ----------
    points
        The table that the regions are part of.
    settings
        Those to start from, or a measure alone.
    interesting, dull
        Regions. Each interesting one is to have a reward, and a higher one than each dull one.
    preferred
        (better, worse) pairs of regions.

    Returns
    -------
    Fit
        The fitted settings, and how many of the judgements they satisfy.
    """
    interesting, dull, pairs = list(interesting), list(dull), list(preferred)
    if any(len(pair) != 2 for pair in pairs):
        raise InputError("preferred must list pairs of regions. Give each as (better, worse).")
    marks = dict(enumerate([True] * len(interesting) + [False] * len(dull)))
    choices = [(len(marks) + 2 * each, len(marks) + 2 * each + 1) for each in range(len(pairs))]
    _check_any(marks, choices)
    return Lesson(points, settings, [*interesting, *dull, *itertools.chain(*pairs)]).fit(marks, choices)


class Lesson:
    """Example regions, scored once under all settings, to be judged one by one.

    Judgements name the regions by position: `marks` says of some whether they are interesting, and `choices`
    lists (better, worse) pairs. The next question is chosen by query by committee.

    Parameters
    ----------
    points, settings
        As in `teach`.
    regions
        The examples, each a mask or the positions of its rows.
    progress
        As in `discover`.

    References
    ----------
    Seung, Opper and Sompolinsky (1992). Query by committee. Proceedings of COLT '92, 287-294.
    """

    def __init__(
        self,
        points: gpd.GeoDataFrame,
        settings: Settings | Measure,
        regions: Iterable[Any],
        progress: Callback | None = None,
    ) -> None:
        self.settings = as_settings(settings)
        rows = [_rows(region, len(points)) for region in regions]
        self._grid = grid = RewardGrid.of(points, self.settings, rows, Progress(progress, "Scoring examples"))
        lengths = [np.ptp((declaration_of(self.settings, name).slider or ())[:2]) for name in grid.names]
        self._offsets = (grid.values - [value_of(self.settings, name) for name in grid.names]) / lengths

    def fit(self, marks: Marks, choices: Choices = ()) -> Fit:
        """The most central of the settings that satisfy most judgements, or the present ones if they do."""
        _check_any(marks, choices)
        grid, satisfied = self._grid, self._satisfied(marks, choices)
        unused = grid.without_effect([*marks, *itertools.chain(*choices)])
        best = (satisfied == satisfied.max()) & ~self._offsets[:, unused].any(axis=1)
        if (
            grid.exponent
            and (steady := best & (self._offsets[:, grid.names.index(grid.exponent)] == 0)).any()
        ):
            best = steady
        offsets = self._offsets[best]
        centre = np.average(offsets, axis=0, weights=self._prior()[best]) if offsets.any(axis=1).all() else 0
        chosen = np.flatnonzero(best)[np.argmin(((offsets - centre) ** 2).sum(axis=1))]
        moves = zip(grid.names, grid.values[chosen].tolist(), self._offsets[chosen], strict=True)
        changed = {name: value for name, value, offset in moves if offset}
        held = None if grid.exponent in changed else grid.exponent
        return Fit(
            with_values(self.settings, changed),
            int(satisfied[chosen]),
            len(marks) + len(choices),
            changed,
            held,
        )

    def question(self, marks: Marks, choices: Choices = (), skipped: Choices = ()) -> tuple[int, int] | None:
        """The new pair on which the settings that are still plausible disagree most, if any."""
        satisfied = self._satisfied(marks, choices)
        weights = self._prior() * np.exp(_LOG_ODDS * (satisfied - satisfied.max()))
        committee = np.searchsorted(
            np.cumsum(weights), (np.arange(_COMMITTEE) + 0.5) / _COMMITTEE * weights.sum()
        )
        rewards = self._grid.log_rewards[committee]
        votes = (rewards[:, :, None] > rewards[:, None, :]).sum(axis=0)
        split = np.minimum(votes, votes.T)
        for first, second in (*choices, *skipped):
            split[first, second] = split[second, first] = 0
        first, second = np.unravel_index(split.argmax(), split.shape)
        return (int(first), int(second)) if split.any() else None

    def _prior(self) -> np.ndarray:
        return np.exp(-((self._offsets / _PRIOR_SD) ** 2).sum(axis=1).clip(max=100) / 2)

    def _satisfied(self, marks: Marks, choices: Choices) -> np.ndarray:
        """How many judgements each setting agrees with. Marks are split at the reward that suits most."""
        rewards = self._grid.log_rewards
        if unknown := set(itertools.chain(marks, *choices)) - set(range(rewards.shape[1])):
            raise InputError(
                f"There is no example {unknown.pop()!r}. They are numbered 0 to {rewards.shape[1] - 1}."
            )
        liked, disliked = (
            rewards[:, [each for each in marks if marks[each] == kind]] for kind in (True, False)
        )
        lowest = np.full((len(rewards), 1), np.finfo(rewards.dtype).min)
        bars = np.maximum(np.hstack([lowest, liked]), lowest).T[:, :, None]
        marked = np.max([(liked >= bar).sum(axis=1) + (disliked < bar).sum(axis=1) for bar in bars], axis=0)
        return marked + sum(rewards[:, better] > rewards[:, worse] for better, worse in choices)


def _check_any(marks: Marks, choices: Choices) -> None:
    if not (marks or choices):
        raise InputError("There are no judgements to learn from. Mark a region, or choose the better of two.")


def _rows(region: Any, count: int) -> np.ndarray:
    given = np.asarray(region)
    rows = np.flatnonzero(given) if given.dtype == bool and given.shape == (count,) else given
    if (
        rows.ndim != 1
        or rows.dtype.kind not in "iu"
        or not len(rows)
        or not 0 <= rows.min() <= rows.max() < count
    ):
        raise InputError(
            f"A region must be some of the {count:,} points: a yes/no value for each, or their positions. "
            "Give one such as result.labels == 0."
        )
    return np.unique(rows)
