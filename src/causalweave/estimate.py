"""What an estimator returns: arrays in standard units, with causes in rows and effects in columns."""

from dataclasses import dataclass
from typing import Any

from causalweave.arrays import Bools, Floats, Ints

# With less information than this, even a weight of 0.4 standard deviations stays within two standard errors.
LEAST_INFORMATION = 25.0


@dataclass(frozen=True)
class Edges:
    """Four arrays of one shape."""

    probabilities: Floats
    weights: Floats  # given that the edge is there; valid wherever the edge could be listed
    low: Floats  # the 95% interval of that weight
    high: Floats

    def __getitem__(self, index: Any) -> "Edges":
        return Edges(self.probabilities[index], self.weights[index], self.low[index], self.high[index])


@dataclass(frozen=True)
class Separate:
    """Each data set's own version of every edge in play, in the order of the problem's samples."""

    causes: Ints  # (E,)
    effects: Ints
    edges: Edges  # (data sets, E)


@dataclass(frozen=True)
class Draws:
    """Whole weighted graphs, drawn from the posterior or fitted to resamples, for averaging effects."""

    causes: Ints  # (E,): every edge that some draw has, among the measured variables
    effects: Ints
    weights: Floats  # (draws, 1 or data sets, E), float32; 0 where a draw lacks the edge


@dataclass(frozen=True)
class Estimate:
    edges: Edges  # (d, d). With separate weights: the union of the data sets' graphs, and typical weights
    unknown: Bools  # symmetric: pairs on which the data cannot speak
    converged: bool  # whether the chains agreed
    timed_out: bool  # whether the time limit stopped them
    rated: bool = True  # False for a single fit, whose probabilities are only 0 or 1
    separate: Separate | None = None  # None if the weights are shared
    evidence_for_separate: float | None = None  # the log Bayes factor behind an automatic choice of weights
    hidden: Edges | None = None  # (hidden causes in use, d), each of unit variance
    draws: Draws | None = None
    confounded: Floats | None = None  # the chance that an edge only stands in for a common cause not allowed for
