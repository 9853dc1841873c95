"""Views of a data set's rows that the tests for flaws share."""

import numpy as np

from causalweave.arrays import Floats

TESTED_ROWS = 3000


def some_rows(values: Floats, most: int = TESTED_ROWS) -> Floats:
    """Evenly spaced rows, so that a test's cost does not grow with the data."""
    return values[:: -(-len(values) // most) or 1]


def whitened(values: Floats) -> Floats:
    """Uncorrelated columns of unit variance, each as close as can be to its own variable."""
    scores = (values - values.mean(axis=0)) / values.std(axis=0)
    spectrum, axes = np.linalg.eigh(scores.T @ scores / len(scores))
    return scores @ (axes / np.sqrt(spectrum.clip(1e-10)) @ axes.T)


def is_tall(values: Floats) -> bool:
    """Whether there are enough rows to tell one row's own behaviour from the fit of a covariance."""
    return len(values) >= max(50, 5 * values.shape[1])
