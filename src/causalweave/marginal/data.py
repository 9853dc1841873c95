"""The data sets laid over all the variables, with zeros where one did not measure."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.problem import Problem

# The shape statistics are the only cost that grows with the rows, and this many already show any usual shape.
SHAPE_ROWS = 3000


class Data(NamedTuple):
    rows: Floats  # (M,): degrees of freedom
    hidden: Bools  # (M, d)
    covariances: Floats  # (M, d, d)
    values: Floats  # (d, rows kept), float32, one data set after another
    value_starts: Ints  # (M + 1,)
    value_covariances: Floats  # (M, d, d): of the rows kept
    shape_rows: Floats  # (M,)


def lay_out(problem: Problem) -> Data:
    count, size = len(problem.samples), problem.size
    hidden = np.ones((count, size), bool)
    covariances = np.zeros((count, size, size))
    values = []
    for m, sample in enumerate(problem.samples):
        hidden[m, sample.observed] = False
        covariances[m][np.ix_(sample.observed, sample.observed)] = sample.covariance
        kept = sample.values[
            np.linspace(0, len(sample.values) - 1, min(len(sample.values), SHAPE_ROWS)).astype(int)
        ]
        values.append(np.zeros((size, len(kept))))
        values[m][sample.observed] = (kept - kept.mean(axis=0)).T
    lengths = np.array([block.shape[1] for block in values])
    return Data(
        rows=np.array([sample.rows - 1.0 for sample in problem.samples]),
        hidden=hidden,
        covariances=covariances,
        values=np.hstack(values, dtype=np.float32),
        value_starts=np.append(0, np.cumsum(lengths)),
        value_covariances=np.array([block @ block.T / block.shape[1] for block in values]),
        shape_rows=lengths - 1.0,
    )
