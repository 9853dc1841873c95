"""The Gaussian part of the penalised likelihood, which needs only covariances, and Fisher scoring on it.

Rows of data are x = e L, where the noise terms e have unit variance and the loadings L are the total effects
times the noise deviations. With P the inverse covariance of the measured variables, y = L P x is the best linear
guess at e, and U = L P L' is its covariance. Slopes are taken in C, where the loadings change to (I + C) L.
"""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.cdmini.model import WEIGHT_PRECISION, Fit, Model
from causalweave.inference.compiled import compiled, kernel
from causalweave.inference.linalg import padded, sweep

SQUARINGS = 13  # enough for feedback that fades by half a percent a round
MOST_STEPS = 30
TOLERANCE = 0.02
LONGEST_STEP = 1.0


class Step(NamedTuple):
    score: float  # before the step
    promise: float  # the rise that it predicts
    weights: Floats
    log_variances: Floats


@compiled
def total_effects(weights: Floats) -> tuple[Floats, bool]:
    """inv(I - W) as (I + W)(I + W^2)(I + W^4)..., and whether that converges: whether the system is stable."""
    total, power = np.eye(len(weights)), weights
    for _ in range(SQUARINGS):
        total += total @ power
        power = power @ power
        if np.vdot(power.ravel(), power.ravel()) < 1e-28:
            return total, True
    return total, False


@compiled
def invert(matrix: Floats, among: Bools) -> tuple[Floats, float]:
    """The inverse of a positive definite block, with zeros around it, and its log determinant (or NaN)."""
    size = len(matrix)
    room, inverse = np.zeros((size, padded(size))), np.zeros((size, size))
    pivots = np.nonzero(among)[0]
    for i in pivots:
        for j in pivots:
            room[i, j] = matrix[i, j]
    log_determinant = sweep(room, size, pivots)
    for i in pivots:
        for j in pivots:
            inverse[i, j] = -room[i, j]
    return inverse, log_determinant


@compiled
def project(model: Model, m: int, fit: Fit) -> tuple[Floats, Floats, float]:
    """Data set m's loadings L, its projection L P, and its Gaussian log likelihood (NaN if it is unstable)."""
    loadings, stable = total_effects(fit.weights * model.active[m])
    if not stable:
        return loadings, loadings, np.nan
    for term in range(len(loadings)):
        deviation = _deviation(fit, m, term)
        for variable in range(len(loadings)):
            loadings[term, variable] *= deviation
    precision, log_determinant = invert(loadings.T @ loadings, model.measured[m])
    misfit = np.vdot(precision.ravel(), model.covariances[m].ravel())
    return loadings, loadings @ precision, -model.rows[m] / 2 * (log_determinant + misfit)


@kernel
def _deviation(fit: Fit, m: int, term: int) -> float:
    return np.exp((fit.log_variances[m, term] + fit.log_variances[-1, term]) / 2)


def is_sound(model: Model, fit: Fit) -> bool:
    """Whether the weights are stable, and give every data set a likelihood."""
    likelihoods = [project(model, m, fit)[2] for m in range(len(model.rows))]
    return total_effects(fit.weights)[1] and bool(np.isfinite(likelihoods).all())


