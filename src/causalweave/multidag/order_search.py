"""Search over orders: take each variable out, and put it back at its best place."""

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.chains import Clock
from causalweave.inference.compiled import compiled
from causalweave.multidag.descent import norm
from causalweave.multidag.fit import ROUGH, Fit
from causalweave.multidag.objective import Objective
from causalweave.multidag.regression import regress, would_enter

MAX_PASSES = 30
# In typical losses of one variable: how far uphill a variable is carried, and what a pass must gain for another.
BARRIER, PROGRESS = 1.0, 0.01


def improve(fit: Fit, rng: np.random.Generator, clock: Clock) -> None:
    """Move `fit` to an order that no single variable's move improves."""
    for _ in range(MAX_PASSES):
        before, typical = fit.losses.sum(), float(np.median(fit.losses))
        for variable in rng.permutation(len(fit.rank)).tolist():
            if clock.expired:
                return
            _reinsert(fit, variable, BARRIER * typical, rng)
        if before - fit.losses.sum() <= PROGRESS * typical:
            return


def _reinsert(fit: Fit, variable: int, barrier: float, rng: np.random.Generator) -> None:
    order = fit.rank.argsort()
    place = int(fit.rank[variable])
    changes = np.full(len(order), np.inf)
    changes[place] = 0.0
    for passed, costs in ((order[:place][::-1], changes[:place][::-1]), (order[place + 1 :], changes[place + 1 :])):
        costs[:] = _carry(fit.objective, fit.rank, fit.weights, fit.losses, variable, passed.copy(), barrier, False)
    # Drifting among equally good places opens moves for the other variables.
    ties = np.flatnonzero(changes == changes.min())
    best = ties[rng.integers(len(ties))]
    passed = order[best:place][::-1] if best < place else order[place + 1 : best + 1]
    _carry(fit.objective, fit.rank, fit.weights, fit.losses, variable, passed.copy(), np.inf, True)


@compiled
def _carry(
    objective: Objective,
    rank: Ints,
    weights: Floats,
    losses: Floats,
    variable: int,
    passed: Ints,
    barrier: float,
    keep: bool,
) -> Floats:
    """Swap `variable` with each of `passed` in turn, and return the objective's change after each swap.

    Changes are infinite beyond a required edge or a rise of `barrier`. Unless `keep`, the inputs stay as they are.
    """
    changes = np.full(len(passed), np.inf)
    rank, losses = (rank, losses) if keep else (rank.copy(), losses.copy())
    own = weights[variable] if keep else weights[variable].copy()
    slope = np.empty((1, weights.shape[2]))
    change = lowest = 0.0
    for index, other in enumerate(passed):
        if objective.required[variable, other] or objective.required[other, variable]:
            break
        rank[variable], rank[other] = rank[other], rank[variable]
        for effect, cause in ((variable, other), (other, variable)):
            current = own if effect == variable else weights[effect]
            gained = rank[cause] < rank[effect]
            if would_enter(objective, effect, cause, current, slope) if gained else norm(current, cause) > 0:
                trial = current if keep or effect == variable else current.copy()
                loss = regress(objective, effect, rank, trial, ROUGH)
                change += loss - losses[effect]
                losses[effect] = loss
        changes[index] = change
        lowest = min(lowest, change)
        if change > lowest + barrier:
            break
    return changes
