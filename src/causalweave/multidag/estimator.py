"""What both solvers do before and after they look for the order: choose the penalty, and tidy the weights."""

import math

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.chains import Clock
from causalweave.multidag.fit import EXACT, ROUGH, Fit
from causalweave.multidag.objective import Objective, degrees_of_freedom, unit
from causalweave.multidag.ridge import Ridge
from causalweave.problem import Problem

PENALTY_FACTOR = 1.0
NOISE_ROUNDS = 8


def start(problem: Problem, penalty: float | None, clock: Clock) -> Fit:
    """The fit in the order of rising variance. Its objective has the given penalty, or one chosen from the data."""
    objective = Objective.of(problem, 1.0 if penalty is None else penalty / unit(problem) / unit(problem))
    fit = Fit.required_only(objective, problem.scale)
    if penalty is None:
        _choose_penalty(fit, degrees_of_freedom(problem), clock)
    else:
        fit.solve(ROUGH, clock)
    return fit


def finish(problem: Problem, fit: Fit, prune: bool, clock: Clock) -> Floats:
    """The weights in standard units, as (data sets, causes, effects)."""
    fit.solve(EXACT, clock)
    weights = fit.weights.T.copy()
    if prune:
        freedom = degrees_of_freedom(problem)
        least_z_squared = max(2 * math.log(problem.size), math.log(freedom.mean()))
        for effect in range(problem.size):
            ridge = Ridge(fit, effect, freedom)
            weights[:, ridge.causes, effect] = ridge.pruned(least_z_squared)
    weights *= problem.scale[:, None] / problem.scale
    known = ~np.isnan(problem.constraints.weights)
    weights[:, known] = problem.constraints.weights[known]
    return weights


def _choose_penalty(fit: Fit, freedom: Floats, clock: Clock) -> None:
    """Match the penalty to the pull of pure noise on a group, and estimate that noise in turn (a scaled lasso)."""
    size, sets = len(fit.rank), len(freedom)
    pull = (math.sqrt(sets) + math.sqrt(2 * math.log(size))) / math.sqrt(freedom.mean())
    noise = np.median(fit.objective.energy) / sets
    for _ in range(NOISE_ROUNDS):
        fit.objective = fit.objective.with_penalty(float(PENALTY_FACTOR * pull * noise))
        fit.solve(ROUGH, clock)
        if clock.expired:
            return
        before, noise = noise, np.median([Ridge(fit, effect, freedom).noise_variance for effect in range(size)])
        if noise > 0.9 * before:
            return
