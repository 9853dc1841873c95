"""What both solvers do before and after they look for the order: choose the penalty, and tidy the weights."""

import math

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.chains import Clock
from causalweave.multidag.fit import EXACT, ROUGH, Fit
from causalweave.multidag.objective import Objective, unit
from causalweave.multidag.regression import regress
from causalweave.multidag.ridge import pruned, ridge_of
from causalweave.problem import Problem

# Under 1, because shrinking true weights misleads the order more than a few false ones do.
PENALTY_FACTOR = 0.3
NOISE_ROUNDS, NOISE_PROBES = 12, 15
CAUSES_PER_ROW = 1 / 3  # at most: a fit with more explains its own noise, which would drive the penalty to zero
LEAST_Z_SQUARED = 4.0
HURRIED_CAUSES = 16  # pruning costs the cube of an effect's causes, so past the time limit it sees only so many


def start(problem: Problem, penalty: float | None, clock: Clock) -> Fit:
    """A first fit in the order of rising variance. Its objective has the given penalty, or one from the data."""
    objective = Objective.of(problem, 1.0 if penalty is None else penalty / unit(problem) / unit(problem))
    fit = Fit.required_only(objective, problem.scale)
    if penalty is None:
        _choose_penalty(fit, clock)
    return fit


def finish(problem: Problem, fit: Fit, prune: bool, clock: Clock) -> Floats:
    """The weights in standard units, as (data sets, causes, effects)."""
    if not prune:  # pruning refits the weights anyway
        fit.solve(EXACT, clock)
    weights = _pruned(fit, clock) if prune else fit.weights.T.copy()
    weights *= problem.scale[:, None] / problem.scale
    known = ~np.isnan(problem.constraints.weights)
    weights[:, known] = problem.constraints.weights[known]
    return weights


def _choose_penalty(fit: Fit, clock: Clock) -> None:
    """Match the penalty to the pull of pure noise on a group, and estimate that noise in turn (a scaled lasso)."""
    size, _, sets = fit.weights.shape
    rows = fit.objective.mean_freedom
    pull = (math.sqrt(sets) + math.sqrt(2 * math.log(size))) / math.sqrt(rows)
    probes = fit.rank.argsort()[np.linspace(0, size - 1, min(size, NOISE_PROBES)).round().astype(int)].tolist()
    noise = float(np.median(fit.objective.energy[probes])) / sets
    fit.objective = trial = fit.objective.with_penalty(PENALTY_FACTOR * pull * noise)
    for _ in range(NOISE_ROUNDS):
        causes, noises = [], []
        for effect in probes:
            if clock.expired:
                return
            regress(trial, effect, fit.rank, fit.weights[effect], ROUGH)
            ridge = ridge_of(trial, effect, fit.weights[effect])
            causes.append(len(ridge.causes))
            noises.append(ridge.noise_variance)
        if np.median(causes) > CAUSES_PER_ROW * rows * sets:
            return
        fit.objective, before, noise = trial, noise, float(np.median(noises))
        if noise > 0.9 * before:
            return
        trial = trial.with_penalty(PENALTY_FACTOR * pull * noise)


def _pruned(fit: Fit, clock: Clock) -> Floats:
    objective, size = fit.objective, len(fit.rank)
    least_z_squared = max(LEAST_Z_SQUARED, math.log(objective.mean_freedom))
    kept = np.zeros(fit.weights.T.shape)
    for effect, weights in enumerate(fit.weights):
        if clock.expired:
            largest = (-np.linalg.norm(weights, axis=1)).argsort().argsort() < HURRIED_CAUSES
            weights = weights * (largest | objective.required[effect])[:, None]
        ridge = ridge_of(objective, effect, weights)
        kept[:, ridge.causes, effect] = pruned(ridge, 2 * math.log(size), least_z_squared)
    return kept
