"""One search under a grid of settings, to see where the regions stay the same."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
from scipy import ndimage

from ..core.parallel import Callback, InlineExecutor, Progress, run_tasks
from ..errors import InputError, collect_notices, listing, notify
from ..measures import Measure
from ..settings import Settings
from ..study import Study
from .agreement import agreement, same_regions
from .numeric_parameters import (
    as_settings,
    declaration_of,
    main_sliders,
    numeric_parameters,
    slider_values,
    value_of,
    with_values,
)

STEPS = 6
MOST_CELLS = 400
PLATEAU_AGREEMENT = 0.8
PLATEAU_CELLS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The outcome of a `sweep`.

    cells
        A row a setting: its two `parameters`; ``n_regions``; ``coverage``; its mean ``agreement`` with the
        neighbouring settings; the number of its ``plateau``, or -1; and whether it is the ``centre`` of it.
    settings, labels
        For each cell, its `Settings`, and each point's region under them.
    """

    parameters: tuple[str, str]
    cells: pd.DataFrame
    settings: Sequence[Settings]
    labels: Sequence[np.ndarray]

    @property
    def plateaus(self) -> pd.DataFrame:
        """The centre cell of each plateau, with the plateau's ``n_cells``, the widest first."""
        centres = self.cells[self.cells["centre"]].sort_values("plateau").drop(columns="centre")
        return centres.assign(n_cells=centres["plateau"].map(self.cells["plateau"].value_counts()))

    def grid(self, figure: str) -> pd.DataFrame:
        """One column of `cells`, with the first parameter across and the second down."""
        if figure not in self.cells.columns[2:]:
            raise InputError(f"A sweep has no {figure!r}. Choose one of {listing(self.cells.columns[2:])}.")
        return self.cells.pivot(columns=self.parameters[0], index=self.parameters[1], values=figure)

    def __repr__(self) -> str:
        return f"<Sweep: {len(self.plateaus)} plateaus; numbers of regions>\n{self.grid('n_regions')}"


def sweep(
    points: gpd.GeoDataFrame,
    settings: Settings | Measure,
    over: Sequence[str] | Mapping[str, Sequence[float] | None] | None = None,
    *,
    progress: Callback | None = None,
    executor: Executor | None = None,
) -> Sweep:
    """Search under every combination of the values of two parameters.

    A plateau is three or more adjoining settings, differing in both parameters, that give the same regions
    with nearly the same points. Fitness is not reported, since it does not compare across settings.

    Parameters
    ----------
    points
        The table to search.
    settings
        Those to vary, or a measure alone.
    over
        Two names, as in ``("th", "beta")``, or their values, as in ``{"th": [1, 2], "beta": None}``. Without
        values, a parameter takes steps along its slider. The default is the measure's threshold and β.
    progress, executor
        As in `discover`.
    """
    settings, study = as_settings(settings), Study(points)
    (first, across), (second, down) = _axes(settings, over or default_parameters(settings)).items()
    cells = pd.DataFrame([(x, y) for y in down for x in across], columns=[first, second])
    grid = [with_values(settings, {first: x, second: y}) for y in down for x in across]
    overall = Progress(progress, f"{len(grid)} settings")
    answers = dict(run_tasks(_run_cell, (study, grid), range(len(grid)), executor, overall))
    labels, counts, coverages, notices = zip(*(answers[cell] for cell in range(len(grid))), strict=True)
    for notice in notices[0]:
        if all(notice in each for each in notices):
            notify(notice)
    shape = len(down), len(across)
    cells = cells.assign(n_regions=counts, coverage=coverages, agreement=_agreements(labels, shape))
    return Sweep((first, second), cells.assign(**plateaus(labels, cells["agreement"], shape)), grid, labels)


def default_parameters(settings: Settings) -> tuple[str, str]:
    """The measure's threshold, or else some other parameter that shapes regions, and β."""
    sliders = main_sliders(settings)
    thresholds = [name for name, each in sliders.items() if each.role == "threshold"]
    last = "scale" if settings.measure.sampling and "scale" in numeric_parameters(settings) else "alpha"
    return next(name for name in [*thresholds, *sliders, last] if name != "beta"), "beta"


