"""The pairs on which the data cannot speak, judged from one fitted weight matrix.

Every parameter moves a data set's covariance by u v' + v u', for two vectors of its own. With P the inverse of that
covariance, the information between two parameters is rows * (u'P u2 v'P v2 + u'P v2 v'P u2).
"""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.estimate import LEAST_INFORMATION
from causalweave.problem import Problem, Sample
from causalweave.structure import mixing

LEAST_NOISE = 0.05


def blind_pairs(problem: Problem, weights: Floats, apart: Bools) -> Bools:
    """Of the pairs measured `apart`, those where an edge would go unnoticed, with every other parameter free.

    `weights` is (variables + hidden causes, variables), in standard units.
    """
    if not apart.any():
        return apart
    size, present = problem.size, weights != 0
    fitted = np.argwhere(present)
    probes = np.argwhere(apart & ~present[:size] & ~present[:size].T)
    parts = [_information(sample, weights, fitted, probes) for sample in problem.samples]
    among_fitted, between, of_probes = (sum(part) for part in zip(*parts, strict=True))
    covariance = np.linalg.inv(among_fitted + np.eye(len(fitted)))  # a standard weight is of order one
    information = np.full(weights.shape, np.inf)
    information[present] = 1 / np.diag(covariance)
    information[tuple(probes.T)] = of_probes - (between * (covariance @ between)).sum(axis=0)
    blind = apart & (information[:size] < LEAST_INFORMATION)
    return blind | blind.T


def _information(sample: Sample, weights: Floats, fitted: Ints, probes: Ints) -> tuple[Floats, Floats, Floats]:
    """Among the fitted edges, between them and the probes, and of each probe, with the noise variances free."""
    terms, size = weights.shape
    effects = np.hstack([mixing(weights), np.eye(terms)[:, size:]])  # of each noise term, on hidden causes too
    # The noise variances that give every variable a variance of about one.
    noise = np.linalg.lstsq(effects.T**2, np.ones(terms))[0].clip(LEAST_NOISE)
    covariance = (effects.T * noise) @ effects
    seen = sample.observed
    vectors = np.vstack([covariance[:, seen], effects[:, seen]])
    products = vectors @ np.linalg.solve(covariance[np.ix_(seen, seen)], vectors.T)

    def information(first: Ints, second: Ints) -> Floats:
        (u, v), (u2, v2) = np.moveaxis(first, -1, 0), np.moveaxis(second, -1, 0)
        return sample.rows * (products[u, u2] * products[v, v2] + products[u, v2] * products[v, u2])

    shift = np.array([0, terms])
    variances, fitted, probes = np.tile(terms + np.arange(terms), (2, 1)).T, fitted + shift, probes + shift
    free = np.linalg.inv(information(variances[:, None], variances) + np.eye(terms))
    by_fitted, by_probes = (information(variances[:, None], edges) for edges in (fitted, probes))
    return (
        information(fitted[:, None], fitted) - by_fitted.T @ free @ by_fitted,
        information(fitted[:, None], probes) - by_fitted.T @ free @ by_probes,
        information(probes, probes) - (by_probes * (free @ by_probes)).sum(axis=0),
    )
