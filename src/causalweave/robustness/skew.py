"""Positive, skewed readings whose logarithms are more nearly linear in each other."""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.problem import Problem
from causalweave.robustness.rows import is_tall, some_rows, standardised

# Below this ratio of spread to size, a logarithm is nearly a straight line.
LEAST_VARIATION = 0.2
LEAST_GAIN, MOST_SKEW_LEFT = 0.05, 0.7
PAIRS = 30
FIRST_LOOK = 100  # rows


def needs_logarithm(problem: Problem) -> Bools:
    """The variables to take logarithms of.

    They must become less skewed, but that alone is no reason, since noise can be skewed too. Bending a straight
    relation weakens its correlation, and lowers the information that a line with independent noise captures.
    Skewed noise can fool either sign alone, so the logarithms must win on both.
    """
    nothing = np.zeros(problem.size, bool)
    # A few rows usually show both signs already.
    if not (_of_one_sign(problem, FIRST_LOOK).any() and (chosen := _of_one_sign(problem, None)).any()):
        return nothing
    measures = np.zeros((2, 3))
    for sample in problem.samples:
        if sample.mean is not None and is_tall(sample.values):
            varying = np.diag(sample.covariance) > 0
            readings, here = (some_rows(sample.values) + sample.mean)[:, varying], chosen[sample.observed][varying]
            pairs = _strongest_pairs(readings)
            measures[0] += _information(readings, pairs), _dependence(readings), _skew(readings[:, here])
            readings[:, here] = np.log(np.abs(readings[:, here]))
            measures[1] += _information(readings, pairs), _dependence(readings), _skew(readings[:, here])
    (plain, plain_dependence, plain_skew), (logged, logged_dependence, logged_skew) = measures
    straighter = (
        logged > (1 + LEAST_GAIN) * max(plain, 0) + 5 and logged_dependence > (1 + LEAST_GAIN) * plain_dependence
    )
    return chosen if straighter and logged_skew < MOST_SKEW_LEFT * plain_skew else nothing


def logarithms(readings: Floats, typical: Floats) -> Floats:
    """Logarithms scaled to slope 1 at the typical reading, so that weights keep the variables' own units there."""
    return typical * np.log(readings / typical)


def _of_one_sign(problem: Problem, rows: int | None) -> Bools:
    """The variables that keep their sign in each data set's first rows, and vary enough for a logarithm to bend."""
    positive, negative = np.ones((2, problem.size), bool)
    varied = np.zeros(problem.size, bool)
    for sample in problem.samples:
        if sample.mean is None or not len(sample.values):
            positive[sample.observed] = negative[sample.observed] = False
            continue
        spread = np.sqrt(np.diag(sample.covariance))
        readings = np.add(sample.values[:rows].T, sample.mean[:, None], order="C")
        positive[sample.observed] &= readings.min(axis=1) > 1e-9 * spread
        negative[sample.observed] &= readings.max(axis=1) < -1e-9 * spread
        varied[sample.observed] |= spread > LEAST_VARIATION * np.abs(sample.mean)
    return (positive | negative) & varied


def _dependence(values: Floats) -> float:
    """The Gaussian log likelihood that the correlations add."""
    return float(-len(values) / 2 * np.linalg.slogdet(np.atleast_2d(np.corrcoef(values.T)))[1])


def _strongest_pairs(values: Floats) -> Ints:
    """The pairs (2, count) with the largest rank correlations, which are the same on either scale."""
    strength = np.abs(np.atleast_2d(np.corrcoef(values.argsort(axis=0).argsort(axis=0).T)))
    pairs = np.array(np.triu_indices(len(strength), 1))
    return pairs[:, np.argsort(-strength[*pairs])[: min(len(strength), PAIRS)]]


def _information(values: Floats, pairs: Ints) -> float:
    """The log likelihood that a line with independent noise adds to each pair, in its better direction."""
    one, other = standardised(values.T)[pairs]
    slope = (one * other).mean(axis=1, keepdims=True)
    gains = [_entropy(effect) - _entropy(effect - slope * cause) for cause, effect in ((one, other), (other, one))]
    return float(len(values) * np.maximum(*gains).sum())


def _entropy(rows: Floats) -> Floats:
    """Vasicek's estimate from the spacing of sorted values, up to a constant."""
    ordered, gap = np.sort(rows, axis=1), int(np.sqrt(rows.shape[1]))
    ordered = np.pad(ordered, ((0, 0), (gap, gap)), mode="edge")
    return np.log(ordered[:, 2 * gap :] - ordered[:, : -2 * gap] + 0.01).mean(axis=1)


def _skew(values: Floats) -> float:
    scores = standardised(values.T)
    return float(np.abs((scores * scores * scores).sum(axis=1)).sum())
