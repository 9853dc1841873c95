"""The authors' continuous form: weights G * T, with one mask T for all data sets, and

    minimise  objective(G * T) + rho |1 - T|^2   subject to   h(T) = trace(exp(T * T)) - d = 0,

by Adam on the augmented Lagrangian. The mask is then rounded to an order, and the weights are solved for it.
A mask commits to its order within a few hundred steps, so the steps are spent on rounds that each grow a new one.
"""

import math

import numpy as np
from scipy.linalg import expm

from causalweave.arrays import Floats
from causalweave.inference.chains import Clock
from causalweave.inference.compiled import compiled
from causalweave.multidag.fit import ROUGH, Fit

ROUND_STEPS = 500
# The mask feels the data only while the weights lag behind it, so they move much more slowly.
WEIGHT_RATE, MASK_RATE = 0.001, 0.11
MULTIPLIER_RATE = 0.02
# In typical losses of one variable: rho, and a round's first and last weight of h^2 / 2.
RHO, FIRST_STIFFNESS, LAST_STIFFNESS = 0.01, 3e-4, 0.1


def solve(start: Fit, steps: int, rng: np.random.Generator, clock: Clock) -> Fit:
    """The best of the rounds' fits, or `start` if time runs out in the first."""
    start.solve(ROUGH, clock)
    if clock.expired:
        return start
    relaxation = Relaxation(start)
    best, lowest, last = start, np.inf, np.inf
    for done in range(0, steps, ROUND_STEPS):
        mask = relaxation.grow_mask(min(ROUND_STEPS, steps - done), rng, clock)
        fit = Fit.required_only(start.objective, _peeled(mask**2))
        fit.solve(ROUGH, clock)
        if clock.expired:
            break
        value = fit.losses.sum()
        if value < lowest:
            best, lowest = fit, value
        if value < last:
            last = value
        else:  # these weights lead nowhere better
            relaxation.weights[:], last = 0.0, np.inf
    return best


class Relaxation:
    """The objective in typical losses of one variable, and the weights so far. Arrays have the data sets first."""

    def __init__(self, start: Fit) -> None:
        objective = start.objective
        typical = np.median(start.losses)
        self.gram = np.moveaxis(objective.gram, -1, 0).copy() / typical
        self.cross = np.moveaxis(objective.cross, -1, 0).copy() / typical
        self.free, self.required = np.isfinite(objective.penalties), objective.required
        self.penalties = np.where(self.free, objective.penalties, 0.0) / typical
        self.weights = np.zeros_like(self.gram)

    def grow_mask(self, steps: int, rng: np.random.Generator, clock: Clock) -> Floats:
        """Descend from a mask that favours no order. The weights end as G * T, for the next round to start from."""
        weights, movable = self.weights, self.free & ~self.required
        level = 1 / math.sqrt(len(movable))  # at which h is near 1 for any number of variables
        mask = np.where(self.required, 1.0, movable * level * rng.uniform(0.9, 1.1, movable.shape))
        weight_moments, mask_moments = np.zeros((2, weights.size)), np.zeros((2, mask.size))
        multiplier = 0.0
        for step, stiffness in enumerate(np.geomspace(FIRST_STIFFNESS, LAST_STIFFNESS, steps)):
            if clock.expired:
                break
            gradient, mask_gradient = self.gradients(mask)
            cycles, cycles_gradient = acyclicity(mask)
            mask_gradient += 2 * RHO * (mask - 1) + (multiplier + stiffness * cycles) * cycles_gradient
            _adam(weights.ravel(), gradient.ravel(), weight_moments, WEIGHT_RATE, step)
            _adam(mask.ravel(), (mask_gradient * movable).ravel(), mask_moments, MASK_RATE * level, step)
            mask.clip(0, 1, out=mask)
            multiplier += MULTIPLIER_RATE * stiffness * cycles
        weights *= mask
        return mask

    def gradients(self, mask: Floats) -> tuple[Floats, Floats]:
        """Of objective(G * T), in G and in T."""
        gradient = (self.weights * mask) @ self.gram
        gradient -= self.cross
        return gradient, _chain(gradient, self.weights, self.penalties, mask * self.free)


def acyclicity(mask: Floats) -> tuple[float, Floats]:
    """h(T) and its gradient."""
    walks = expm(mask**2)
    return float(walks.trace() - len(mask)), 2 * mask * walks.T


@compiled
def _chain(gradient: Floats, weights: Floats, penalties: Floats, mask: Floats) -> Floats:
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
                gradient[k, effect, cause] = slope * mask[effect, cause]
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
