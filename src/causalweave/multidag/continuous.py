"""The authors' continuous form: weights G * T, with one mask T for all data sets, and

    minimise  objective(G * T) + rho |1 - T|^2   subject to   h(T) = trace(exp(T * T)) - d = 0,

by Adam on the augmented Lagrangian. The mask is then rounded to an order, and the weights are solved for it.
"""

import math

import numpy as np
from scipy.linalg import expm

from causalweave.arrays import Floats
from causalweave.inference.chains import Clock
from causalweave.inference.compiled import compiled
from causalweave.multidag.fit import ROUGH, Fit

STAGES = 40  # of the multiplier
RATE, MASK_RATE = 0.03, 0.01
# Per typical loss of one variable: rho, and the first and last weight of h^2 / 2.
RHO, FIRST_STIFFNESS, LAST_STIFFNESS = 0.01, 1e-4, 1e4


def solve(start: Fit, steps: int, rng: np.random.Generator, clock: Clock) -> Fit:
    """The fit for the order that the mask ends in, or `start` if time runs out."""
    mask = _learn_mask(start, steps, rng, clock)
    fit = Fit.required_only(start.objective, _peeled(mask**2))
    fit.solve(ROUGH, clock)
    return start if clock.expired else fit


def _learn_mask(start: Fit, steps: int, rng: np.random.Generator, clock: Clock) -> Floats:
    objective, size = start.objective, len(start.rank)
    typical = max(np.median(start.losses), np.finfo(float).tiny)
    gram, cross = (np.moveaxis(array, -1, 0).copy() / typical for array in (objective.gram, objective.cross))
    free = np.isfinite(objective.penalties)
    penalties = np.where(free, objective.penalties, 0.0) / typical
    movable = free & ~objective.required
    mask = np.where(objective.required, 1.0, movable * rng.uniform(0.9, 1.1, free.shape) / math.sqrt(size))
    weights = np.zeros_like(gram)
    weight_moments, mask_moments = np.zeros((2, weights.size)), np.zeros((2, mask.size))
    multiplier = 0.0
    for step in range(steps):
        if clock.expired:
            break
        stiffness = FIRST_STIFFNESS * (LAST_STIFFNESS / FIRST_STIFFNESS) ** (step / steps)
        cycles, cycles_gradient = acyclicity(mask)
        masked = weights * mask
        gradient = masked @ gram
        gradient -= cross
        mask_gradient = _chain(gradient, weights, mask, penalties, mask * free)
        mask_gradient += 2 * RHO * (mask - 1) + (multiplier + stiffness * cycles) * cycles_gradient
        _adam(weights.ravel(), gradient.ravel(), weight_moments, RATE, step)
        _adam(mask.ravel(), (mask_gradient * movable).ravel(), mask_moments, MASK_RATE, step)
        mask.clip(0, 1, out=mask)
        multiplier += stiffness * cycles * STAGES / steps
    return mask


def acyclicity(mask: Floats) -> tuple[float, Floats]:
    """h(T) and its gradient."""
    walks = expm(mask**2)
    return float(walks.trace() - len(mask)), 2 * mask * walks.T


@compiled
def _chain(gradient: Floats, weights: Floats, mask: Floats, penalties: Floats, reach: Floats) -> Floats:
    """Turn the squares' gradient in G * T into the objective's in G, in place, and return the objective's in T."""
    sets, size, _ = weights.shape
    lengths, mask_gradient = np.zeros((size, size)), np.zeros((size, size))
    for k in range(sets):
        for effect in range(size):
            for cause in range(size):
                lengths[effect, cause] += weights[k, effect, cause] ** 2
    ridges = penalties / np.sqrt(lengths + 1e-12)
    for k in range(sets):
        for effect in range(size):
            for cause in range(size):
                slope = gradient[k, effect, cause] + ridges[effect, cause] * weights[k, effect, cause]
                mask_gradient[effect, cause] += slope * weights[k, effect, cause]
                gradient[k, effect, cause] = slope * reach[effect, cause]
    return mask_gradient


@compiled
def _adam(values: Floats, gradient: Floats, moments: Floats, rate: float, step: int) -> None:
    rate *= math.sqrt(1 - 0.99 ** (step + 1)) / (1 - 0.9 ** (step + 1))
    for index in range(len(values)):
        moments[0, index] += 0.1 * (gradient[index] - moments[0, index])
        moments[1, index] += 0.01 * (gradient[index] ** 2 - moments[1, index])
        values[index] -= rate * moments[0, index] / (math.sqrt(moments[1, index]) + 1e-12)


def _peeled(strength: Floats) -> Floats:
    """Places in an order, found by taking off, again and again, the variable that the rest act on least."""
    incoming = strength.sum(axis=1)
    places = np.empty(len(strength))
    for place in range(len(strength)):
        first = incoming.argmin()
        places[first] = place
        incoming -= strength[:, first]
        incoming[first] = np.inf
    return places
