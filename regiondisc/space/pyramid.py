"""Ever coarser cells: each level pairs up neighbouring cells of the one below."""

from typing import NamedTuple

import numpy as np

from ..core.compiled import jit
from .graph import Graph


class Level(NamedTuple):
    """Compact, contiguous cells. `parent` gives the cell here of each cell one level down."""

    parent: np.ndarray
    sizes: np.ndarray
    centres: np.ndarray
    graph: Graph


def coarser(level: Level) -> Level:
    """Half as many cells. The pairs that add least to the scatter within cells (Ward's cost) go first."""
    first, second = level.graph.edges()
    order = np.argsort(_ranking(first, second, level.sizes, level.centres))
    parent = _pair_up(first[order], second[order], np.empty(level.graph.nodes, np.int32))
    sizes = np.bincount(parent, level.sizes)
    centres = np.column_stack([np.bincount(parent, axis * level.sizes) / sizes for axis in level.centres.T])
    return Level(parent, sizes, centres, level.graph.contracted(parent))


def _ranking(first: np.ndarray, second: np.ndarray, sizes: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Keys in order of cost. Near-ties go by position, so that rounding cannot reorder a grid."""
    cost = sum((axis[first] - axis[second]) ** 2 for axis in centres.T) / (
        1 / sizes[first] + 1 / sizes[second]
    )
    leading_bits = (cost * 1.003).astype(np.float32).view(np.int32) >> 17
    return leading_bits.astype(np.int64) << 32 | np.arange(len(first))


@jit
def _pair_up(first: np.ndarray, second: np.ndarray, leader: np.ndarray) -> np.ndarray:
    nodes = len(leader)
    members = np.empty(nodes, np.int32)
    for node in range(nodes):
        leader[node], members[node] = node, 1
    cells = nodes
    for most in (2, 3):  # those left without a partner then join a pair
        for edge in range(len(first)):
            one, other = leader[first[edge]], leader[second[edge]]
            if one != other and members[one] + members[other] <= most and 2 * cells > nodes:
                if members[one] < members[other]:
                    one, other = other, one
                leader[other] = one
                members[one] += 1
                cells -= 1
    cells = 0
    for node in range(nodes):
        members[node] = cells
        cells += leader[node] == node
    for node in range(nodes):
        leader[node] = members[leader[node]]
    return leader
