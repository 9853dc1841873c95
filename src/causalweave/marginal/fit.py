"""One graph's fit, in arrays that are made once and overwritten by fit after fit."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import compiled
from causalweave.inference.linalg import padded
from causalweave.inference.vectors import LANES, zeros

TIES, PULLS, STEPS = range(3)


class Fit(NamedTuple):
    """For a window of f variables, k of them free, in G groups of data sets, with room for p parameters."""

    graph: Bools  # (f, k)
    parameters: Floats  # as `Window` describes them
    slots: Ints  # (p, 2); unsigned, which spares each use a test for negative indices
    terms: Floats  # (G, p, LANES), from `read_terms`
    means: Floats  # (G, f + k, f, LANES): turn a message into the mean of each variable, then of each noise term
    joint: Floats  # (G, f + k, f + k, LANES): the covariance that the model gives those means
    seen: Floats  # (G, k, f, LANES): the covariance in the data between the noise terms' means and the message
    visible: Floats  # (G, k, LANES): the share of each noise term's variance that the measured variables reveal
    expected: Floats  # (G, f, f, LANES): the variables' second moments, hidden ones included, given the data
    blocks: Floats  # (G, p + 1, p + 1, LANES), as `pool` leaves them
    deviations: Floats  # (3, G, p or k, LANES): the ties and pulls that `pool` takes, and the steps
    pooled: Floats  # (p + 1, p + 1 padded)
    shared_steps: Floats  # (p,): the last step, in case it must be taken back
    squares: Floats  # (2, f, f, LANES): room to work in
    lines: Floats  # (2, p + f + 1, LANES): likewise


@compiled
def blank_fit(count: int, span: int, free: int, edges: int, separate: bool) -> Fit:
    """For `count` data sets, and graphs of at most this many edges."""
    groups, size, both = (count + LANES - 1) // LANES, free + edges, span + free
    return Fit(
        zeros((span, free), np.bool_),
        zeros((count + 1, span + 1, free), np.float64),
        zeros((size, 2), np.uint32),
        zeros((groups, size, LANES), np.float64),
        zeros((groups, both, span, LANES), np.float64),
        zeros((groups, both, both, LANES), np.float64),
        zeros((groups, free, span, LANES), np.float64),
        zeros((groups, free, LANES), np.float64),
        zeros((groups, span, span, LANES), np.float64),
        zeros((groups, size + 1, size + 1, LANES), np.float64),
        zeros((3, groups, size if separate else free, LANES), np.float64),
        zeros((size + 1, padded(size + 1)), np.float64),
        zeros((size,), np.float64),
        zeros((2, span, span, LANES), np.float64),
        zeros((2, size + span + 1, LANES), np.float64),
    )
