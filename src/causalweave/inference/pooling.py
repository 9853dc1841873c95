"""One Newton step for parameters that data sets share, at a cost linear in the number of data sets.

Data set m uses `shared + deviation[m]`, and only the first `ties.shape[1]` parameters may deviate. Matrices
are bordered: the information, with the gradient as its last row.
"""

from functools import cached_property, lru_cache

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.inference.compact import kernel
from causalweave.inference.lanes import sweep_each, ungrouped
from causalweave.inference.linalg import sweep
from causalweave.inference.vectors import Lanes, total


@kernel
def pool(size: int, blocks: Lanes, ties: Lanes, pulls: Lanes, pooled: Floats, room: Lanes) -> tuple[float, float]:
    """Solve for the step of `size` parameters, overwriting the matrices.

    blocks: each group's bordered information.
    ties, pulls: the curvature and the gradient of each deviation's log prior. Spare lanes need positive ties too.
    pooled: the bordered information of the shared values' prior; it ends as minus their covariance, with
        their step as its border.
    room: (2, rows of a block)

    Returns the gain in log posterior that the step predicts, and the log determinant of all the information.
    """
    varying, scales, log_determinant = min(ties.shape[1], size), room[0], 0.0
    for g in range(len(blocks)):
        block = blocks[g]
        for a in range(size + 1):
            scales[a] = 1.0
        for a in range(varying):
            block[a, a] += ties[g, a]
            block[size, a] += pulls[g, a]
            pooled[a, a] += total(ties[g, a])
            pooled[size, a] -= total(pulls[g, a])
        log_determinant += total(sweep_each(block, size + 1, scales[:varying], 1.0, room[1]))
        for a in range(varying):
            scales[a] = ties[g, a]
        for a in range(size + 1):
            for b in range(a + 1):
                pooled[a, b] = pooled[b, a] = pooled[a, b] + total(scales[a] * scales[b] * block[a, b])
    log_determinant += sweep(pooled, size + 1, range(size))
    return -0.5 * pooled[size, size], log_determinant


@kernel
def deviation_steps(size: int, blocks: Lanes, ties: Lanes, pooled: Floats, steps: Lanes) -> None:
    """Fill `steps` (groups, varying) from the matrices that `pool` leaves."""
    varying = min(ties.shape[1], size)
    for g in range(len(blocks)):
        for a in range(varying):
            step = blocks[g, size, a] - pooled[size, a]
            for b in range(size):
                slope = blocks[g, max(a, b), min(a, b)] * pooled[size, b]
                step -= slope * ties[g, b] if b < varying else slope
            steps[g, a] = step


class Pooled:
    """What the matrices that `pool` leaves say of the step for `count` data sets, and of its uncertainty."""

    def __init__(self, blocks: Floats, ties: Floats, pooled: Floats, count: int) -> None:
        size = len(pooled) - 1
        self.shared, self.covariance = pooled[size, :size], -pooled[:size, :size]
        self._blocks, self._ties = ungrouped(blocks, count), ungrouped(ties, count)

    @cached_property
    def _swept(self) -> Floats:
        """The rows of the varying parameters, whole."""
        lower, varying = self._blocks, self._ties.shape[1]
        swept = np.where(_lower_triangle(varying, lower.shape[1]), lower[:, :varying], lower.mT[:, :varying])
        swept[:, :, :varying] *= self._ties[:, None]
        return swept

    @cached_property
    def dependence(self) -> Floats:
        """(data sets, varying, parameters): how far a deviation falls as each shared value rises."""
        return self._swept[:, :, :-1] + np.eye(self._ties.shape[1], len(self.shared))

    @property
    def deviations(self) -> Floats:
        """(data sets, varying parameters)"""
        return self._swept[:, :, -1] - self.dependence @ self.shared

    @property
    def deviation_variances(self) -> Floats:
        return self._variances(self.dependence)

    @property
    def total_variances(self) -> Floats:
        """Of shared value plus deviation."""
        return self._variances(self._swept[:, :, :-1])

    def _variances(self, slopes: Floats) -> Floats:
        return np.vecdot(slopes @ self.covariance, slopes) - self._blocks.diagonal(0, 1, 2)[:, : slopes.shape[1]]


@lru_cache
def _lower_triangle(rows: int, columns: int) -> Bools:
    return np.tri(rows, columns, dtype=bool)
