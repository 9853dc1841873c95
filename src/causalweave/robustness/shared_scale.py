"""Rows that are loud or quiet as a whole, which ties together noise terms that should be independent."""

import numpy as np

from causalweave.arrays import Floats
from causalweave.robustness.rows import is_tall, some_rows, standardised, whitened

# Whitening mixes linked variables' noise a little, which gives sound data about half of this.
LEAST_CORRELATION = 0.08
TAILS = 4.0
PASSES = 3


def share_a_scale(data_sets: list[Floats]) -> bool:
    """Whether the sizes of most pairs of whitened variables rise and fall together."""
    tested = [some_rows(values) for values in data_sets if is_tall(values) and values.shape[1] > 2]
    if not tested:
        return False
    correlations = []
    for values in tested:
        sizes = standardised(np.minimum(np.abs(whitened(standardised(values.T))), 3))
        correlations.append(np.median((sizes @ sizes.T)[np.tri(len(sizes), k=-1, dtype=bool)]) / len(values))
    rows = np.array([len(values) for values in tested])
    return bool(rows @ correlations / rows.sum() > LEAST_CORRELATION + 2 / np.sqrt(rows.sum()))


def levelled(values: Floats) -> Floats:
    """Centred values with each row divided by its own scale, as a Student-t fit weighs it."""
    if not is_tall(values):
        return values
    levelled, size = values, values.shape[1]
    for _ in range(PASSES):
        distances = (values @ np.linalg.pinv(levelled.T @ levelled / len(values), hermitian=True) * values).sum(
            axis=1
        )
        levelled = values * np.sqrt((TAILS + size) / (TAILS + distances))[:, None]
    return levelled
