"""The evidence for a graph from covariances and noise shifts: Fisher scoring, then Laplace's approximation."""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compiled import compiled, kernel
from causalweave.inference.linalg import padded
from causalweave.inference.pooling import pool
from causalweave.marginal.likelihood import Fit, Room, log_likelihood
from causalweave.marginal.priors import PINNED
from causalweave.marginal.strength import SHARE, peak_odds
from causalweave.marginal.window import Window

# Priors are Student's t, so that one large weight or shift costs little and does not loosen the others.
TAILS = 10.0
TOLERANCE = 0.2
MAX_STEPS = 30
MAX_STEP_LENGTH = 1.0


class Laplace(NamedTuple):
    evidence: float  # if the fit was given up, an optimistic guess that is still too low
    slots: Ints  # (cause, effect) of each parameter
    blocks: Floats  # as `pool` leaves them
    ties: Floats
    pooled: Floats


@compiled
def fit_graph(window: Window, graph: Bools, fit: Fit, room: Room, needed: float) -> Laplace:
    """Move `fit` to the most probable parameters of `graph`, giving up if the evidence cannot reach `needed`."""
    slots = _slots(graph)
    count, size = len(window.rows), len(slots)
    varying = size if window.separate else graph.shape[1]
    for m in range(count + 1):
        for a in range(size):
            if window.variance[m, slots[a, 0], slots[a, 1]] <= PINNED:
                fit.parameters[m, slots[a, 0], slots[a, 1]] = window.centre[m, slots[a, 0], slots[a, 1]]
    blocks = np.zeros((count, size + 1, padded(size + 1)))
    pooled = np.zeros((size + 1, padded(size + 1)))
    ties, pulls, steps = np.zeros((count, varying)), np.zeros((count, varying)), np.zeros((count + 1, size))
    best, evidence, length = -np.inf, -np.inf, 0.0
    for left in range(MAX_STEPS, -1, -1):
        value = _log_prior(window, slots, fit.parameters, ties, pulls, pooled)
        for m in range(count):
            value += log_likelihood(window, m, slots, fit, room, blocks[m])
        if left and not value > best - TOLERANCE:
            length /= 2
            _step(fit.parameters, slots, steps, -length)
            continue
        gain, log_determinant = pool(blocks, ties, pulls, pooled, steps)
        evidence = value + gain - log_determinant / 2
        if not evidence > -np.inf:
            return Laplace(-np.inf, slots, blocks, ties, pooled)
        for a in range(graph.shape[1], size):
            cause, effect = slots[a, 0], slots[a, 1]
            if window.variance[-1, cause, effect] <= PINNED:
                continue
            weight = fit.parameters[-1, cause, effect]
            curvature = (TAILS + 1) / (TAILS * window.variance[-1, cause, effect] + weight * weight)
            odds = peak_odds(window.strength, weight + steps[count, a], -pooled[a, a], curvature)
            evidence += math.log(1 - window.strength[SHARE] + odds)
        if not left:
            evidence -= gain
        if gain < TOLERANCE or not left:
            break
        if evidence + gain + 1.0 < needed:
            return Laplace(evidence + gain + 1.0, slots, blocks, ties, pooled)
        longest = MAX_STEP_LENGTH
        for m in range(count + 1):
            for a in range(size):
                longest = max(longest, abs(steps[m, a]))
        best, length = value, MAX_STEP_LENGTH / longest
        _step(fit.parameters, slots, steps, length)
    return Laplace(evidence, slots, blocks, ties, pooled)


@compiled
def _slots(graph: Bools) -> Ints:
    """The log variances, and then the weights."""
    span, free = graph.shape
    slots = np.zeros((free + graph.size, 2), np.int64)
    size = free
    for effect in range(free):
        slots[effect, 0], slots[effect, 1] = span, effect
        for cause in range(span):
            if graph[cause, effect]:
                slots[size, 0], slots[size, 1] = cause, effect
                size += 1
    return slots[:size]


@kernel
def _log_prior(
    window: Window, slots: Ints, parameters: Floats, ties: Floats, pulls: Floats, pooled: Floats
) -> float:
    """The log prior, scaled so that a parameter of which the data say nothing leaves the evidence alone."""
    count, varying = ties.shape
    size = len(slots)
    for a in range(size + 1):
        for b in range(size + 1):
            pooled[a, b] = 0.0
    total = 0.0
    for m in range(count + 1):
        for a in range(size if m == count else varying):
            cause, effect = slots[a, 0], slots[a, 1]
            offset = parameters[m, cause, effect] - window.centre[m, cause, effect]
            width = TAILS * window.variance[m, cause, effect]
            curvature = (TAILS + 1) / (width + offset * offset)
            total += 0.5 * (math.log(curvature) - TAILS * math.log(1 + offset * offset / width))
            if m == count:
                pooled[a, a] = curvature
                pooled[a, size] = pooled[size, a] = -curvature * offset
            else:
                ties[m, a], pulls[m, a] = curvature, -curvature * offset
    return total


@kernel
def _step(parameters: Floats, slots: Ints, steps: Floats, length: float) -> None:
    for m in range(len(steps)):
        for a in range(len(slots)):
            parameters[m, slots[a, 0], slots[a, 1]] += length * steps[m, a]
