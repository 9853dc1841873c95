"""Linear algebra on four data sets at once.

All data sets go through the same formulas. So they are laid out in groups, as arrays (groups, ..., LANES) that end
in zeros, and each formula is written once, for a group. Symmetric matrices use their lower triangle alone.
"""

import math

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.compact import kernel
from causalweave.inference.vectors import CACHE_LINE, LANES, Lanes

# This many square roots of pivots can be multiplied without overflow.
SAFE_FACTORS = 16


def grouped(by_set: np.ndarray) -> Floats:
    """(data sets, ...) as (groups, ..., LANES), starting on a cache line."""
    shape = (-(-len(by_set) // LANES), *by_set.shape[1:], LANES)
    room = np.zeros(math.prod(shape) + CACHE_LINE // 8)
    groups = room[-room.ctypes.data % CACHE_LINE // 8 :][: math.prod(shape)].reshape(shape)
    for lane in range(LANES):
        groups[: len(by_set[lane::LANES]), ..., lane] = by_set[lane::LANES]
    return groups


def ungrouped(groups: Floats, count: int) -> Floats:
    return groups.transpose(0, -1, *range(1, groups.ndim - 1)).reshape(-1, *groups.shape[1:-1])[:count]


@kernel
def sweep_each(matrix: Lanes, size: int, chosen: Lanes, keep: float, column: Lanes) -> Lanes:
    """`linalg.sweep` on the pivots where `chosen` is 1 rather than 0. `column` is room to work in.

    keep: 1, or 0 to leave zeros in the pivots' rows, which keeps a sparse matrix sparse.
    """
    log_determinant, product = 0.0, 1.0
    for pivot in range(len(chosen)):
        if pivot % SAFE_FACTORS == SAFE_FACTORS - 1:
            log_determinant, product = log_determinant + math.log(product), 1.0
        if not chosen[pivot]:
            continue
        passed = 1.0 - chosen[pivot]
        value = matrix[pivot, pivot] * chosen[pivot] + passed
        inverse = chosen[pivot] / value
        product *= math.sqrt(value)
        for row in range(pivot):
            column[row] = matrix[pivot, row]
        for row in range(pivot, size):
            column[row] = matrix[row, pivot]
        for pair in range((size + 1) >> 1):  # two rows share each load
            upper, lower = 2 * pair, min(2 * pair + 1, size - 1)
            if column[upper] or column[lower]:
                first, second = column[upper] * inverse, column[lower] * inverse
                for at in range(lower + 1):
                    entry = column[at]
                    matrix[upper, at], matrix[lower, at] = (
                        matrix[upper, at] - first * entry,
                        matrix[lower, at] - second * entry,
                    )
        scale = inverse * keep + passed
        for row in range(pivot):
            matrix[pivot, row] = column[row] * scale
        for row in range(pivot, size):
            matrix[row, pivot] = column[row] * scale
        matrix[pivot, pivot] = column[pivot] * passed - inverse * keep
    return 2.0 * (log_determinant + math.log(product))


@kernel
def row_products(left: Lanes, right: Lanes, out: Lanes) -> None:
    """out = left @ right.T, two rows by two at a time."""
    for pair in range((len(left) + 1) >> 1):
        a, b = 2 * pair, min(2 * pair + 1, len(left) - 1)
        for other in range((len(right) + 1) >> 1):
            c, d = 2 * other, min(2 * other + 1, len(right) - 1)
            ac = ad = bc = bd = 0.0
            for at in range(left.shape[1]):
                ac += left[a, at] * right[c, at]
                ad += left[a, at] * right[d, at]
                bc += left[b, at] * right[c, at]
                bd += left[b, at] * right[d, at]
            out[a, c], out[a, d], out[b, c], out[b, d] = ac, ad, bc, bd
