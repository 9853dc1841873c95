"""Rows that resemble their neighbours, and so hold less than their number suggests."""

from itertools import takewhile

import numpy as np

from causalweave.arrays import Floats
from causalweave.robustness.rows import TESTED_ROWS, is_tall, standardised, whitened

LAGS = 30


def independent_share(values: Floats) -> float:
    """The share of the rows that a correlation is worth, by Bartlett's formula.

    Most whitened variables must show it, since a file that is sorted by one column is no series.
    """
    if len(values) < 30:
        return 1.0
    head = values[:TESTED_ROWS]
    scores = standardised(head.T)
    if (scores == scores[:, :1]).all(axis=1).any():
        return 1.0
    chance = 3 / np.sqrt(len(head))
    if is_tall(head) and _typical_correlation(whitened(scores), 1) < chance:
        return 1.0
    correlations = (_typical_correlation(scores, lag) for lag in range(1, min(LAGS, len(head) // 4)))
    return 1 / (1 + 2 * sum(value**2 for value in takewhile(lambda value: value > chance, correlations)))


def _typical_correlation(scores: Floats, lag: int) -> float:
    sizes = np.sort(np.abs(np.vecdot(scores[:, lag:], scores[:, :-lag])))
    return float(sizes[(len(sizes) - 1) // 2]) / scores.shape[1]
