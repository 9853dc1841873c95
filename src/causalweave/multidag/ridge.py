"""Read one effect's fit as ridge regressions, which have standard errors: for its noise level, and to prune it.

At the minimum, each data set's weights solve (gram + diag(penalty / |g|)) g = cross, however few its rows.
"""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compiled import compiled, kernel
from causalweave.inference.linalg import padded, sweep
from causalweave.multidag.descent import DAMPING, list_in_use, norm
from causalweave.multidag.objective import Objective


class Ridge(NamedTuple):
    causes: Ints  # (m,)
    ridges: Floats  # (m,): 0 for a required edge
    systems: Floats  # (K, m + 1, padded): the inverse of gram + diag(ridges), then a row and a column of -g
    noise_variance: float
    # Times the inverse, the weights' covariance. By generalised cross-validation, which distrusts a saturated fit.
    error_variance: float


@compiled
def ridge_of(objective: Objective, effect: int, weights: Floats) -> Ridge:
    """The regressions on the causes that `weights`, (d, K), uses."""
    gram, cross = objective.gram, objective.cross
    size, sets = weights.shape
    causes, ridges = np.empty(size, np.intp), np.empty(size)
    count = list_in_use(weights, causes)
    systems = np.zeros((sets, count + 1, padded(count + 1)))
    for row in range(count):
        cause = causes[row]
        ridges[row] = objective.penalties[effect, cause] / norm(weights, cause)
        diagonal = ridges[row] + DAMPING * norm(gram[cause], cause)
        for k in range(sets):
            for column in range(count):
                systems[k, row, column] = gram[cause, causes[column], k]
            systems[k, row, row] += diagonal
            systems[k, row, count] = systems[k, count, row] = cross[effect, cause, k]
    squares, freedom = objective.energy[effect], objective.mean_freedom * sets
    for k in range(sets):
        sweep(systems[k], count + 1, range(count))
        for row in range(count + 1):
            for column in range(count + 1):
                systems[k, row, column] = -systems[k, row, column]
        squares -= systems[k, count, count]
        for row in range(count):
            squares -= ridges[row] * systems[k, row, count] ** 2
            freedom -= 1 - ridges[row] * systems[k, row, row]
    squares = max(squares, DAMPING * objective.energy[effect])
    freedom = max(freedom, 1.0)
    noise_variance = squares * objective.mean_freedom / freedom
    return Ridge(causes[:count], ridges[:count], systems, noise_variance, noise_variance * sets / freedom)


@compiled
def link_evidence(ridge: Ridge, row: int) -> float:
    """Twice the log Bayes factor for one cause in all data sets, taking its ridge as a normal prior."""
    if ridge.ridges[row] == 0:
        return np.inf
    evidence = 0.0
    for k in range(len(ridge.systems)):
        evidence += _z_squared(ridge, k, row) + math.log(ridge.ridges[row] * ridge.systems[k, row, row])
    return evidence


@compiled
def pruned(ridge: Ridge, least_evidence: float, least_z_squared: float) -> Floats:
    """(K, m) weights. Drop the weakest link and refit, until all are strong; then likewise in each data set."""
    systems = ridge.systems
    sets, count = len(systems), len(ridge.causes)
    linked, strength = np.ones(count, np.bool_), np.empty(count)
    while True:
        for row in range(count):
            strength[row] = link_evidence(ridge, row) if linked[row] else np.inf
        weakest = _drop_weakest(strength, least_evidence, linked)
        if weakest < 0:
            break
        for k in range(sets):
            sweep(systems[k], count + 1, range(weakest, weakest + 1))
    weights = np.zeros((sets, count))
    for k in range(sets):
        kept = linked.copy()
        while True:
            for row in range(count):
                strength[row] = _z_squared(ridge, k, row) if kept[row] and ridge.ridges[row] > 0 else np.inf
            weakest = _drop_weakest(strength, least_z_squared, kept)
            if weakest < 0:
                break
            sweep(systems[k], count + 1, range(weakest, weakest + 1))
        for row in range(count):
            weights[k, row] = -systems[k, row, count] if kept[row] else 0.0
    return weights


@kernel
def _z_squared(ridge: Ridge, k: int, row: int) -> float:
    return ridge.systems[k, row, len(ridge.causes)] ** 2 / (ridge.systems[k, row, row] * ridge.error_variance)


@kernel
def _drop_weakest(strength: Floats, least: float, kept: Bools) -> int:
    """Unmark and return the weakest row if it is under `least`; otherwise -1."""
    weakest = -1
    for row in range(len(strength)):
        if strength[row] < least:
            weakest, least = row, strength[row]
    if weakest >= 0:
        kept[weakest] = False
    return weakest