@compiled
def scoring_step(model: Model, fit: Fit, extra_slope: Floats, stiffness: Floats) -> Step:
    """The Gaussian score, and a Fisher scoring step in the free weights and the log variances.

    extra_slope: (M, D, D), the slope of whatever non-Gaussian noise adds to the score.
    stiffness: (M, D), the information that it adds on each equation, as a share of the Gaussian's.
    """
    count, span = model.measured.shape
    weight_step, variance_step = np.zeros((span, span)), np.zeros((count + 1, span))
    if model.cycles and not total_effects(fit.weights)[1]:
        return Step(-np.inf, 0.0, weight_step, variance_step)

    # The shared parameters: each noise term's level, then the free weights.
    causes, effects = np.arange(span * span), np.arange(span * span)
    size, score, promise = span, 0.0, 0.0
    for cause in range(span):
        for effect in range(span):
            score -= model.penalty * (fit.edges[cause, effect] and not model.required[cause, effect])
            if fit.edges[cause, effect] and not model.known[cause, effect]:
                causes[size], effects[size] = cause, effect
                size += 1
    system = np.zeros((size + 1, size + 1))  # the information, bordered by the gradient
    for a in range(size):
        value = fit.log_variances[-1, a] if a < span else fit.weights[causes[a], effects[a]]
        system[a, a] = model.level_precision[a] if a < span else WEIGHT_PRECISION
        system[a, size] = -system[a, a] * value
        score -= system[a, a] * value**2 / 2

    responses = np.empty((count, span, size + 1))
    change, block = np.zeros((size, span)), np.zeros((size + 1, size + 1))
    for m in range(count):
        rows = model.rows[m]
        loadings, projection, log_likelihood = project(model, m, fit)
        visible = projection @ loadings.T
        observed = projection @ model.covariances[m] @ projection.T
        # Parameter a changes one column of C, that of its effect.
        for a in range(size):
            if a < span:
                change[a, a] = 0.5
            else:
                scale = model.active[m, causes[a], effects[a]] / _deviation(fit, m, effects[a])
                for term in range(span):
                    change[a, term] = loadings[term, causes[a]] * scale
        seen = change @ visible
        overlap = seen @ change.T
        for a in range(size):
            i, slope = effects[a], 0.0
            for term in range(span):
                slope += change[a, term] * (rows * (observed[i, term] - visible[i, term]) + extra_slope[m, term, i])
            block[a, size] = block[size, a] = slope
            for b in range(a + 1):
                k = effects[b]
                information = rows * (visible[i, k] * overlap[a, b] + seen[a, k] * seen[b, i])
                block[a, b] = block[b, a] = information * (1 + stiffness[m, i] * (i == k))
        # This data set's shifts are eliminated at once, so that time is linear in the data sets.
        own, border = block[:span, :span].copy(), block[:span].copy()
        for term in range(span):
            precision, shift = model.shift_precision[m, term], fit.log_variances[m, term]
            own[term, term] += precision
            border[term, size] -= precision * shift
            score -= precision * shift**2 / 2
        response = invert(own, np.ones(span, np.bool_))[0] @ border
        absorbed = border.T @ response
        for a in range(size):
            for b in range(size + 1):
                system[a, b] += block[a, b] - absorbed[a, b]
        for term in range(span):
            for b in range(size + 1):
                responses[m, term, b] = response[term, b]
        score += log_likelihood
        promise += float(absorbed[size, size]) / 2

    inverse, log_determinant = invert(system, np.arange(size + 1) < size)
    if not np.isfinite(score + log_determinant):
        return Step(-np.inf, 0.0, weight_step, variance_step)
    steps = inverse @ system[:, size].copy()
    for a in range(size):
        promise += steps[a] * system[a, size] / 2
        if a < span:
            variance_step[-1, a] = steps[a]
        else:
            weight_step[causes[a], effects[a]] = steps[a]
        for m in range(count):
            for term in range(span):
                variance_step[m, term] += (a == 0) * responses[m, term, size] - responses[m, term, a] * steps[a]
    return Step(score, promise, weight_step, variance_step)


@compiled
def advanced(fit: Fit, step: Step, share: float) -> Fit:
    """The fit after a share of the step. Far from the optimum the step overshoots, so it is cut short."""
    longest = LONGEST_STEP
    for steps in (step.weights, step.log_variances):
        for value in steps.ravel():
            longest = max(longest, float(abs(value)))
    share *= LONGEST_STEP / longest
    weights = fit.weights + share * step.weights
    return Fit(fit.edges, weights, fit.log_variances + share * step.log_variances, -np.inf)


@compiled
def fit_covariances(model: Model, fit: Fit, bar: float) -> Fit:
    """The best Gaussian fit of a graph. It gives up early once the score is unlikely to reach `bar`."""
    count, span = model.measured.shape
    no_slope, no_stiffness = np.zeros((count, span, span)), np.zeros((count, span))
    step, share = scoring_step(model, fit, no_slope, no_stiffness), 1.0
    for _ in range(MOST_STEPS):
        if step.promise * share < TOLERANCE or step.score + 2 * step.promise + 2 < bar:
            break
        trial = advanced(fit, step, share)
        following = scoring_step(model, trial, no_slope, no_stiffness)
        if following.score > step.score:
            fit, step, share = trial, following, min(1.0, 2 * share)
        else:
            share /= 3
    return Fit(fit.edges, fit.weights, fit.log_variances, step.score)
