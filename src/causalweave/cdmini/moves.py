"""Small changes to a graph. Each keeps what it can of the weights, so that refitting is quick."""

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.cdmini.model import Fit, Model
from causalweave.inference.compiled import compiled, kernel

# On any pair a, b. CONFOUND makes c a hidden cause of both, in place of any edge from a to b.
ADD, CONFOUND = 0, 1
# On an edge from a to b. The last two move one of its ends to c.
DELETE, REVERSE, REVERSE_SHARING_PARENTS, SWAP_ROLES, MOVE_CAUSE, MOVE_EFFECT = 2, 3, 4, 5, 6, 7
SEED_WEIGHT = 0.02  # at exactly zero, an edge can have no slope
HIDDEN_WEIGHT = 0.4


@compiled
def moved(model: Model, fit: Fit, kind: int, a: int, b: int, c: int) -> tuple[Fit, bool]:
    """The changed graph, and whether the model allows it."""
    weights, log_variances = fit.weights.copy(), fit.log_variances.copy()
    weight, span = weights[a, b], len(weights)
    weights[a, b] = SEED_WEIGHT if kind == ADD else 0.0
    if kind == CONFOUND:
        weights[c, a], weights[c, b] = HIDDEN_WEIGHT, HIDDEN_WEIGHT if weight >= 0 else -HIDDEN_WEIGHT
    elif kind == MOVE_CAUSE and weights[c, b] == 0:
        weights[c, b] = weight * _link(weights, a, c)
    elif kind == MOVE_EFFECT and weights[a, c] == 0:
        weights[a, c] = weight * _link(weights, b, c)
    elif kind in (REVERSE, REVERSE_SHARING_PARENTS, SWAP_ROLES):
        sign = 1.0 if weight > 0 else -1.0
        for other in range(span):
            into_a, into_b = weights[other, a], weights[other, b]
            if kind == REVERSE_SHARING_PARENTS:
                weights[other, a] = into_a * 0.7 - into_b * weight * 0.7
                weights[other, b] = into_b + into_a * weight
            elif kind == SWAP_ROLES:
                weights[other, a], weights[other, b] = sign * into_b, sign * into_a
                weights[a, other], weights[b, other] = sign * weights[b, other], sign * weights[a, other]
        weights[b, a] = weight
        if kind != REVERSE:
            for m in range(len(log_variances)):
                log_variances[m, a], log_variances[m, b] = log_variances[m, b], log_variances[m, a]

    drop_lone_children(weights, model.size)
    edges, valid = np.zeros((span, span), np.bool_), True
    for cause in range(span):
        for effect in range(span):
            edge = edges[cause, effect] = weights[cause, effect] != 0
            valid &= model.allowed[cause, effect] if edge else not model.required[cause, effect]
            if model.known[cause, effect]:
                weights[cause, effect] = fit.weights[cause, effect]
    return Fit(edges, weights, log_variances, -np.inf), valid and (model.cycles or _is_acyclic(edges))


@compiled
def drop_lone_children(weights: Floats, size: int) -> None:
    """A hidden cause of one variable is only part of that variable's noise."""
    for cause in range(size, len(weights)):
        children = 0
        for effect in range(size):
            children += weights[cause, effect] != 0
        if children == 1:
            for effect in range(size):
                weights[cause, effect] = 0.0


@kernel
def _link(weights: Floats, a: int, b: int) -> float:
    return weights[a, b] + weights[b, a] + SEED_WEIGHT


@compiled
def _is_acyclic(edges: Bools) -> bool:
    """Whether taking away variables without causes, again and again, leaves none."""
    span = len(edges)
    causes = np.zeros(span, np.int64)
    for cause in range(span):
        for effect in range(span):
            causes[effect] += edges[cause, effect]
    for _ in range(span):
        root = 0
        while root < span and causes[root] != 0:
            root += 1
        if root == span:
            return False
        causes[root] = -1
        for effect in range(span):
            causes[effect] -= edges[root, effect]
    return True
