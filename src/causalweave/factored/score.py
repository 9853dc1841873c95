"""The log evidence of one variable given its parents: all that the search and the sampler know of the model."""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.factored.bits import lowest
from causalweave.factored.data import ALLOWED, KNOWN, REQUIRED, Data
from causalweave.factored.noise import measure_shapes, set_roles, shape_evidence
from causalweave.factored.priors import SHARED, Priors
from causalweave.factored.regression import COLUMN, EVEN_SHAPE, FORCED, MEAN, ODD_SHAPE, RIDGE, Fit, blocks_of
from causalweave.factored.separate import fit_separate
from causalweave.factored.shared import fit_shared
from causalweave.inference.compiled import compiled, kernel


@kernel
def fit_family(data: Data, priors: Priors, fit: Fit, effect: int, sets: Ints, row: int) -> tuple[float, float, int]:
    """The log evidence, the noise level and the number of free parents, for the parents in `sets[row]`."""
    count = 0
    for place in range(sets.shape[1]):
        word, required = sets[row, place], data.constraints[REQUIRED, effect, place]
        if word & ~data.constraints[ALLOWED, effect, place] or required & ~word:
            return -math.inf, 0.0, 0
        word &= ~data.constraints[KNOWN, effect, place]
        while word:
            if count == fit.parents.shape[1] - 1:
                return -math.inf, 0.0, 0
            parent = lowest(word, place)
            fit.parents[COLUMN, count], fit.parents[FORCED, count] = parent, (required >> (parent & 63)) & 1
            fit.by_parent[RIDGE, count] = priors.noise[parent] / priors.weight_variance
            fit.by_parent[MEAN, count] = 0.0
            word &= word - 1
            count += 1
    fit.parents[COLUMN, count] = data.response[effect]
    set_roles(data, priors.steadiness, effect, fit.by_data_set)
    blocks = blocks_of(fit, count)
    if priors.kind == SHARED:
        evidence, level = fit_shared(data, priors, fit, effect, blocks[0])
    else:
        evidence, level = fit_separate(data, priors, fit, effect, blocks)
    if priors.shape_variance[0, 1] > 0:
        measure_shapes(data, priors, fit, blocks)
        evidence += shape_evidence(fit.by_data_set[ODD_SHAPE:], data.value_starts, priors.shape_variance)
    return evidence, level, count


class Survey(NamedTuple):
    evidence: Floats  # (families,)
    levels: Floats
    shapes: Floats  # (families, odd and even, K), if the priors allow for shapes


def survey(data: Data, priors: Priors, fit: Fit, effects: Ints, sets: Ints) -> Survey:
    """Fit many families, each an effect with a set of parents."""
    found = np.empty((len(effects), 2 + 2 * len(data.rows)))
    _survey(data, priors, fit, effects, sets, found)
    return Survey(found[:, 0], found[:, 1], found[:, 2:].reshape(len(effects), 2, -1))


@compiled
def _survey(data: Data, priors: Priors, fit: Fit, effects: Ints, sets: Ints, found: Floats) -> None:
    for row in range(len(effects)):
        found[row, 0], found[row, 1], _ = fit_family(data, priors, fit, effects[row], sets, row)
        for k in range(len(data.rows)):
            found[row, 2 + k] = fit.by_data_set[ODD_SHAPE, k]
            found[row, 2 + len(data.rows) + k] = fit.by_data_set[EVEN_SHAPE, k]
