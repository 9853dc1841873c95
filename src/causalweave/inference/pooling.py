"""One Newton step for parameters that data sets share, at a cost linear in the number of data sets.

Data set m uses `shared + deviation[m]`, and only the first `ties.shape[1]` parameters may deviate. Matrices
are bordered: the information, with the gradient as its last row and column.
"""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.compiled import kernel
from causalweave.inference.linalg import add_row, sweep


@kernel
def pool(blocks: Floats, ties: Floats, pulls: Floats, pooled: Floats, steps: Floats) -> tuple[float, float]:
    """Solve for `steps` (a row for each deviation, then one for the shared values), overwriting the matrices.

    blocks: each data set's bordered information.
    ties, pulls: the curvature and the gradient of each deviation's log prior.
    pooled: the bordered information of the shared values' prior; it ends as minus their covariance.

    Returns the gain in log posterior that the step predicts, and the log determinant of all the information.
    """
    count, varying = ties.shape
    size = len(pooled) - 1
    log_determinant = 0.0
    for m in range(count):
        block = blocks[m]
        for a in range(varying):
            block[a, a] += ties[m, a]
            block[a, size] += pulls[m, a]
            block[size, a] += pulls[m, a]
            pooled[a, a] += ties[m, a]
            pooled[a, size] -= pulls[m, a]
            pooled[size, a] -= pulls[m, a]
        log_determinant += sweep(block, size + 1, range(varying))
        for a in range(size + 1):
            for b in range(varying):
                block[a, b] *= ties[m, b]
        for a in range(size + 1):
            add_row(pooled, a, ties[m, a] if a < varying else 1.0, block, a)
    log_determinant += sweep(pooled, size + 1, range(size))
    for a in range(size):
        steps[count, a] = pooled[size, a]
    for m in range(count):
        for a in range(varying):
            step = blocks[m, a, size] - steps[count, a]
            for b in range(size):
                step -= blocks[m, a, b] * steps[count, b]
            steps[m, a] = step
    return -0.5 * pooled[size, size], log_determinant


class Pooled(NamedTuple):
    """A solved step with its uncertainty."""

    shared: Floats  # (parameters,)
    covariance: Floats  # of the shared values
    deviations: Floats  # (data sets, varying parameters)
    deviation_variances: Floats
    total_variances: Floats  # of shared value plus deviation
    dependence: Floats  # (data sets, varying, parameters): how far a deviation falls as each shared value rises


def read_pooled(blocks: Floats, ties: Floats, pooled: Floats) -> Pooled:
    """What the matrices that `pool` leaves say of each parameter."""
    size, varying = len(pooled) - 1, ties.shape[1]
    shared, covariance = pooled[size, :size], -pooled[:size, :size]
    dependence = blocks[:, :varying, :size] + np.eye(varying, size)
    conditional = -np.diagonal(blocks, axis1=1, axis2=2)[:, :varying] / ties
    variances, totals = (
        conditional + ((slopes @ covariance) * slopes).sum(axis=2)
        for slopes in (dependence, blocks[:, :varying, :size])
    )
    return Pooled(
        shared, covariance, blocks[:, :varying, size] - dependence @ shared, variances, totals, dependence
    )