def default_values(
    settings: Settings, name: str, count: int = STEPS, within: Sequence[float] = (-np.inf, np.inf)
) -> list[float]:
    """Even steps along a slider, or a stretch of it. The nearest is moved to where the slider now stands."""
    choices = slider_values(declaration_of(settings, name))
    choices = choices[(within[0] <= choices) & (choices <= within[1])]
    if not len(choices):
        raise InputError(f"{name} has no usual range. Give its values, as in {{{name!r}: [10, 20, 40]}}.")
    values = choices[np.unique(np.linspace(0, len(choices) - 1, count).round().astype(int))].tolist()
    if (now := value_of(settings, name)) is not None and within[0] <= now <= within[1]:
        values[int(np.argmin(np.abs(np.array(values) - now)))] = now
    return values


def _axes(settings: Settings, over: Any) -> dict[str, list[float]]:
    given = (
        dict(over) if isinstance(over, Mapping) else dict.fromkeys([over] if isinstance(over, str) else over)
    )
    if len(given) != 2:
        raise InputError(f"A sweep needs two different parameters, and got {listing(given)}. Name two.")
    axes = {}
    for name, values in given.items():
        values = default_values(settings, name) if values is None else np.ravel(values).tolist()
        if not values or None in values:
            raise InputError(
                f"The values of {name} are {values}, but must be one or more numbers. Give some."
            )
        axes[name] = sorted({declaration_of(settings, name).checked(name, each) for each in values})
    if (size := np.prod([len(values) for values in axes.values()])) > MOST_CELLS:
        raise InputError(
            f"The sweep has {size:,} settings, and the limit is {MOST_CELLS}. Give fewer values."
        )
    return axes


def _run_cell(shared: tuple[Study, list[Settings]], cell: int, check: Progress) -> tuple[Any, ...]:
    with collect_notices():
        result = shared[0].run(
            shared[1][cell].replace(test_together=False), lambda *_: check(), InlineExecutor()
        )
    count = len(result.regions)
    return result.labels.astype(np.min_scalar_type(-1 - count)), count, result.coverage, result.notices


def _adjoining(shape: tuple[int, int]) -> Iterator[tuple[int, int]]:
    cell = np.arange(shape[0] * shape[1]).reshape(shape)
    yield from zip(cell[:, :-1].ravel(), cell[:, 1:].ravel(), strict=True)
    yield from zip(cell[:-1].ravel(), cell[1:].ravel(), strict=True)


def _agreements(labels: Sequence[np.ndarray], shape: tuple[int, int]) -> np.ndarray:
    """Each cell's mean agreement with its neighbours. An empty cell has none, and agrees with none."""
    filled = np.array([each.max() >= 0 for each in labels])
    total, count = np.zeros((2, len(labels)))
    for one, other in _adjoining(shape):
        count[[one, other]] += 1
        if filled[one] and filled[other]:
            total[[one, other]] += agreement(labels[one], labels[other])
    return np.where(filled & (count > 0), total / count.clip(1), np.nan)


def plateaus(labels: Sequence[np.ndarray], steadiness: Any, shape: tuple[int, int]) -> dict[str, np.ndarray]:
    """Each cell's plateau and whether it is its centre. The steadiest free cell is tried as a centre first.

    Cells must agree with the centre itself, or a slow drift across the whole grid would be one plateau.
    They must also have each of its regions and no other: agreement alone hardly notices a small region.
    A strip is no plateau: it shows only that one of the parameters does not matter.
    """
    steadiness = np.nan_to_num(np.asarray(steadiness), nan=-1)
    free, groups = steadiness >= 0, {}
    for centre in np.argsort(-steadiness, kind="stable"):
        if not free[centre]:
            continue
        alike = [
            free[cell]
            and agreement(labels[centre], each) >= PLATEAU_AGREEMENT
            and same_regions(labels[centre], each)
            for cell, each in enumerate(labels)
        ]
        pieces = ndimage.label(np.reshape(alike, shape))[0].ravel()
        members = np.flatnonzero(pieces == pieces[centre])
        extent = np.ptp(np.unravel_index(members, shape), axis=1) + 1
        if len(members) >= PLATEAU_CELLS and (extent >= np.minimum(shape, 2)).all():
            groups[centre], free[members] = members, False
    plateau = np.full(len(labels), -1)
    for number, members in enumerate(sorted(groups.values(), key=len, reverse=True)):
        plateau[members] = number
    return {"plateau": plateau, "centre": np.isin(np.arange(len(labels)), list(groups))}
