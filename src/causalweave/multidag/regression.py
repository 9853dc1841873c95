"""One effect's group lasso on the variables before it, solved on a growing working set of causes."""

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.compiled import compiled, kernel
from causalweave.multidag.descent import descend, list_in_use, norm
from causalweave.multidag.objective import Objective

MAX_ROUNDS = 100
NEWCOMERS = 6  # a round; correlated causes would otherwise all enter, only to leave again


@compiled
def regress(objective: Objective, effect: int, rank: Ints, weights: Floats, tolerance: float) -> float:
    """Refit `weights`, (d, K), in place on the causes of lower `rank`, and return the effect's loss."""
    size, sets = weights.shape
    working = np.empty(size, np.intp)
    promise, slope = np.empty(size), np.empty((1, sets))
    loss = np.inf
    for cause in range(size):
        if rank[cause] >= rank[effect]:
            for k in range(sets):
                weights[cause, k] = 0.0
    for attempt in range(MAX_ROUNDS):
        count = list_in_use(weights, working)
        if attempt:  # the first round only settles the causes in use, so that the slopes mean something
            _rate(objective, effect, rank, weights, working[:count], slope, promise)
            in_use = count
            for _ in range(NEWCOMERS + in_use // 4):
                best = promise.argmax()
                if promise[best] > 0:
                    promise[best] = 0.0
                    working[count] = best
                    count += 1
            if count == in_use:
                break
        before, loss = loss, _descend_on(objective, effect, working[:count], weights, tolerance)
        if not before - loss > tolerance * loss:
            break
    return loss


@compiled
def would_enter(objective: Objective, effect: int, cause: int, weights: Floats) -> bool:
    """Whether the effect's loss would fall if it could use this cause too."""
    if objective.penalties[effect, cause] == np.inf:
        return False
    room = np.empty(len(weights), np.intp)
    in_use = room[: list_in_use(weights, room)]
    return _excess(objective, effect, cause, weights, in_use, np.empty((1, weights.shape[1]))) > 0


@kernel
def _excess(objective: Objective, effect: int, cause: int, weights: Floats, in_use: Ints, slope: Floats) -> float:
    """How far the pull on an unused cause exceeds its penalty. `slope` is room for (1, K)."""
    gram, cross = objective.gram, objective.cross
    for k in range(weights.shape[1]):
        slope[0, k] = cross[effect, cause, k]
    for other in in_use:
        for k in range(weights.shape[1]):
            slope[0, k] -= gram[cause, other, k] * weights[other, k]
    return norm(slope, 0) - objective.penalties[effect, cause]


@kernel
def _rate(
    objective: Objective, effect: int, rank: Ints, weights: Floats, in_use: Ints, slope: Floats, promise: Floats
) -> None:
    """Roughly what each unused cause would gain alone; 0 where zero weights are optimal."""
    for cause in range(len(rank)):
        promise[cause] = 0.0
        if rank[cause] < rank[effect] and objective.penalties[effect, cause] < np.inf and norm(weights, cause) == 0:
            excess = _excess(objective, effect, cause, weights, in_use, slope)
            if excess > 0:
                promise[cause] = excess**2 / norm(objective.gram[cause], cause)


@compiled
def _descend_on(objective: Objective, effect: int, causes: Ints, weights: Floats, tolerance: float) -> float:
    count, sets = len(causes), weights.shape[1]
    whole_gram, whole_cross = objective.gram, objective.cross
    gram, penalties = np.empty((count, count, sets)), np.empty(count)
    cross, part = np.empty((count, sets)), np.empty((count, sets))
    for row in range(count):
        cause = causes[row]
        penalties[row] = objective.penalties[effect, cause]
        for k in range(sets):
            cross[row, k] = whole_cross[effect, cause, k]
            part[row, k] = weights[cause, k]
        for column in range(count):
            other = causes[column]
            for k in range(sets):
                gram[row, column, k] = whole_gram[cause, other, k]
    loss = descend(gram, cross, penalties, part, objective.energy[effect], tolerance)
    for row in range(count):
        for k in range(sets):
            weights[causes[row], k] = part[row, k]
    return loss
