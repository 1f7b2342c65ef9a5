"""The default search: level sets of local interestingness at several scales, tested against chance."""

from collections.abc import Callable

import numpy as np

from ...core.parallel import Progress
from ...core.parameters import parameter
from ...inference.significance import NullDistribution
from ...space.draws import Draws
from ...space.graph import labelled
from ...space.space import Space
from ..base import Algorithm, Found, Search
from ..problem import Problem
from .assembly import Assembly, Region
from .candidates import WINDOW, Candidates
from .edges.bursts import draw_bursts
from .edges.refinement import EdgeRefinement, draw_by_network, draw_on_graph, keep_leads
from .leads import leads
from .weaker_bursts import beside_stronger
from .weaker_side import retested

# The first level, by the most locations it serves. Refining the edges restores the detail.
FIRST_LEVELS = {2500: 0, 250_000: 2, np.inf: 3}
SAMPLES = 10

# Keeps the regions that do not owe their significance to stronger ones.
Retest = Callable[[list[Region], Candidates, NullDistribution, float, Progress], list[Region]]


class Multiscale(Algorithm):
    """Finds regions of any shape and size, and returns only those that beat chance."""

    key = "multiscale"
    title = "Multiscale"
    about = "Finds regions of any shape and size, and shows only those that beat chance."
    needs_shuffles = True

    scale: int | None = parameter(
        "choice",
        "Scale",
        "About how many neighbouring locations are averaged. Unless set, each region finds its own.",
        default=None,
        automatic=True,
        choices=tuple(WINDOW * 2**depth for depth in range(10)),
        advanced=True,
    )
    refine: bool = parameter(
        "flag",
        "Refine edges",
        "Move each region's edge to where the data changes. If off, regions are the search's own candidates.",
        default=True,
        advanced=True,
    )

    def description(self, tested: bool, flat: bool = True) -> str:
        candidates = (
            "Neighbouring locations were grouped into cells at several scales, and the measure was applied "
            "to the window round each cell. The candidates were those windows, and the connected sets of "
            "cells that form as cells are added in falling order of their windows' values."
        )
        drawer = (
            "a small neural network (a U-Net; Ronneberger et al. 2015) trained on simulated maps"
            if flat
            else "the mean field of a Potts model on the neighbour graph"
        )
        edges = (
            f"Round the most promising candidates, {drawer} drew the edges and told separate places apart. "
            "Each place was tested on its own best candidates of every scale, its core, and was kept only if "
            "they were significant together."
        )
        return f"{candidates} {edges}" if self.refine and tested else candidates

    def plan(self, problem: Problem) -> Search:
        size = problem.space.size
        if self.scale is not None:
            first = last = int(np.log2(self.scale // WINDOW))
        else:
            first = next(level for most, level in FIRST_LEVELS.items() if size <= most)
            first = first if problem.space.first_level is None else problem.space.first_level
            first = first if problem.objective.sizing.max_points >= 2 * WINDOW * 2**first else 0
            last = max(first, int(np.log2(min(size / 32, problem.objective.sizing.max_points / 4) + 1e-9)))
        refine, retest = _stages(problem.space)
        return MultiscaleSearch(
            problem, range(first, last + 1), refine if self.refine else keep_leads, retest
        )


def _stages(space: Space) -> tuple[EdgeRefinement, Retest]:
    if space.flat:
        return draw_by_network, retested
    return (draw_bursts, beside_stronger) if space.counted else (draw_on_graph, retested)


class MultiscaleSearch(Search):
    """Has `refine` draw edges round the promising candidates of every scale, and tests what it draws."""

    def __init__(self, problem: Problem, depths: range, refine: EdgeRefinement, retest: Retest) -> None:
        super().__init__(problem)
        self.candidates, self.refine, self.retest = Candidates(problem, depths), refine, retest

    def maxima(self, draws: Draws, progress: Progress) -> np.ndarray:
        return self.candidates.maxima(draws, progress)

    def observed(self, progress: Progress) -> np.ndarray:
        progress(0)
        return self.candidates.observed()

    def find(self, null: NullDistribution | None, alpha: float, progress: Progress) -> Found:
        if null is None:
            return self._samples()
        regions = Assembly(self.candidates, self.refine, null, alpha).run(progress.part(0, 0.9))
        regions = self.retest(regions, self.candidates, null, alpha, progress.part(0.9, 1))
        labels = labelled([region.locations for region in regions], self.problem.space.size)
        cores = labelled([region.core.locations for region in regions], self.problem.space.size)
        tested = np.reshape([region.core.rewards for region in regions], (-1, *null.median.shape))
        by_scale = null.scores(tested).max(axis=(1, 2))
        return Found(labels, cores, tested, {"scale": self.candidates.scales[by_scale.argmax(axis=1)]})

    def _samples(self) -> Found:
        """The best candidates of a sampling measure, which are not tested."""
        zeros, size = np.zeros_like(self.candidates.observed()), self.problem.space.size
        untested = NullDistribution(zeros, zeros + 1, np.empty(0))
        best = leads(self.candidates, untested, 1, np.ones(size, bool))[:SAMPLES]
        labels, scales = labelled([each.locations for each in best], size), [each.scale for each in best]
        return Found(labels, labels, np.zeros((len(best), *zeros.shape)), {"scale": np.array(scales, int)})
