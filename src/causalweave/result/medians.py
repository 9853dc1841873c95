"""A median over data sets, of which only some have a value."""

import numpy as np

from causalweave.arrays import Bools, Floats


def median(values: Floats, counted: Bools | bool = True) -> Floats:
    """Of the finite, counted values in each column; NaN if there are none. NumPy's own is ten times slower."""
    counted = np.isfinite(values) & counted
    ordered, counts = np.sort(np.where(counted, values, np.nan), axis=0), counted.sum(axis=0)
    columns = np.arange(len(counts))
    return (ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / 2
