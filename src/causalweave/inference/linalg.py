"""Linear algebra on matrices so small that calling LAPACK would cost more than the work."""

import math
from typing import Any

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference import compact
from causalweave.inference.compiled import kernel
from causalweave.inference.vectors import ROW_STEP, add_row, set_row


@kernel
def padded(width: int) -> int:
    """The row length to allocate for `width` columns, so that rows split into whole vectors."""
    return (width + ROW_STEP - 1) // ROW_STEP * ROW_STEP


@compact.kernel
def sweep(matrix: Floats, size: int, pivots: Any) -> float:
    """Sweep a symmetric matrix in place on the rows `pivots`, and return their block's log determinant.

    With P the pivots and R the rest of the first `size` rows, the blocks become
    PP: -inv(PP),  PR: inv(PP) PR,  RR: RR - RP inv(PP) PR.
    The result is NaN if the block is not positive definite.
    """
    log_determinant = 0.0
    product = 1.0
    for pivot in pivots:
        value = matrix[pivot, pivot]
        if not value > 0.0:
            return np.nan
        product *= value
        if not 1e-100 < product < 1e100:
            log_determinant += math.log(product)
            product = 1.0
        inverse = 1.0 / value
        for row in range(size):
            factor = matrix[row, pivot]
            if factor != 0.0 and row != pivot:
                add_row(matrix, row, -factor * inverse, matrix, pivot, size)
                matrix[row, pivot] = factor * inverse
        set_row(matrix, pivot, inverse, matrix, pivot, size)
        matrix[pivot, pivot] = -inverse
    return log_determinant + math.log(product)


@kernel
def add_rows(out: Floats, factors: Floats, scale: float, rows: Floats, first: int) -> None:
    """out += scale * factors @ rows[:, first : first + len(out)], in float32, skipping the zeros of `factors`."""
    for index in range(len(factors)):
        factor = np.float32(factors[index] * scale)
        if factor != 0.0:
            row = rows[index, first:]
            for at in range(len(out)):
                out[at] += factor * row[at]
