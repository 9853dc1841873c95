"""Minimise one effect's part of the objective over a few causes.

`gram` is those causes' block, (m, m, K). `weights` and `slopes` (cross - gram @ weights) are (m, K), and are
updated together.
"""

import math

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.compiled import compiled, kernel

MAX_ROUNDS = 200
SWEEPS = 3  # cost about as much as the ridge step between them
DAMPING = 1e-11  # keeps a ridge step defined when unpenalised causes are collinear


@compiled
def descend(
    gram: Floats, cross: Floats, penalties: Floats, weights: Floats, energy: float, tolerance: float
) -> float:
    """Improve `weights` until a round gains less than `tolerance` times the loss, and return the loss.

    Coordinate descent finds the zero groups but crawls where causes are correlated; ridge steps do the reverse.
    """
    slopes = cross.copy()
    step = np.empty_like(weights)
    for cause in range(len(weights)):
        _move_slopes(gram, cause, weights, slopes)
    loss = np.inf
    for _ in range(MAX_ROUNDS):
        for _ in range(SWEEPS):
            _sweep(gram, penalties, weights, slopes, step)
        before, loss = loss, _loss(cross, penalties, weights, slopes, energy)
        if not before - loss > tolerance * loss:
            return loss
        _ridge_step(gram, penalties, weights, slopes, step)
    return _loss(cross, penalties, weights, slopes, energy)


@kernel
def norm(groups: Floats, row: int) -> float:
    total = 0.0
    for k in range(groups.shape[1]):
        total += groups[row, k] ** 2
    return math.sqrt(total)


@kernel
def list_in_use(weights: Floats, causes: Ints) -> int:
    """Write the rows that are not all zero into `causes`, and return their number."""
    count = 0
    for cause in range(len(weights)):
        if norm(weights, cause) > 0:
            causes[count] = cause
            count += 1
    return count


@kernel
def _loss(cross: Floats, penalties: Floats, weights: Floats, slopes: Floats, energy: float) -> float:
    squares, penalty = energy, 0.0
    for cause in range(len(weights)):
        penalty += penalties[cause] * norm(weights, cause)
        for k in range(weights.shape[1]):
            squares -= weights[cause, k] * (cross[cause, k] + slopes[cause, k])
    return max(squares, 0.0) / 2 + penalty


@kernel
def _move_slopes(gram: Floats, cause: int, step: Floats, slopes: Floats) -> None:
    for other in range(len(slopes)):
        for k in range(slopes.shape[1]):
            slopes[other, k] -= gram[cause, other, k] * step[cause, k]


@kernel
def _sweep(gram: Floats, penalties: Floats, weights: Floats, slopes: Floats, step: Floats) -> None:
    """Minimise exactly over each group in turn."""
    for cause in range(len(weights)):
        for k in range(weights.shape[1]):
            step[cause, k] = slopes[cause, k] + gram[cause, cause, k] * weights[cause, k]
        length = norm(weights, cause)
        if norm(step, cause) > penalties[cause]:
            ridge = _ridge(gram, step, cause, penalties[cause], length)
        elif length > 0:
            ridge = np.inf
        else:
            continue
        for k in range(weights.shape[1]):
            weight = step[cause, k] / max(gram[cause, cause, k] + ridge, 1e-300)
            step[cause, k] = weight - weights[cause, k]
            weights[cause, k] = weight
        _move_slopes(gram, cause, step, slopes)


@kernel
def _ridge(gram: Floats, pull: Floats, cause: int, penalty: float, length: float) -> float:
    """penalty / t, where the best group's length t solves |pull / (curvature t + penalty)| = 1.

    The reciprocal of the left side is concave and nearly linear in t, so Newton's method needs few steps.
    """
    if penalty == 0:
        return 0.0
    for _ in range(50):
        squares = derivative = 0.0
        for k in range(pull.shape[1]):
            inverse = 1 / (gram[cause, cause, k] * length + penalty)
            term = (pull[cause, k] * inverse) ** 2
            squares += term
            derivative += term * inverse * gram[cause, cause, k]
        change = squares * (math.sqrt(squares) - 1) / derivative
        length = max(length + change, 0.0)
        if abs(change) <= 1e-3 * length:
            break
    return penalty / length if length > 0 else np.inf


@compiled
def _ridge_step(gram: Floats, penalties: Floats, weights: Floats, slopes: Floats, step: Floats) -> None:
    """Move all non-zero groups at once, with each |g| replaced by the parabola that touches it from above."""
    causes = np.empty(len(weights), np.intp)
    count, sets = list_in_use(weights, causes), weights.shape[1]
    system = np.empty((count + 1, count, sets))
    for row in range(count):
        cause = causes[row]
        ridge = penalties[cause] / norm(weights, cause)
        for column in range(row):
            other = causes[column]
            for k in range(sets):
                system[row, column, k] = gram[cause, other, k]
        for k in range(sets):
            system[row, row, k] = gram[cause, cause, k] * (1 + DAMPING) + ridge
            system[count, row, k] = slopes[cause, k] - ridge * weights[cause, k]
    _solve(system, np.empty(sets))
    for row in range(count):
        cause = causes[row]
        for k in range(sets):
            step[cause, k] = system[count, row, k]
            weights[cause, k] += step[cause, k]
        _move_slopes(gram, cause, step, slopes)


@kernel
def _solve(system: Floats, total: Floats) -> None:
    """Solve K systems side by side by Cholesky's method. The last row holds the right sides, then the solutions."""
    count, sets = system.shape[1:]
    for row in range(count + 1):
        for column in range(min(row + 1, count)):
            for k in range(sets):
                total[k] = system[row, column, k]
            for inner in range(column):
                for k in range(sets):
                    total[k] -= system[row, inner, k] * system[column, inner, k]
            if column < row:
                for k in range(sets):
                    system[row, column, k] = total[k] * system[column, column, k]
            else:  # the diagonal is stored inverted
                for k in range(sets):
                    system[row, row, k] = 1 / math.sqrt(total[k]) if total[k] > 0 else 0.0
    for row in range(count - 1, -1, -1):
        for k in range(sets):
            total[k] = system[count, row, k] * system[row, row, k]
            system[count, row, k] = total[k]
        for column in range(row):
            for k in range(sets):
                system[count, column, k] -= system[row, column, k] * total[k]
