"""The priors that a variable's score reads. Those here are only a start: `learning` replaces them."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats
from causalweave.factored.data import SEVERED, Data
from causalweave.problem import Problem

# How a link's weights relate between data sets: one weight, weights around a mean, or unrelated weights.
SHARED, SIMILAR, UNRELATED = range(3)
# Where a variable is constant or exactly determined, its noise variance is taken to be this.
LEAST_NOISE = 1e-12
GAUSSIAN = np.zeros((2, 2))  # the `shape_variance` of noise without a shape


class Priors(NamedTuple):
    kind: int
    equal_variance: bool
    noise: Floats  # (d,): each variable's usual noise variance, the unit in which weights are judged
    shape_variance: Floats  # (odd and even, between data sets and shared); zeros if the noise is Gaussian
    weight_variance: float  # around the link's mean, in units of the effect's noise over the cause's
    mean_variance: float = 0.25  # of a link's mean weight in standard units, for similar weights
    presence: float = 0.5  # the chance that a data set has a link of the union
    hollow: float = 0.5  # the share of unrelated weights whose prior is w^2 times a normal, and so avoids zero
    steadiness: float = 20.0  # the degrees of freedom that tie a variable's noise variances to one level


def starting_priors(problem: Problem, data: Data, kind: int) -> Priors:
    variances = (data.gram[data.response, data.response] / data.rows)[:, : data.real]
    variances = np.where(data.roles[:, : data.real] == SEVERED, variances.max(axis=1, keepdims=True), variances)
    # Causes only add variance, so the quieter data sets, and the quieter variables, are nearest to pure noise.
    noise = np.sort(variances)[:, data.real // 4].clip(LEAST_NOISE)
    if problem.equal_variance:
        relative = (problem.scale / problem.scale.max()) ** 2
        noise = np.sort(noise * relative)[problem.size // 8] / relative
    priors = Priors(kind, bool(problem.equal_variance), noise, GAUSSIAN, weight_variance=1.0)
    return priors._replace(weight_variance=0.02, presence=0.9) if kind == SIMILAR else priors
