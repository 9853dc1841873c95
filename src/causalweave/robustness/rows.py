"""Views of a data set's rows that the tests for flaws share."""

import numpy as np

from causalweave.arrays import Floats

TESTED_ROWS = 3000
FLAT = 1e-12  # a deviation in standard units that is only rounding


def some_rows(values: Floats, most: int = TESTED_ROWS) -> Floats:
    """Evenly spaced rows, so that a test's cost does not grow with the data."""
    return values[:: -(-len(values) // most) or 1]


def standardised(rows: Floats) -> Floats:
    """Along the last axis, with mean 0 and variance 1; what is constant becomes 0.

    Variables come first here, since NumPy is several times slower down the columns of a narrow array.
    """
    count = max(rows.shape[-1], 1)
    scores = np.array(rows, order="C")
    scores -= scores.sum(axis=-1, keepdims=True) / count
    scores *= 1 / np.sqrt(np.vecdot(scores, scores)[..., None] / count + FLAT**2)
    return scores


def whitened(scores: Floats) -> Floats:
    """Standardised (variables, rows) made uncorrelated, each as close as can be to its own variable."""
    spectrum, axes = np.linalg.eigh(scores @ scores.T / scores.shape[1])
    return axes / np.sqrt(np.maximum(spectrum, 1e-10)) @ axes.T @ scores


def is_tall(values: Floats) -> bool:
    """Whether there are enough rows to tell one row's own behaviour from the fit of a covariance."""
    return len(values) >= max(50, 5 * values.shape[1])
