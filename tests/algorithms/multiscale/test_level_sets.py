import numpy as np
import pytest
from scipy.sparse import csgraph

import regiondisc as rd
from regiondisc.algorithms.multiscale import level_sets
from regiondisc.algorithms.multiscale.level_sets import LEVEL_SETS, WINDOWS
from regiondisc.algorithms.multiscale.stack import Stack
from regiondisc.space.shuffle import Shuffle
from tests.planting import table


class Mean(rd.Measure):
    def tally(self, points):
        return rd.Tally([points["v"].to_numpy()])

    @staticmethod
    def score(sums, params):
        return sums[1] / sums[0]


def grown(seed, depth):
    rng = np.random.default_rng(seed)
    points = table(rng.random((120, 2)), v=rng.normal(0.1, 1, 120))
    problem = rd.Study(points).prepare(rd.Settings(Mean(), beta=1.2)).problem
    stack = Stack.of(problem.space, range(depth, depth + 1))
    trees = level_sets.grow(stack, *stack.pooled(problem.sums), problem.objective, 0, np.array([3.0]))
    return problem, trees


def nodes_by_brute_force(problem, depth):
    """Every connected upper level set, by the cell that completes it, with its reward."""
    cell, links = problem.space.cells(depth), problem.space.level(depth).graph.matrix().toarray()
    count, total = np.bincount(cell), np.bincount(cell, problem.sums[:, 1])
    field = (total + links @ total) / (count + links @ count)
    nodes = {}
    for last in np.flatnonzero(field > 0):
        upper = np.flatnonzero(field >= field[last])
        piece = csgraph.connected_components(links[np.ix_(upper, upper)])[1]
        cells = upper[piece == piece[upper == last]]
        size = count[cells].sum()
        nodes[last] = frozenset(cells), max(0, total[cells].sum() / size) * size**1.2 * (size >= 3)
    return nodes


@pytest.mark.parametrize(("seed", "depth"), [(0, 0), (1, 0), (2, 1), (3, 2)])
def test_nodes_are_the_connected_upper_level_sets(seed, depth):
    problem, trees = grown(seed, depth)
    nodes = nodes_by_brute_force(problem, depth)
    assert set(trees.order) == set(nodes)
    assert trees.rewards[LEVEL_SETS, list(nodes)] == pytest.approx([reward for _, reward in nodes.values()])


@pytest.mark.parametrize(("seed", "cost"), [(0, 0.5), (1, 3.0), (4, 8.0)])
def test_the_choice_is_the_best_set_of_disjoint_nodes(seed, cost):
    problem, trees = grown(seed, 0)
    nodes = dict(nodes_by_brute_force(problem, 0).values())

    def best(among):
        tops = [top for top in among if not any(top < other for other in among)]
        return sum(max(nodes[top] - cost, best([each for each in among if each < top])) for top in tops)

    chosen = level_sets.choose(trees, trees.rewards[LEVEL_SETS] - cost)
    picked = [frozenset(np.flatnonzero(chosen == node)) for node in set(chosen) - {-1}]
    assert sum(nodes[cells] - cost for cells in picked) == pytest.approx(best(list(nodes)))


@pytest.mark.parametrize(("seed", "depth"), [(0, 0), (3, 2)])
def test_a_window_is_a_cell_and_its_neighbours(seed, depth):
    problem, trees = grown(seed, depth)
    cell, links = problem.space.cells(depth), problem.space.level(depth).graph.matrix().toarray()
    windows = (links | np.eye(len(links), dtype=bool))[:, cell]
    count, total = windows.sum(axis=1), windows @ problem.sums[:, 1]
    assert trees.rewards[WINDOWS] == pytest.approx(np.maximum(total / count, 0) * count**1.2 * (count >= 3))


@pytest.mark.parametrize("seed", range(5))
def test_no_cell_or_window_of_a_divided_stack_crosses_a_border(seed):
    space = grown(seed, 0)[0].space
    territory = np.digitize(space.locations.xy[:, 0], [0.2, 0.5, 0.7]) - 1
    stack, owner = Stack.of(space, range(1, 4)).divided(
        np.flatnonzero(territory >= 0), territory[territory >= 0]
    )
    territory = territory[territory >= 0]
    counts = stack.pooled(np.eye(4)[territory + 1])[1]
    assert counts.sum(axis=1) == pytest.approx(stack.window_sizes)
    assert counts[np.arange(len(owner)), owner + 1] == pytest.approx(stack.window_sizes)
    assert counts[:, 0].sum() == 0 and np.mean(stack.base[territory >= 0] >= 0) > 0.8


@pytest.mark.parametrize("seed", range(5))
def test_draws_searched_together_give_the_best_of_each_alone(seed, monkeypatch):
    monkeypatch.setattr("regiondisc.algorithms.multiscale.stack._CACHED", 0)
    monkeypatch.setattr("regiondisc.algorithms.multiscale.stack._FEWEST_CELLS", 7 + 60 * seed)
    problem = grown(seed, 0)[0]
    stack, arguments = Stack.of(problem.space, range(3)), (problem.objective, 0, np.full(3, 3.0))
    draws = Shuffle.of(problem.space, problem.sums, ()).shifts(seed, 7)
    for draw, best in enumerate(level_sets.best(stack, stack.pooled_draws(draws), *arguments[::2])[:, 0]):
        alone = level_sets.grow(stack, *stack.pooled(draws.sums(draw)), *arguments)
        assert (best == np.maximum.reduceat(alone.rewards, stack.firsts[:-1], axis=1)).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_windows_that_touch_some_locations(seed):
    stack = Stack.of(grown(seed, 0)[0].space, range(1, 4))
    marked = np.random.default_rng(seed).random(120) < 0.05
    expected = np.flatnonzero(stack.pooled(marked[:, None] * 1.0)[1])
    assert np.array_equal(np.unique(stack.touching(np.flatnonzero(marked))), expected)
