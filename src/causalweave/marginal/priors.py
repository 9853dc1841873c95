"""Priors on weights, noise shifts and noise shapes."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from causalweave.arrays import Floats
from causalweave.marginal.strength import START
from causalweave.problem import Problem

# Of a log noise variance in standard units: wide enough for a root (0) and for a nearly determined variable.
LEVEL_CENTRE, LEVEL_VARIANCE = -0.5, 1.0


@dataclass(frozen=True)
class Priors:
    """The defaults are only a start: `learning` replaces them."""

    problem: Problem
    weight_variance: float = 0.25
    strength: Floats = field(default_factory=START.copy)
    shift_variance: float = 0.1  # of a log noise variance between data sets
    # (odd and even, between data sets and shared); zeros if the noise is Gaussian
    shape_variance: Floats = field(default_factory=lambda: np.full((2, 2), 0.01))

    @cached_property
    def centre(self) -> Floats:
        """The prior mean of every parameter, laid out as in a window on all the variables."""
        centre = np.zeros((len(self.problem.samples) + 1, self.problem.size + 1, self.problem.size))
        centre[-1, -1] = LEVEL_CENTRE
        return centre

    @cached_property
    def variance(self) -> Floats:
        variance = np.full_like(self.centre, self.weight_variance)
        variance[:-1, -1] = self.shift_variance
        variance[-1, -1] = LEVEL_VARIANCE
        return variance
