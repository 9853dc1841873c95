"""The evidence for a graph from covariances and noise shifts: Fisher scoring, then Laplace's approximation."""

import math

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.compact import entry, kernel
from causalweave.inference.pooling import deviation_steps, pool
from causalweave.inference.vectors import LANES, lanes
from causalweave.marginal.equations import fill_slots
from causalweave.marginal.fit import PULLS, STEPS, TIES, Fit
from causalweave.marginal.likelihood import fill_expected, fill_information, log_likelihood
from causalweave.marginal.priors import PINNED
from causalweave.marginal.strength import peak_factor
from causalweave.marginal.window import Window

# Priors are Student's t, so that one large weight or shift costs little and does not loosen the others.
TAILS = 10
TOLERANCE = 0.2
MAX_STEPS = 30
MAX_STEP_LENGTH = 1.0


@entry
def fit_graph(window: Window, fit: Fit, needed: float) -> float:
    """Move `fit` to the most probable parameters of its graph, and return the evidence.

    If that cannot reach `needed`, give up and return an optimistic guess that is still too low.
    """
    size = fill_slots(fit.graph, fit.slots)
    slots, parameters, blocks, pooled = fit.slots[:size], fit.parameters, lanes(fit.blocks), fit.pooled
    ties, pulls, steps = fit.deviations[TIES], fit.deviations[PULLS], fit.deviations[STEPS]
    for m in range(len(parameters)):
        for a in range(size):
            if window.variance[m, slots[a, 0], slots[a, 1]] <= PINNED:
                parameters[m, slots[a, 0], slots[a, 1]] = window.centre[m, slots[a, 0], slots[a, 1]]
    best, evidence, length = -np.inf, -np.inf, 0.0
    for left in range(MAX_STEPS, -1, -1):
        value = _log_prior(window, slots, parameters, ties, pulls, pooled)
        for g in range(len(blocks)):
            value += log_likelihood(window, g, slots, fit)
        if left and not value > best - TOLERANCE:
            length /= 2
            _step(parameters, slots, fit.shared_steps, steps, -length)
            continue
        for g in range(len(blocks)):
            fill_information(window, g, slots, np.intp(0), fit, blocks[g])  # a literal would compile a copy
        gain, log_determinant = pool(size, blocks, lanes(ties), lanes(pulls), pooled, lanes(fit.lines))
        evidence = value + gain - log_determinant / 2
        if not evidence > -np.inf:
            return -np.inf
        evidence += _log_peak_factor(window, slots, parameters, pooled)
        if not left:
            evidence -= gain
        if gain < TOLERANCE or not left:
            break
        if evidence + gain + 1.0 < needed:
            return evidence + gain + 1.0
        deviation_steps(size, blocks, lanes(ties), pooled, lanes(steps))
        longest = MAX_STEP_LENGTH
        for a in range(size):
            fit.shared_steps[a] = pooled[size, a]
            longest = max(longest, abs(pooled[size, a]))
        for m in range(len(parameters) - 1):
            for a in range(min(steps.shape[1], size)):
                longest = max(longest, abs(steps[m // LANES, a, m % LANES]))
        best, length = value, MAX_STEP_LENGTH / longest
        _step(parameters, slots, fit.shared_steps, steps, length)
    if evidence >= needed:
        fill_expected(window, fit)
    return evidence


@kernel
def _log_prior(
    window: Window, slots: Ints, parameters: Floats, ties: Floats, pulls: Floats, pooled: Floats
) -> float:
    """The log prior, scaled so that a parameter of which the data say nothing leaves the evidence alone."""
    count, varying, size = len(parameters) - 1, min(ties.shape[1], len(slots)), len(slots)
    for a in range(size + 1):
        for b in range(a + 1):
            pooled[a, b] = 0.0
    for m in range(count, len(ties) * LANES):
        for a in range(varying):
            ties[m // LANES, a, m % LANES] = 1.0
    logarithm, product = 0.0, 1.0
    for m in range(count + 1):
        for a in range(size if m == count else varying):
            cause, effect = slots[a, 0], slots[a, 1]
            offset = parameters[m, cause, effect] - window.centre[m, cause, effect]
            width = TAILS * window.variance[m, cause, effect]
            curvature = (TAILS + 1) / (width + offset * offset)
            product *= curvature * (curvature * width / (TAILS + 1)) ** TAILS
            if not 1e-50 < product < 1e50:
                logarithm, product = logarithm + math.log(product), 1.0
            if m == count:
                pooled[a, a], pooled[size, a] = curvature, -curvature * offset
            else:
                ties[m // LANES, a, m % LANES], pulls[m // LANES, a, m % LANES] = curvature, -curvature * offset
    return (logarithm + math.log(product)) / 2


@kernel
def _log_peak_factor(window: Window, slots: Ints, parameters: Floats, pooled: Floats) -> float:
    """The correction from the centred prior on weights to the one with peaks."""
    size, correction = len(slots), 0.0
    for a in range(parameters.shape[2], size):
        weight, variance = parameters[-1, slots[a, 0], slots[a, 1]], window.variance[-1, slots[a, 0], slots[a, 1]]
        if variance > PINNED:
            curvature = (TAILS + 1) / (TAILS * variance + weight * weight)
            correction += math.log(peak_factor(window.strength, weight + pooled[size, a], -pooled[a, a], curvature))
    return correction


@kernel
def _step(parameters: Floats, slots: Ints, shared_steps: Floats, steps: Floats, length: float) -> None:
    for a in range(len(slots)):
        parameters[-1, slots[a, 0], slots[a, 1]] += length * shared_steps[a]
    for m in range(len(parameters) - 1):
        for a in range(min(steps.shape[1], len(slots))):
            parameters[m, slots[a, 0], slots[a, 1]] += length * steps[m // LANES, a, m % LANES]
