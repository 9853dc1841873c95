"""Search over orders: take each variable out, and put it back at its best place.

Most non-zero weights only fit noise, and refitting them after every swap would take nearly all the time. So each
round moves variables with only the strong links open, and is kept if the whole objective then falls.
"""

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.chains import Clock
from causalweave.inference.compiled import compiled
from causalweave.multidag.descent import norm
from causalweave.multidag.fit import ROUGH, Fit
from causalweave.multidag.objective import Objective
from causalweave.multidag.regression import regress, would_enter
from causalweave.multidag.ridge import link_evidence, ridge_of

WARM_UP = 4.0, 2.0  # multiples of the penalty: sparser fits mend the start's gross errors at little cost
MAX_ROUNDS, MAX_PASSES = 10, 4
PROGRESS = 0.0015  # a gain worth going on for, in typical losses of one variable, for each variable
BARRIER = 0.3  # how far uphill a variable is carried, in the same unit
STRONG_CAUSES = 12  # at most, for each effect
# A last pass on the whole objective gains a few parts in a thousand, and takes too long on larger problems.
LAST_PASS_VARIABLES, LAST_PASS_BARRIER = 48, 0.01
BATCH = 8  # variables moved between looks at the clock


def search(fit: Fit, rng: np.random.Generator, clock: Clock) -> Fit:
    """The best fit found from `fit`, for the same objective."""
    objective = fit.objective
    for multiple in WARM_UP:
        fit.objective = objective._replace(penalties=objective.penalties * multiple)
        fit.solve(ROUGH, clock)
        fit = _reordered(fit, rng, clock)
    fit.objective = objective
    fit.solve(ROUGH, clock)
    for _ in range(MAX_ROUNDS):
        trial = _reordered(fit, rng, clock)
        trial.objective = objective
        trial.solve(ROUGH, clock)
        before = fit.losses.sum()
        if trial.losses.sum() < before and not clock.expired:
            fit = trial
        if not _progressed(fit, before):
            break
    if len(fit.rank) <= LAST_PASS_VARIABLES:
        _move_each(fit, LAST_PASS_BARRIER, rng, clock)
    return fit


def _reordered(fit: Fit, rng: np.random.Generator, clock: Clock) -> Fit:
    """A copy of `fit` on its strong links, in an order that suits them."""
    strong = np.zeros(fit.objective.required.shape, bool)
    for effect, weights in enumerate(fit.weights):
        if clock.expired:
            return fit
        causes, evidence = _links(fit.objective, effect, weights)
        best = (-evidence).argsort()[:STRONG_CAUSES]
        strong[effect, causes[best]] = evidence[best] > 0
    # A wrong order turns and adds links but rarely loses one, so the true links are among these.
    trial = fit.restricted(strong | strong.T)
    trial.solve(ROUGH, clock)
    for _ in range(MAX_PASSES):
        before = trial.losses.sum()
        _move_each(trial, BARRIER, rng, clock)
        if not _progressed(trial, before):
            break
    return trial


def _progressed(fit: Fit, before: float) -> bool:
    return bool(before - fit.losses.sum() > PROGRESS * len(fit.rank) * np.median(fit.losses))


def _move_each(fit: Fit, barrier: float, rng: np.random.Generator, clock: Clock) -> None:
    barrier *= float(np.median(fit.losses))
    variables = rng.permutation(len(fit.rank))
    for first in range(0, len(variables), BATCH):
        if not clock.expired:
            batch = variables[first : first + BATCH]
            _reinsert(fit.objective, fit.rank, fit.weights, fit.losses, batch, barrier, rng.random(len(batch)))


@compiled
def _links(objective: Objective, effect: int, weights: Floats) -> tuple[Ints, Floats]:
    ridge = ridge_of(objective, effect, weights)
    evidence = np.empty(len(ridge.causes))
    for row in range(len(evidence)):
        evidence[row] = link_evidence(ridge, row)
    return ridge.causes, evidence


@compiled
def _reinsert(
    objective: Objective,
    rank: Ints,
    weights: Floats,
    losses: Floats,
    variables: Ints,
    barrier: float,
    draws: Floats,
) -> None:
    """Move each variable to its best place. Its uniform draw picks among ties, which opens moves for the others."""
    size = len(rank)
    order, ties = np.empty_like(rank), np.empty_like(rank)
    for index, variable in enumerate(variables):
        for other in range(size):
            order[rank[other]] = other
        place = ties[0] = rank[variable]
        lowest, count = 0.0, 1
        for step, end in ((-1, -1), (1, size)):
            trial_rank, trial_losses, own = rank.copy(), losses.copy(), weights[variable].copy()
            change = 0.0
            for position in range(place + step, end, step):
                other = order[position]
                if change > barrier or objective.required[variable, other] or objective.required[other, variable]:
                    break
                change += _swap(objective, trial_rank, trial_losses, variable, own, other, weights[other].copy())
                if change < lowest:
                    lowest, count = change, 0
                if change == lowest:
                    ties[count] = position
                    count += 1
        best = ties[int(draws[index] * count)]
        step = 1 if best > place else -1
        for position in range(place + step, best + step, step):
            other = order[position]
            _swap(objective, rank, losses, variable, weights[variable], other, weights[other])


@compiled
def _swap(
    objective: Objective,
    rank: Ints,
    losses: Floats,
    first: int,
    first_weights: Floats,
    second: int,
    second_weights: Floats,
) -> float:
    """Swap two neighbours in the order, refit them if that matters, and return the objective's change."""
    rank[first], rank[second] = rank[second], rank[first]
    change = 0.0
    for effect, cause, weights in ((first, second, first_weights), (second, first, second_weights)):
        gained = rank[cause] < rank[effect]
        if would_enter(objective, effect, cause, weights) if gained else norm(weights, cause) > 0:
            loss = regress(objective, effect, rank, weights, ROUGH)
            change += loss - losses[effect]
            losses[effect] = loss
    return change
