"""Positive, skewed readings whose logarithms are more nearly linear in each other."""

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.problem import Problem
from causalweave.robustness.rows import is_tall, some_rows

# Below this ratio of spread to size, a logarithm is nearly a straight line.
LEAST_VARIATION = 0.2
LEAST_GAIN, MOST_SKEW_LEFT = 0.02, 0.7


def needs_logarithm(problem: Problem) -> Bools:
    """The variables to take logarithms of.

    They must become less skewed. That alone is no reason, since noise can be skewed too. But bending linear relations weakens their
    correlations, so the scale with the stronger ones is the straighter.
    """
    nothing = np.zeros(problem.size, bool)
    positive, negative, varied = ~nothing, ~nothing, nothing.copy()
    for sample in problem.samples:
        if sample.mean is None or not len(sample.values):
            positive[sample.observed] = negative[sample.observed] = False
            continue
        spread = np.sqrt(np.diag(sample.covariance))
        readings = np.add(sample.values.T, sample.mean[:, None], order="C")
        positive[sample.observed] &= readings.min(axis=1) > 1e-9 * spread
        negative[sample.observed] &= readings.max(axis=1) < -1e-9 * spread
        varied[sample.observed] |= spread > LEAST_VARIATION * np.abs(sample.mean)
    chosen = (positive | negative) & varied
    if not chosen.any():
        return nothing
    measures = np.zeros((2, 2))
    for sample in problem.samples:
        if sample.mean is not None and is_tall(sample.values):
            varying = np.diag(sample.covariance) > 0
            readings, here = (some_rows(sample.values) + sample.mean)[:, varying], chosen[sample.observed][varying]
            measures[0] += _dependence(readings), _skew(readings[:, here])
            readings[:, here] = np.log(np.abs(readings[:, here]))
            measures[1] += _dependence(readings), _skew(readings[:, here])
    (plain, plain_skew), (logged, logged_skew) = measures
    straighter = logged > (1 + LEAST_GAIN) * plain + 1
    return chosen if straighter and logged_skew < MOST_SKEW_LEFT * plain_skew else nothing


def logarithms(readings: Floats, typical: Floats) -> Floats:
    """Logarithms scaled to slope 1 at the typical reading, so that weights keep the variables' own units there."""
    return typical * np.log(readings / typical)


def _dependence(values: Floats) -> float:
    """The log likelihood that the correlations add."""
    return float(-len(values) / 2 * np.linalg.slogdet(np.atleast_2d(np.corrcoef(values.T)))[1])


def _skew(values: Floats) -> float:
    scores = (values - values.mean(axis=0)) / values.std(axis=0)
    return float(np.abs((scores * scores * scores).sum(axis=0)).sum())
