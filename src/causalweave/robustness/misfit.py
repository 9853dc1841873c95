"""How far each edge's noise term still depends on its cause. Under the model it does not at all."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.problem import Problem
from causalweave.robustness.rows import some_rows

TESTED_ROWS = 10_000  # over all the data sets
LEAST_ROWS = 50
SIGNIFICANT = 3.0  # standard errors


class Misfit(NamedTuple):
    """Squared correlations beyond what chance gives, for each edge; 0 where no data set can show them."""

    bend: Floats  # of the noise with curved functions of the cause
    fan: Floats  # of the noise's size with the cause and with its size


def misfit(problem: Problem, graph: Bools) -> Misfit:
    """For the edges of `graph`, in the order of `np.nonzero`, from data sets that hold all the effect's causes."""
    causes, effects = np.nonzero(graph)
    squares, tests, rows = np.zeros((2, len(causes))), np.zeros(len(causes)), np.zeros(len(causes))
    for sample in problem.samples:
        values = some_rows(sample.values, max(TESTED_ROWS // len(problem.samples), 4 * LEAST_ROWS))
        usable = np.zeros(problem.size, bool)
        usable[sample.observed] = values.std(axis=0) > 0 if len(values) >= LEAST_ROWS else False
        whole = usable & ~graph[~usable].any(axis=0) & (10 * graph.sum(axis=0) < len(values))
        whole[sample.severed] = False
        if (tested := whole[effects]).any():
            place = np.cumsum(np.isin(np.arange(problem.size), sample.observed)) - 1
            squares[:, tested] += len(values) * _squared_correlations(
                values, place[causes[tested]], place[effects[tested]]
            )
            tests[tested] += 2
            rows[tested] += len(values)
    return Misfit(*((squares - tests - SIGNIFICANT * np.sqrt(2 * tests) - 2) / np.maximum(rows, 1)).clip(0))


def _squared_correlations(values: Floats, causes: Ints, effects: Ints) -> Floats:
    """Bend and fan, each a sum of two terms. All functions are bounded, so that no single row decides."""
    scores = _standard(values.T)
    noise = np.zeros_like(scores)
    for effect in np.unique(effects):
        parents = scores[causes[effects == effect]]
        fit = np.linalg.solve(parents @ parents.T + 1e-9 * np.eye(len(parents)), parents @ scores[effect])
        noise[effect] = scores[effect] - fit @ parents
    noise = _standard(noise)
    level, size = _standard(np.tanh(scores / 2)), _standard(np.tanh(np.abs(scores) / 2))
    bent = _basis(scores, level, size)
    fanned = _basis(level, size)
    noise_size = _standard(np.tanh(np.abs(noise) / 2))
    bend = sum(np.einsum("er,er->e", noise[effects], term[causes]) ** 2 for term in bent[1:])
    fan = sum(np.einsum("er,er->e", noise_size[effects], term[causes]) ** 2 for term in fanned)
    return np.array([bend, fan]) / len(values) ** 2


def _basis(*terms: Floats) -> list[Floats]:
    """The terms made uncorrelated with the earlier ones, variable by variable."""
    basis: list[Floats] = []
    for term in terms:
        for earlier in basis:
            term = term - earlier * (term * earlier).mean(axis=1, keepdims=True)
        basis.append(_standard(term))
    return basis


def _standard(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / np.sqrt(np.einsum("ij,ij->i", centred, centred)[:, None] / rows.shape[1] + 1e-12)
