"""How far each edge's noise term still depends on its cause. Under the model it does not at all."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.problem import Problem
from causalweave.robustness.rows import some_rows, standardised

TESTED_ROWS = 10_000  # over all the data sets
LEAST_ROWS = 50
SIGNIFICANT = 3.0  # standard errors
RIDGE = 1e-10  # the functions of a cause with two values are all one
CELLS_AT_ONCE = 30_000  # that stay in the cache


class Misfit(NamedTuple):
    """Squared correlations beyond what chance gives, for each edge; 0 where no data set can show them."""

    bend: Floats  # of the noise with curved functions of the cause
    fan: Floats  # of the noise's size with the cause and with its size


def misfit(problem: Problem, graph: Bools) -> Misfit:
    """For the edges of `graph`, in the order of `np.nonzero`, from data sets that hold all the effect's causes."""
    causes, effects = np.nonzero(graph)
    squares, tests, rows = np.zeros((2, len(causes))), np.zeros(len(causes)), np.zeros(len(causes))
    counts = graph.sum(axis=0)
    for sample in problem.samples:
        values = some_rows(sample.values, max(TESTED_ROWS // len(problem.samples), 4 * LEAST_ROWS))
        if len(values) < LEAST_ROWS:
            continue
        scores, usable = standardised(values.T), np.zeros(problem.size, bool)
        usable[sample.observed] = (scores != scores[:, :1]).any(axis=1)
        whole = usable & ~graph[~usable].any(axis=0) & (10 * counts < len(values))
        whole[sample.severed] = False
        if (tested := whole[effects]).any():
            ends = np.searchsorted(sample.observed, [causes[tested], effects[tested]])
            squares[:, tested] += len(values) * _squared_correlations(scores, *ends)
            tests[tested] += 2
            rows[tested] += len(values)
    return Misfit(*((squares - tests - SIGNIFICANT * np.sqrt(2 * tests) - 2) / np.maximum(rows, 1)).clip(0))


def _squared_correlations(scores: Floats, causes: Ints, effects: Ints) -> Floats:
    """Bend and fan, each a sum of two terms. All functions are bounded, so that no single row decides."""
    rows, level = scores.shape[1], np.tanh(scores / 2)
    terms = np.stack([scores, standardised(level), standardised(np.abs(level))], axis=1)
    among = np.vecdot(terms[:, :, None], terms[:, None]) / rows + RIDGE * np.eye(3)
    with_noise = np.zeros((len(causes), 3, 2))  # each edge's terms, with the noise and with its size
    for edges in _families(effects, max(CELLS_AT_ONCE // rows, 1)):
        own, effect = terms[causes[edges]], scores[effects[edges[:, 0]], None]
        parents = own[:, :, 0]
        fit = np.linalg.solve(parents @ parents.mT + 1e-9 * np.eye(edges.shape[1]), parents @ effect.mT)
        noise = standardised(effect - fit.mT @ parents)
        both = np.concatenate([noise, standardised(np.tanh(np.abs(noise) / 2))], axis=1)
        with_noise[edges] = np.vecdot(own[..., None, :], both[:, None, None]) / rows
    # Solving by a Cholesky factor frees each term of the earlier ones.
    bend = np.linalg.solve(np.linalg.cholesky(among)[causes], with_noise[:, :, :1])[:, 1:]
    fan = np.linalg.solve(np.linalg.cholesky(among[:, 1:, 1:])[causes], with_noise[:, 1:, 1:])
    return (np.array([bend, fan]) ** 2).sum(axis=(2, 3))


def _families(effects: Ints, most: int) -> Iterator[Ints]:
    """The edges as arrays (effects, their causes), of about `most` edges at most."""
    order = np.argsort(effects, kind="stable")
    counts = np.bincount(effects)[effects[order]]
    for count in set(counts.tolist()):
        edges, step = order[counts == count].reshape(-1, count), max(most // count, 1)
        yield from (edges[first : first + step] for first in range(0, len(edges), step))
