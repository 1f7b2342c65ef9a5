"""What new samples in a region would show, as resampled sums from which any figure gets an interval.

A search puts a region's edge where its own points look best, so they overstate it. Here each location counts
by how many of the locations *around* it lie in the region, and so has no say in whether it is counted. This
is a leave-one-out estimate that needs no further search.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..core.objective import summed
from ..space.graph import Graph

_RESAMPLES = 400
_GROUPS = 100  # a region's locations are resampled in at most so many random groups
_STEPS = 2  # how far "around" reaches in the graph
_OUTSIDERS = 2  # locations from anywhere in each resample, without which 0 of 20 would give 0 to 0


def resampled_sums(graph: Graph, sums: np.ndarray, labels: np.ndarray, count: int) -> Iterator[np.ndarray]:
    """For each region among the locations' `labels`, a `Region`'s ``resampled``.

    The resamples are a Bayesian bootstrap with twice the usual variance: once for the error of the estimate,
    and once for that of as many new samples.
    """
    inside = np.flatnonzero(labels >= 0)
    around = sparse.csr_array((np.ones(len(inside)), (inside, labels[inside])), shape=(len(labels), count))
    links, degrees = graph.matrix(), np.maximum(np.diff(graph.starts), 1)
    own = around.tocsc()
    for _ in range(_STEPS):
        around = sparse.diags_array(1 / degrees) @ (links @ around)
    rng, around = np.random.default_rng(0), around.tocsc()
    weights = 2 * rng.gamma(0.5, size=(_GROUPS + _OUTSIDERS, _RESAMPLES))
    outsiders = sums[rng.integers(len(sums), size=(_OUTSIDERS, _RESAMPLES))]
    anywhere = np.einsum("or,ors->sr", weights[_GROUPS:], outsiders)
    for region in range(count):
        chosen = around if around.indptr[region + 1] > around.indptr[region] else own
        span = slice(*chosen.indptr[region : region + 2])
        shares = chosen.data[span]
        weighted = sums[chosen.indices[span]] * shares[:, None]
        groups = summed(weighted, rng.permutation(len(weighted)) % _GROUPS, _GROUPS)
        yield np.column_stack([groups.sum(axis=0), groups.T @ weights[:_GROUPS] + anywhere])
