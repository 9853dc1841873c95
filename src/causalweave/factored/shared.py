"""A variable's evidence when the data sets share its weights, and each has its own noise variance.

With one data set this is the BGe score up to a function of the number of parents, so Markov-equivalent graphs tie.
"""

import math

from causalweave.arrays import Floats
from causalweave.factored.data import Data
from causalweave.factored.noise import fit_level, size_evidence
from causalweave.factored.priors import Priors
from causalweave.factored.regression import (
    COLUMN,
    PRECISION,
    RESIDUAL,
    RIDGE,
    ROWS,
    SUPPORT,
    VOLUME,
    Fit,
    sweep_in,
)
from causalweave.inference.compiled import kernel

REWEIGHTINGS = 6
# The data sets' relative precisions, where separate weights keep their determinants.
SHARE = VOLUME


@kernel
def fit_shared(data: Data, priors: Priors, fit: Fit, effect: int, block: Floats) -> tuple[float, float]:
    """The log evidence and the noise level, by least squares reweighted with each data set's precision."""
    count, gram, rows, by_data_set = len(block) - 1, data.gram, fit.by_data_set[ROWS], fit.by_data_set
    level, own_ridge = priors.noise[effect], priors.noise[effect] / priors.weight_variance
    all_rows = volume = precision = 0.0
    for k in range(len(rows)):
        by_data_set[SHARE, k] = rows[k] > 0
        all_rows += rows[k]
    for reweighting in range(REWEIGHTINGS):
        for a in range(count + 1):
            for b in range(count + 1, block.shape[1]):
                block[a, b] = 0.0
            for b in range(a + 1):
                total = 0.0
                for k in range(len(rows)):
                    total += by_data_set[SHARE, k] * gram[fit.parents[COLUMN, a], fit.parents[COLUMN, b], k]
                block[a, b] = block[b, a] = total
        volume = 0.0
        for a in range(count):
            block[a, a] += fit.by_parent[RIDGE, a]
            volume += sweep_in(block, a, fit.by_parent[RIDGE, a])
            fit.active[0, a] = True

        penalty = 0.0 if priors.equal_variance else own_ridge
        for a in range(count):
            penalty += fit.by_parent[RIDGE, a] * block[a, count] ** 2
        for k in range(len(rows)):
            by_data_set[RESIDUAL, k] = penalty * rows[k] / (all_rows * by_data_set[SHARE, k]) if rows[k] else 0.0
        for a in range(count + 1):
            for b in range(a + 1):
                product = (block[a, count] if a < count else -1.0) * (block[b, count] if b < count else -1.0)
                product *= 1 if a == b else 2
                for k in range(len(rows)):
                    by_data_set[RESIDUAL, k] += product * gram[fit.parents[COLUMN, a], fit.parents[COLUMN, b], k]
        level = fit_level(by_data_set, level, priors.equal_variance)

        precision = change = 0.0
        for k in range(len(rows)):
            precision += by_data_set[PRECISION, k] * rows[k] / all_rows
        for k in range(len(rows)):
            change += (by_data_set[PRECISION, k] / precision / by_data_set[SHARE, k] - 1) ** 2 if rows[k] else 0.0
        if change * count < 0.01 * len(rows) or reweighting == REWEIGHTINGS - 1:
            break
        for k in range(len(rows)):
            by_data_set[SHARE, k] = by_data_set[PRECISION, k] / precision * (rows[k] > 0)

    for a in range(count):
        fit.by_parent[SUPPORT, a] = -precision * block[a, count] ** 2 / block[a, a] / 2
    evidence = size_evidence(by_data_set, level, priors.equal_variance) - volume / 2
    if not priors.equal_variance:
        # Without this term, the graph from which the usual noise was learned would beat its equivalents.
        evidence += count / 2 * math.log(precision * priors.noise[effect])
    return evidence, 1 / precision
