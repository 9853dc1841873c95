"""One variable's regressions on its parents, as swept matrices from which a parent is cheap to take in or out.

A block holds the Gram matrix of the m parents and, last, the effect. Once some parents are swept in, their part
is minus their inverse, the last column holds their weights, and the corner is the residual sum of squares.
"""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.factored.data import REQUIRED, Data
from causalweave.inference.compiled import inlined, kernel
from causalweave.inference.linalg import padded
from causalweave.inference.vectors import add_row

MOST_FREE_PARENTS = 127
COLUMN, FORCED = range(2)
RIDGE, MEAN, SUPPORT, NOWHERE, DRAWN = range(5)
RESIDUAL, PRECISION, VOLUME, ODD_SHAPE, EVEN_SHAPE, ROWS, STEADINESS = range(7)


class Fit(NamedTuple):
    """Room for one variable's fit, which the next overwrites. Few arrays, as each slows every call."""

    parents: Ints  # (its column and whether it is required, m + 1): the effect comes last
    by_parent: Floats  # (prior precision, prior mean, roughly the log evidence for it, and two for drawing, m)
    by_data_set: Floats  # (residual sum of squares, noise precision, log determinant, shapes, rows, steadiness, K)
    active: Bools  # (K + 1, m): which parents are swept into each block
    room: Floats  # for the blocks
    noise: Floats  # float32 room for one data set's residuals

    @classmethod
    def blank(cls, data: Data) -> "Fit":
        size, count = len(data.response), len(data.rows)
        required = int(np.bitwise_count(data.constraints[REQUIRED].view(np.uint64)).sum(axis=1).max())
        span = min(size, required + MOST_FREE_PARENTS + 1)
        return cls(
            np.zeros((2, span), int),
            np.zeros((5, span)),
            np.zeros((7, count)),
            np.zeros((count + 1, span), bool),
            np.zeros((count + 1) * span * padded(span)),
            np.empty(np.diff(data.value_starts).max(), np.float32),
        )


@inlined  # a kernel cannot return a view
def blocks_of(fit: Fit, count: int) -> Floats:
    """A block for each data set, and one for links' means. Shared weights use the first alone."""
    blocks, width = len(fit.active), padded(count + 1)
    return fit.room[: blocks * (count + 1) * width].reshape((blocks, count + 1, width))


@kernel
def toggle(block: Floats, parent: int) -> None:
    """Sweep a parent in, or out again."""
    inverse = 1.0 / block[parent, parent]
    for row in range(len(block)):
        if row != parent:
            factor = block[row, parent]
            add_row(block, row, -factor * inverse, block, parent, len(block))
            block[row, parent] = factor * abs(inverse)
    for column in range(len(block)):
        block[parent, column] *= abs(inverse)
    block[parent, parent] = -inverse


@kernel
def sweep_in(block: Floats, parent: int, ridge: float) -> float:
    """Returns the log of how much the data narrow the parent's prior variance, which rounding must not undo."""
    if block[parent, parent] < ridge:
        block[parent, parent] = ridge
    narrowing = math.log(block[parent, parent] / ridge)
    toggle(block, parent)
    return narrowing
