"""From leads to regions: disjoint, contiguous, and each with a significant core of its own."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...core.objective import POINTS
from ...core.parallel import Progress, at_once
from ...inference.significance import NullDistribution
from ...space.graph import labelled, members
from .candidates import Candidates
from .cores import Core, significant_cores
from .edges.groups import Group, grouped
from .edges.outlines import outline, widened
from .edges.refinement import Drawing, EdgeRefinement
from .leads import Lead, leads

WHOLE = 0.7  # of a group's leads must have all members of its pattern, or they are taken apart
HEMMED_IN = 0.4  # of their border: leads that share more with regions could only give scraps
BACKGROUND = 0.75  # of the points: what covers more is the map's plain background
_DRAWN_AT_ONCE = 4
_SHARED_FROM = 8  # locations that count as one item of work, as a small map's drawings are mostly Python


class Region(NamedTuple):
    """Some locations, and the part of them that was tested."""

    locations: np.ndarray
    core: Core


class Assembly:
    """The regions of one search. `free` marks the locations that the second pass may still use."""

    def __init__(
        self, candidates: Candidates, refine: EdgeRefinement, null: NullDistribution, alpha: float
    ) -> None:
        self.candidates, self.problem, self.refine = candidates, candidates.problem, refine
        self.null, self.alpha = null, alpha
        self.free = np.ones(self.problem.space.size, bool)
        self.held = np.zeros(len(self.free))  # the interestingness of each location's region
        self.points = self.problem.sums[:, POINTS].sum()
        self.regions: list[Region] = []
        self.backgrounds: dict[int, np.ndarray] = {}

    def run(self, progress: Progress) -> list[Region]:
        """Draw the leads' regions, and search what is left once more, against the same chance data."""
        for first, stage in (True, progress.part(0, 0.7)), (False, progress.part(0.7, 1)):
            found = leads(self.candidates, self.null, self.alpha, self.free)
            if not found:
                break
            self.backgrounds = {side: self._background(found, side) for side in {each.side for each in found}}
            groups = grouped(self.problem, found)
            for place, (group, drawing) in enumerate(self._drawn(groups)):
                stage(place / len(groups))
                self._add_group(group, drawing, first)
        return self.regions

    def _background(self, found: list[Lead], side: int) -> np.ndarray:
        """The locations in no lead and no core of this side."""
        known: list[Lead | Core] = [*found, *(region.core for region in self.regions)]
        own = [each.locations for each in known if each.side == side]
        return np.flatnonzero(labelled(own, len(self.free)) < 0)

    def _drawn(self, groups: list[Group]) -> Iterator[tuple[Group, Drawing | None]]:
        """Each group that is not hemmed in by then, with its drawing. A few are made at a time."""
        waiting = (group for group in groups if not self._is_hemmed_in(group))
        while some := list(islice(waiting, _DRAWN_AT_ONCE)):
            jobs = [partial(self.refine, group, self.backgrounds[group.side]) for group in some]
            yield from zip(some, at_once(jobs, len(self.free) // _SHARED_FROM), strict=True)

    def _stronger(self, group: Group) -> np.ndarray:
        """A mask of the regions so far, but for those under half as interesting as the group's leads."""
        return self.held > self.problem.interestingness(group.locations, group.side) / 2

    def _is_hemmed_in(self, group: Group) -> bool:
        beside = self.problem.space.graph.beside(group.locations)
        return bool(self._stronger(group)[beside].sum() > HEMMED_IN * len(beside))

    def _add_group(self, group: Group, drawing: Drawing | None, first: bool) -> None:
        """Add a group's regions. Its leads are then `spent`, except where a member of the pattern lacks."""
        spent = np.zeros(len(self.free), bool)
        spent[group.locations] = True
        covered = group.locations if drawing is None else drawing.locations[drawing.heights > 0]
        if self.problem.total(covered)[POINTS] > BACKGROUND * self.points:
            self.free[covered] = self.free[spent] = False
            return
        if drawing is not None:
            spent[drawing.locations[drawing.lacking >= 0]] = False
            if spent[group.locations].mean() < WHOLE:
                self._add_parts(group, drawing)
                return
            self._add_places(group, drawing)
        if first:
            unused = [each.locations for each in group.leads if not self.held[each.locations].any()]
            unused = [each for each in unused if spent[each].mean() > 0.5]
            for region in self._tested(unused, group.side, drawing):
                self._add_narrowest(region, drawing, self._stronger(group))
        # With several members, what is left of a lead may hold another pattern.
        if len(self.problem.objective.members) < 2:
            self.free[spent] = False

    def _add_parts(self, group: Group, drawing: Drawing) -> None:
        """The members of the group's pattern lie in different parts of it. Each part is a lead of its own."""
        in_lead = np.isin(drawing.locations, group.locations, kind="table") & self.free[drawing.locations]
        piece = drawing.graph.pieces(np.where(in_lead, drawing.lacking + 1, -1))
        parts = [drawing.locations[nodes] for nodes in members(piece, piece.max() + 1)]
        rewarded = [(self.problem.reward(part, group.side), part) for part in parts]
        rewarded.sort(key=lambda each: -each[0])
        found = [group.leads[0]._replace(locations=part) for reward, part in rewarded if reward > 0]
        for part, own in self._drawn(grouped(self.problem, found)):
            if own is not None:
                self._add_places(part, own)

    def _add_places(self, group: Group, drawing: Drawing) -> None:
        """Make a region of each place that touches the group's leads and has a significant core."""
        place = np.where(self.free[drawing.locations], drawing.places, -1)
        inside = drawing.heights > 0
        touching = place[inside & np.isin(drawing.locations, group.locations, kind="table")]
        nodes_of = members(np.where(np.isin(place, touching), place, -1), place.max() + 1)
        stronger = self._stronger(group)
        outlines = [outline(self.problem, drawing, nodes, stronger) for nodes in nodes_of if len(nodes)]
        for region in self._tested(outlines, group.side, drawing):
            self._add(region)

    def _add_narrowest(self, lead: Region, drawing: Drawing | None, stronger: np.ndarray) -> None:
        """A significant lead with no significant place: its places are widened until they pass together."""
        wider = widened(self.problem, drawing, lead.locations, self.free, stronger) if drawing else ()
        for each in wider:
            if passed := self._tested([each], lead.core.side, drawing):
                self._add(passed[0])
                return
        if self.free[lead.locations].all():
            self._add(lead)

    def _tested(self, outlines: list[np.ndarray], side: int, drawing: Drawing | None) -> list[Region]:
        """The regions of those of some disjoint outlines that have significant cores."""
        problem = self.problem
        pieces = [problem.space.graph.largest_piece(each[self.free[each]]) for each in outlines if len(each)]
        kept = [each for each in pieces if len(each) >= problem.min_points and problem.reward(each, side) > 0]
        if not kept:
            return []
        nearby = np.arange(len(self.free)) if drawing is None else drawing.locations
        nearby = nearby[self.free[nearby]]
        labels = labelled(kept, len(self.free))[nearby]
        cores = significant_cores(self.candidates, labels, nearby, side, self.null, self.alpha)
        return [Region(kept[number], core) for number, core in cores.items()]

    def _add(self, region: Region) -> None:
        self.regions.append(region)
        self.free[region.locations] = False
        self.held[region.locations] = self.problem.interestingness(region.locations, region.core.side)
