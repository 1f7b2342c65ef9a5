"""The algorithms as their definitions read, with no regard for speed. A cluster is a list of locations."""

import itertools

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist


class Naive:
    def __init__(self, problem):
        self.problem, self.xyz = problem, problem.space.locations.xyz
        self.linked = problem.space.graph.matrix().toarray()
        self.points = problem.sums[:, 0]

    def reward(self, cluster):
        return self.problem.objective.rewards(self.problem.sums[cluster].sum(axis=0, keepdims=True))[0]

    def gain(self, one, other):
        before = self.reward(one) + self.reward(other)
        gain = self.reward(one + other) - before
        return 0.0 if abs(gain) <= 1e-11 * before else gain

    def touch(self, one, other):
        return self.linked[np.ix_(one, other)].any()

    def between_centroids(self, one, other):
        first, second = (np.average(self.xyz[each], 0, self.points[each]) for each in (one, other))
        return np.linalg.norm(first - second)

    def average_distance(self, one, other):
        weights = np.outer(self.points[one], self.points[other])
        return np.average(cdist(self.xyz[one], self.xyz[other]), weights=weights)

    def merges(self, clusters, candidates, distance):
        """Each greedy merge's gain and the clusters after it. Of equal gains, the nearer pair goes first."""
        while pairs := candidates(clusters):
            one, other = max(pairs, key=lambda pair: (self.gain(*pair), -distance(*pair)))
            clusters = [each for each in clusters if each not in (one, other)] + [one + other]
            yield self.gain(one, other), clusters

    def while_rising(self, clusters, candidates, distance):
        for gain, merged in self.merges(clusters, candidates, distance):
            if gain <= 0:
                break
            clusters = merged
        return clusters

    def regions(self, clusters):
        """The contiguous pieces of the rewarded clusters that are rewarded and large enough themselves."""
        pieces = []
        for cluster in filter(self.reward, clusters):
            count, piece = connected_components(self.linked[np.ix_(cluster, cluster)])
            pieces += [np.array(cluster)[piece == each].tolist() for each in range(count)]
        return {frozenset(p) for p in pieces if self.reward(p) > 0 and len(p) >= self.problem.min_points}

    def scah(self):
        def candidates(clusters):
            pairs = [
                (one, min(others, key=lambda other: self.average_distance(one, other)))
                for one in clusters
                if (others := [each for each in clusters if each is not one])
            ]
            return [pair for pair in pairs if self.touch(*pair)]

        singles = [[each] for each in range(len(self.xyz))]
        return self.regions(self.while_rising(singles, candidates, self.average_distance))

    def schg(self, size):
        places = self._places(size)
        return self._merged_squares([(x, y, 1) for x, y in np.unique(places, axis=0)], places)

    def scmrg(self, level, size):
        """The regions, and the kept cells as (column, row, width)."""
        places = self._places(size)
        side = 1
        while side <= places.max():
            side *= 2
        width, kept = max(1, side >> level), []
        queue = [(x, y, width) for x in range(0, side, width) for y in range(0, side, width)]
        while queue:
            cell = queue.pop()
            children = _quarters([cell])
            own, of_children, of_grandchildren = (
                sum(self.reward(_inside(each, places)) for each in cells)
                for cells in ([cell], children, _quarters(children))
            )
            if own > 0 and own > max(of_children, of_grandchildren) * (1 + 1e-11):
                kept.append(cell)
            elif own or of_children or of_grandchildren:
                queue += children
        return self._merged_squares(kept, places), set(kept)

    def mosaic(self, tile):
        """`tile` is each location's starting cluster."""
        tiles = [np.flatnonzero(tile == each).tolist() for each in range(tile.max() + 1)]
        centres = [self.xyz[each].mean(axis=0) for each in tiles]
        squared = cdist(centres, centres) ** 2
        gabriel = np.zeros_like(squared, bool)
        for one, other in itertools.permutations(range(len(tiles)), 2):
            clear = (squared[one] + squared[other] >= squared[one, other]).all()
            gabriel[one, other] = clear and self.touch(tiles[one], tiles[other])
        history = list(self.merges(tiles, _neighbours(gabriel, tile), self.between_centroids))
        fitness = np.cumsum([0] + [gain for gain, _ in history])
        results = [tiles] + [clusters for _, clusters in history]
        return self.regions(results[np.flatnonzero(fitness == fitness.max())[-1]])

    def _places(self, size):
        plane = self.problem.space.locations.equal_area
        return np.floor((plane - plane.min(axis=0)) / size).astype(int)

    def _merged_squares(self, squares, places):
        clusters = [_inside(each, places) for each in squares]
        square, adjacent = np.zeros(len(places), int), np.zeros((len(squares),) * 2, bool)
        for one, other in itertools.product(range(len(squares)), repeat=2):
            square[clusters[one]] = one
            adjacent[one, other] = _common_edge(squares[one], squares[other]) and self.touch(
                clusters[one], clusters[other]
            )
        return self.regions(
            self.while_rising(clusters, _neighbours(adjacent, square), self.between_centroids)
        )


def _neighbours(adjacent, part):
    def candidates(clusters):
        pairs = itertools.combinations(clusters, 2)
        return [(one, other) for one, other in pairs if adjacent[part[one]][:, part[other]].any()]

    return candidates


def _inside(square, places):
    corner, width = np.array(square[:2]), square[2]
    return np.flatnonzero(((places >= corner) & (places < corner + width)).all(axis=1)).tolist()


def _quarters(squares):
    return [
        (x + across, y + up, width // 2)
        for x, y, width in squares
        if width > 1
        for across, up in itertools.product((0, width // 2), repeat=2)
    ]


def _common_edge(one, other):
    (x, y, width), (other_x, other_y, other_width) = one, other
    side_by_side = x + width == other_x or other_x + other_width == x
    stacked = y + width == other_y or other_y + other_width == y
    return (side_by_side and y < other_y + other_width and other_y < y + width) or (
        stacked and x < other_x + other_width and other_x < x + width
    )
