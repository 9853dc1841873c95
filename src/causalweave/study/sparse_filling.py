"""Empty cells where the rows are too few for a covariance: each variable is predicted from a few others."""

import numpy as np

from causalweave.arrays import Bools, Floats

SWEEPS = 4
MOST_PREDICTORS, ROWS_PER_PREDICTOR = 8, 3
EXPLAINED = 1e-9  # a smaller sum of squares is rounding


def sparsely_filled(scores: Floats, empty: Bools) -> Floats:
    """`scores` is (rows, variables), standardised, and 0 where `empty`. Each prediction gets Gaussian noise."""
    filled, spreads, energy = scores.copy(), np.zeros(scores.shape[1]), (scores**2).sum(axis=0)
    for _ in range(SWEEPS):
        for column in np.flatnonzero(empty.any(axis=0)).tolist():
            blank = empty[:, column]
            filled[blank, column], spreads[column] = _predicted(filled, energy, blank, column)
            energy[column] = filled[:, column] @ filled[:, column]
    return filled + empty * spreads * np.random.default_rng(0).standard_normal(scores.shape)


def _predicted(filled: Floats, energy: Floats, blank: Bools, column: int) -> tuple[Floats, float]:
    """The column's empty cells and its noise's deviation, by forward selection under the extended BIC.

    `basis` spans the chosen predictors and a constant. It is orthonormal over the rows where the column is known.
    """
    known, rows = ~blank, len(blank) - int(blank.sum())
    basis = np.full((1, len(blank)), rows**-0.5)
    parts = (basis * known) @ filled
    squares, whole = energy - (filled[blank] ** 2).sum(axis=0), (filled[:, column] * known) @ filled
    while True:
        left, cross = (squares - (parts**2).sum(axis=0)).clip(EXPLAINED), whole - parts[:, column] @ parts
        gains = cross**2 / left * (left > EXPLAINED)
        gains[column] = 0
        best, freedom = int(gains.argmax()), rows - len(basis)
        full = len(basis) > min(MOST_PREDICTORS, (rows - 1) // ROWS_PER_PREDICTOR)
        if full or 1 - gains[best] / left[column] > (len(energy) * rows) ** (-1 / (freedom - 1)):
            return parts[:, column] @ basis[:, blank], float(np.sqrt(left[column] / freedom))
        added = (filled[:, best] - parts[:, best] @ basis) / np.sqrt(left[best])
        basis, parts = np.vstack([basis, added]), np.vstack([parts, (added * known) @ filled])
