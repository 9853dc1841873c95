"""Facts about one directed graph, given as a matrix with causes in rows."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from causalweave.arrays import Bools, Floats, Ints


def sparse(rows: Ints, columns: Ints, values: Floats, size: int) -> csr_array:
    """A square matrix from entries that are sorted by row, which spares SciPy most of its work."""
    starts = np.searchsorted(rows, np.arange(size + 1))
    return csr_array((values, columns.astype(np.int32), starts.astype(np.int32)), (size, size))


def components(graph: Bools) -> Ints:
    """A label for each variable, which it shares with those that it both causes and is caused by."""
    size = len(graph)
    causes, effects = np.divmod(np.flatnonzero(graph), size)
    return connected_components(sparse(causes, effects, np.ones(len(causes)), size), connection="strong")[1]


def in_loops(graph: Bools) -> Bools:
    """The variables that lie on a cycle."""
    group = components(graph)
    return np.bincount(group)[group] > 1


def is_acyclic(weights: Floats) -> bool:
    return not in_loops(weights != 0).any()


def causal_order(graph: Bools) -> Ints:
    """The variables, causes first; those of one loop stand together."""
    group = components(graph)
    above, below = (group[end] for end in np.nonzero(graph & (group[:, None] != group)))
    depth = np.zeros(len(graph), int)
    while (late := depth[below] <= depth[above]).any():
        np.maximum.at(depth, below[late], depth[above[late]] + 1)
    first_member = np.unique(group, return_index=True)[1]
    return np.lexsort((first_member[group], depth[group]))


def cycles_are_disjoint(graph: Bools) -> bool:
    """Whether no variable lies on two cycles, which holds if it has none."""
    group = components(graph)
    return bool(((graph & (group[:, None] == group)).sum(axis=1) <= 1).all())


def extend_reach(reaches: Bools, cause: int, effect: int) -> None:
    """Update, in place, which variables reach which (each reaches itself) for one more edge."""
    reaches[reaches[:, cause] & ~reaches[:, effect]] |= reaches[effect]


def is_stable(weights: Floats) -> bool:
    """Whether a disturbance dies down as it goes round the loops."""
    return bool(np.abs(np.linalg.eigvals(weights)).max() < 1)


def mixing(weights: Floats) -> Floats:
    """The total effect of each noise term (rows) on each variable. Rows beyond the square are hidden causes."""
    size = weights.shape[1]
    return np.vstack([np.eye(size), weights[size:]]) @ np.linalg.inv(np.eye(size) - weights[:size])
