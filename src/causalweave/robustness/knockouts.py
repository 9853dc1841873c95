"""Interventions that nobody declared, but that cannot be missed."""

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.problem import Problem

COLLAPSE, ALIKE = 8.0, 2.0  # ratios of variances
LEAST_ROWS = 50
ALIKE_SHARE = 0.6


def collapsed(problem: Problem) -> Bools:
    """(data sets, d): variables that nearly stop varying in one data set, while most others vary as usual.

    Taken for an ordinary change of noise, that is best explained by making the variable a root, which would turn
    every edge above it.
    """
    variances = np.full((len(problem.samples), problem.size), np.nan)
    for row, sample in zip(variances, problem.samples, strict=True):
        if sample.rows >= LEAST_ROWS:
            row[sample.observed] = np.diag(sample.covariance)
            row[sample.targets] = np.nan
    count = np.isfinite(variances).sum(axis=0)
    usual = np.sort(variances, axis=0)[count // 2, np.arange(problem.size)]
    ratios = np.where(count > 1, variances / usual, np.nan)
    alike, compared = (ratios > 1 / ALIKE) & (ratios < ALIKE), np.isfinite(ratios)
    # Where variances differ as a rule, as between cohorts with their own weights, no one of them stands out.
    settled = (alike.sum(axis=1) >= ALIKE_SHARE * compared.sum(axis=1)).all()
    found = (ratios < 1 / COLLAPSE) & (alike.sum(axis=0) >= count - 1 - count // 5) & settled
    if found.any():
        # Merely losing its causes would leave a variable its own noise.
        found &= variances < _least_noise(problem, alike) / ALIKE
    return found


def _least_noise(problem: Problem, usual: Bools) -> Floats:
    """The least variance that the other variables leave unexplained, over the data sets where it is as usual."""
    noise = np.full(usual.shape, np.inf)
    for row, sample in zip(noise, problem.samples, strict=True):
        row[sample.observed] = 1 / np.diag(np.linalg.inv(sample.covariance + 1e-9 * np.eye(len(sample.observed))))
    return noise.min(axis=0, where=usual, initial=np.inf)
