"""The other models that fit as well: those with the same mixing matrix, up to the order of its noise terms.

A model is a tableau with one column an equation, `x (I - weights) - z hidden = e`. Exchanging a hidden cause with
an equation's own noise is a pivot. Giving the equations to other variables turns cycles round.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from causalweave.arrays import Floats
from causalweave.structure import is_acyclic, is_stable

MOST_LISTED = 100
MOST_TRIED = 2000
CANCELLED = 1e-9


def equivalent_models(weights: Floats, cycles: bool) -> list[Floats]:
    """Other valid weights, fewest edges first. All are (variables + hidden causes, variables)."""
    size = weights.shape[1]
    if len(weights) == size and is_acyclic(weights):
        return []
    tableaus = _exchanges(np.eye(*weights.shape) - weights)
    models = islice((model for tableau in tableaus for model in _assignments(tableau, cycles)), 1, MOST_TRIED)
    valid = (model for model in models if is_acyclic(model[:size]) or (cycles and is_stable(model[:size])))
    return sorted(islice(valid, MOST_LISTED), key=np.count_nonzero)


def _exchanges(start: Floats) -> Iterator[Floats]:
    """A tableau for every choice of the noise terms that are hidden causes, beginning with this one."""
    terms, size = start.shape
    queue = deque([(start, list(range(terms)))])  # with each equation's noise term, and then the hidden ones
    seen = {frozenset(range(size, terms))}
    while queue:
        tableau, roles = queue.popleft()
        yield tableau
        for hidden, equation in (np.argwhere(tableau[size:]) + np.array([size, 0])).tolist():
            swapped = roles.copy()
            swapped[hidden], swapped[equation] = roles[equation], roles[hidden]
            if len(seen) < MOST_TRIED and frozenset(swapped[size:]) not in seen:
                seen.add(frozenset(swapped[size:]))
                queue.append((_pivot(tableau, hidden, equation), swapped))


def _pivot(tableau: Floats, hidden: int, equation: int) -> Floats:
    shares = tableau[hidden] / tableau[hidden, equation]
    pivoted = tableau - np.outer(tableau[:, equation], shares)
    pivoted[np.abs(pivoted) < CANCELLED * np.abs(tableau)] = 0
    pivoted[:, equation] = tableau[:, equation]
    pivoted[hidden] = shares
    pivoted[hidden, equation] = -1
    return pivoted


def _assignments(tableau: Floats, cycles: bool) -> Iterator[Floats]:
    """The weights for each way to give every equation to one of its variables. An acyclic model has only one."""
    size = tableau.shape[1]
    if not np.diag(tableau).all():
        tableau = tableau[:, maximum_bipartite_matching(csr_array(tableau[:size] != 0), "column")]
    weights = _weights(tableau)
    yield weights
    if cycles:
        for loops in _disjoint_cycles(weights[:size]):
            equations = np.arange(size)
            for loop in loops:
                equations[loop] = np.roll(loop, -1)
            yield _weights(tableau[:, equations])


def _disjoint_cycles(weights: Floats) -> Iterator[list[list[int]]]:
    """Every set of cycles that share no variable, smallest sets first."""
    import networkx as nx

    loops = list(islice(nx.simple_cycles(nx.DiGraph(np.argwhere(weights).tolist())), MOST_TRIED))
    queue: deque[tuple[list[list[int]], int]] = deque([([], 0)])
    while queue:
        chosen, first = queue.popleft()
        used = set().union(*chosen)
        for place in range(first, len(loops)):
            if used.isdisjoint(loops[place]):
                queue.append(([*chosen, loops[place]], place + 1))
                yield queue[-1][0]


def _weights(tableau: Floats) -> Floats:
    return np.eye(*tableau.shape) - tableau / np.diag(tableau)
