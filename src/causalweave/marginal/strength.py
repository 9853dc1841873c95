"""What real edges' weights look like: most lie around one typical size, of either sign.

A prior centred on zero favours barely visible edges, which mostly fit noise. Fits keep such a prior because it
has one peak; the evidence is then corrected, edge by edge, to a mixture of it and peaks at ±typical size.
"""

import math

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.compact import compiled

SHARE, SIZE, VARIANCE = range(3)
# The guess that learning starts from. It counts as this many edges, and a few edges always stay unexplained.
START, START_EDGES = np.array([0.7, 0.45, 0.04]), 4.0


@compiled
def peak_factor(strength: Floats, mean: float, variance: float, curvature: float) -> float:
    """How much better the mixture explains one weight than the centred prior alone.

    mean, variance: the weight's posterior under the centred prior, whose precision is `curvature`.
    """
    precision, pull = max(1 / variance - curvature, 0.0), abs(mean) / variance
    size, widening = strength[SIZE], 1 + precision * strength[VARIANCE]
    centred = pull * pull / (precision + curvature)
    peak = (pull * pull * strength[VARIANCE] + 2 * pull * size - precision * size * size) / widening
    both_signs = (1 + math.exp(-2 * pull * size / widening)) / 2
    odds = both_signs * math.exp((peak - centred) / 2) * math.sqrt((1 + precision / curvature) / widening)
    return 1 + strength[SHARE] * (odds - 1)


def learn_strength(
    strength: Floats, means: Floats, variances: Floats, prior_variance: float, graphs: int
) -> Floats:
    """A few EM steps on the well-measured weights of `graphs` graphs."""
    measured = variances < prior_variance / 10
    sizes, variances = np.abs(means[measured]), variances[measured]
    guess = START_EDGES * graphs
    for _ in range(3):
        factors = np.array(
            [peak_factor(strength, *edge, 1 / prior_variance) for edge in zip(sizes, variances, strict=True)]
        )
        typical = 1 - (1 - strength[SHARE]) / factors
        count = typical.sum() + guess
        size = (typical @ sizes + guess * START[SIZE]) / count
        variance = (typical @ (sizes - size) ** 2 + guess * START[VARIANCE]) / count
        strength = np.array([(typical.sum() + guess * START[SHARE]) / (len(sizes) + guess), size, variance])
    return strength
