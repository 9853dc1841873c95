"""The effect of one variable on another in each of many weighted graphs, as arrays (draws, data sets)."""

import numpy as np
from scipy.sparse import csc_array, csr_array, eye_array
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import splu

from causalweave.arrays import Bools, Floats, Ints
from causalweave.estimate import Draws

CELLS_AT_ONCE = 200_000


def direct_effects(graphs: Draws, source: int, target: int) -> Floats:
    return graphs.weights[..., (graphs.causes == source) & (graphs.effects == target)].sum(axis=2)


def total_effects(graphs: Draws, source: int, target: int) -> Floats:
    """x[target] where x = x W + e[source], with the edges into the source cut. Quickest if causes come first."""
    draws, sets, _ = graphs.weights.shape
    edges = np.flatnonzero(graphs.effects != source)
    edges = edges[_on_a_path(graphs.causes[edges], graphs.effects[edges], source, target)]
    if not len(edges):
        return np.zeros((draws, sets))
    variables, ends = np.unique([graphs.causes[edges], graphs.effects[edges]], return_inverse=True)
    source, target = np.searchsorted(variables, [source, target]).tolist()
    step = max(CELLS_AT_ONCE // (sets * len(edges)), 1)
    blocks = (graphs.weights[first : first + step, :, edges] for first in range(0, draws, step))
    responses = [_responses(block.reshape(-1, len(edges)), ends.reshape(2, -1), source) for block in blocks]
    return np.concatenate([response[:, target] for response in responses]).reshape(draws, sets)


def _on_a_path(causes: Ints, effects: Ints, source: int, target: int) -> Bools:
    size = max(causes.max(initial=source), effects.max(initial=target)) + 1
    union = csr_array((np.ones(len(causes)), (causes, effects)), shape=(size, size))
    below = breadth_first_order(union, source, return_predecessors=False)
    above = breadth_first_order(union.T, target, return_predecessors=False)
    return np.isin(causes, below) & np.isin(effects, above)


def _responses(weights: Floats, ends: Ints, source: int) -> Floats:
    """Every variable's response in every graph, from one block-diagonal system."""
    size = ends.max() + 1
    graph, edge = np.nonzero(weights)
    causes, effects = ends[:, edge] + graph * size
    total = len(weights) * size
    system = eye_array(total, format="csc") - csc_array((weights[graph, edge], (effects, causes)), (total, total))
    push = np.zeros((len(weights), size))
    push[:, source] = 1
    # Without pivoting, units do not matter, and a variable that no path reaches stays exactly 0.
    return splu(system, permc_spec="NATURAL", diag_pivot_thresh=0).solve(push.ravel()).reshape(push.shape)
