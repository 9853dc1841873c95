"""What an estimator returns: arrays in standard units, with causes in rows and effects in columns."""

from dataclasses import dataclass

from causalweave.arrays import Bools, Floats


@dataclass(frozen=True)
class Estimate:
    probabilities: Floats  # of each directed edge
    weights: Floats  # of each edge, given that it is there
    low: Floats  # the 95% interval of that weight
    high: Floats
    unknown: Bools  # symmetric: pairs on which the data cannot speak
    converged: bool  # whether the chains agreed
    timed_out: bool  # whether the time limit stopped them
