"""Data sets that share their means.

Centring each data set costs it a row, which matters when it has ten. If the means differ by no more than chance,
all are centred on one origin instead, and get that row back.
"""

from dataclasses import replace

import numpy as np

from causalweave.arrays import Floats
from causalweave.estimate import Draws
from causalweave.problem import Problem

FEW_ROWS = 30
FALSE_ALARMS = 0.01
# Correlated variables stray together, so their mean squared score is known only roughly.
PLAUSIBLE_SCORES = (0.5, 1.5)


def may_share_means(problem: Problem) -> bool:
    """Whether it matters, and neither any one mean nor all together stray more, or less, than chance would."""
    samples = problem.samples
    rows = np.array([[sample.rows] for sample in samples])
    if len(rows) == 1 or np.median(rows) >= FEW_ROWS or any(s.mean is None or len(s.targets) for s in samples):
        return False
    from scipy.special import ndtri, stdtr

    means = np.array([sample.mean for sample in samples])
    precisions = rows / np.array([np.diag(sample.covariance) for sample in samples]).clip(1e-100)
    errors = (means - np.average(means, axis=0, weights=precisions)) * np.sqrt(precisions)
    tails = stdtr(rows - 1, -np.abs(errors))
    mean_square = (ndtri(tails) ** 2).sum() / (tails.size - problem.size)
    return bool(
        2 * tails.min() * tails.size > FALSE_ALARMS and PLAUSIBLE_SCORES[0] < mean_square < PLAUSIBLE_SCORES[1]
    )


def with_common_means(problem: Problem, draws: Draws, noise: Floats) -> Problem:
    """Centred on the origin under which these weighted graphs leave the smallest mean residuals."""
    from scipy.sparse import coo_array

    size, samples = problem.size, problem.samples
    means = np.array([sample.mean for sample in samples])
    means -= means[0]
    count, variables = len(draws.weights), np.arange(size)
    # One equation for each draw and effect: its mean, less its parents' weighted means.
    equations = (size * np.arange(count)[:, None] + np.append(variables, draws.effects)).ravel()
    terms = np.tile(np.append(variables, draws.causes), count)
    information, pull = np.zeros((size, size)), np.zeros(size)
    for number, sample in enumerate(samples):
        factors = np.hstack([np.ones((count, size)), -draws.weights[:, number % draws.weights.shape[1]]]).ravel()
        residuals = coo_array((factors / np.sqrt(noise[equations % size]), (equations, terms))).tocsr()
        own = sample.rows * (residuals.T @ residuals).toarray()
        information += own
        pull += own @ means[number]

    regained, shifted = 1 - 1 / len(samples), []
    for sample, offset in zip(samples, means - np.linalg.solve(information, pull), strict=True):
        gram = (sample.rows - 1) * sample.covariance + sample.rows * np.outer(offset, offset)
        shifted.append(replace(sample, rows=sample.rows + regained, covariance=gram / (sample.rows - 1 + regained)))
    return replace(problem, samples=tuple(shifted))
