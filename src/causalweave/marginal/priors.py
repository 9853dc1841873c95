"""Priors on weights, noise shifts and noise shapes, and how the model's description changes them."""

from dataclasses import dataclass, field

import numpy as np

from causalweave.arrays import Floats
from causalweave.marginal.data import Data
from causalweave.marginal.strength import START
from causalweave.problem import Problem

# Of a log noise variance in standard units: wide enough for a root (0) and for a nearly determined variable.
LEVEL_CENTRE, LEVEL_VARIANCE = -0.5, 1.0
TARGET_VARIANCE = 4.0  # an intervention may do anything to its target's noise
OFFSET_VARIANCE = 1.0
STRONG_SHAPES = 10.0
CLAMPED_LEVEL = -10.0
# A parameter with this prior variance is held at its centre.
PINNED = 1e-7


@dataclass(frozen=True)
class Priors:
    """The defaults are only a start: `learning` replaces them."""

    weight_variance: float = 0.25
    spread_variance: float = 0.0  # of a weight between data sets; zero if they share their weights
    strength: Floats = field(default_factory=START.copy)
    shift_variance: float = 0.1  # of a log noise variance between data sets
    # (odd and even, between data sets and shared); zeros if the noise is Gaussian
    shape_variance: Floats = field(default_factory=lambda: np.full((2, 2), 0.01))
    common_level: float = 0.0  # with equal variances: their log, relative to the least variable's variance

    @property
    def shape_weight(self) -> float:
        """The statistics' theory is for nearly Gaussian noise, and overstates the evidence of strong shapes."""
        return 1 / (1 + STRONG_SHAPES * float(self.shape_variance.sum()))

    def moments(self, problem: Problem, data: Data) -> tuple[Floats, Floats]:
        """The prior mean and variance of every parameter, laid out as in a window on all the variables."""
        (count, size), real, measured = data.hidden.shape, len(problem.samples), problem.size
        centre, variance = np.zeros((2, count + 1, size + 1, size))
        variance[:-1, :-1], variance[-1, :-1] = max(self.spread_variance, PINNED), self.weight_variance
        shift_centre, shift_variance = centre[:-1, -1], variance[:-1, -1]
        shift_variance[:real], shift_variance[real:] = self.shift_variance, OFFSET_VARIANCE
        shift_centre[real:] = np.log(data.offset_variances)[:, None]
        centre[-1, -1, :measured], variance[-1, -1, :measured] = LEVEL_CENTRE, LEVEL_VARIANCE
        variance[-1, -1, measured:] = PINNED  # sets the scale of a hidden cause
        if problem.equal_variance:
            centre[-1, -1, :measured] = self.common_level - 2 * np.log(problem.scale / problem.scale.min())
            variance[-1, -1] = shift_variance[:real, :measured] = PINNED
        shift_centre[data.targeted], shift_variance[data.targeted] = 0.0, TARGET_VARIANCE
        shift_centre[data.clamped], shift_variance[data.clamped] = CLAMPED_LEVEL, PINNED
        causes, effects = np.nonzero(np.isfinite(problem.constraints.weights))
        centre[-1, causes, effects], variance[:, causes, effects] = (
            problem.constraints.weights[causes, effects],
            PINNED,
        )
        return centre, variance
