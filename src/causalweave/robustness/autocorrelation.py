"""Rows that resemble their neighbours, and so hold less than their number suggests."""

from itertools import takewhile

import numpy as np

from causalweave.arrays import Floats
from causalweave.robustness.rows import TESTED_ROWS, is_tall, whitened

LAGS = 30


def independent_share(values: Floats) -> float:
    """The share of the rows that a correlation is worth, by Bartlett's formula.

    Most whitened variables must show it, since a file that is sorted by one column is no series.
    """
    if len(values) < 30:
        return 1.0
    head = values[:TESTED_ROWS]
    if not head.std(axis=0).all():
        return 1.0
    scores = (head - head.mean(axis=0)) / head.std(axis=0)
    chance = 3 / np.sqrt(len(head))
    if is_tall(head) and _typical_correlation(whitened(head), 1) < chance:
        return 1.0
    correlations = (_typical_correlation(scores, lag) for lag in range(1, min(LAGS, len(head) // 4)))
    return 1 / (1 + 2 * sum(value**2 for value in takewhile(lambda value: value > chance, correlations)))


def _typical_correlation(scores: Floats, lag: int) -> float:
    sizes = np.sort(np.abs(np.einsum("ij,ij->j", scores[lag:], scores[:-lag])))
    return float(sizes[(len(sizes) - 1) // 2]) / len(scores)
