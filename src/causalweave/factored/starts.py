"""Where the chains start. If many variables nearly determine each other, a search from nothing can go astray."""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.factored.bits import packed, unpacked
from causalweave.factored.data import ALLOWED, Data
from causalweave.inference.mean_shifts import responses
from causalweave.problem import Problem
from causalweave.structure import extend_reach

MOST_PARENTS = 10
CLEAR = 4.0  # standard errors
MOST_ORDERED_VARIABLES, ROWS_FOR_EACH = 100, 20


def starts(problem: Problem, data: Data) -> tuple[Ints, Ints]:
    """The required edges with those from each target to what moved with it; and those with a regression's too."""
    allowed = unpacked(data.constraints[ALLOWED])
    plain = _extended(problem.constraints.required, np.abs(responses(problem)) * allowed)
    return packed(plain), packed(_extended(plain, _ordered_regression(problem) * allowed))


def _ordered_regression(problem: Problem) -> Floats:
    """The clear t statistics of each variable on those that are correlated with fewer others.

    Whatever is correlated with a cause is correlated with its effects too, so causes tend to come first.
    """
    size, rows = problem.size, sum(sample.rows for sample in problem.samples)
    statistics = np.zeros((size, size))
    if size > MOST_ORDERED_VARIABLES or rows < ROWS_FOR_EACH * size:
        return statistics
    pooled = sum(sample.rows * sample.covariance for sample in problem.samples) / rows + 1e-9 * np.eye(size)
    order = np.argsort((rows * pooled**2 > CLEAR**2).sum(axis=1), kind="stable")
    equations = np.linalg.inv(np.linalg.cholesky(pooled[np.ix_(order, order)]))
    errors = np.sqrt(np.cumsum(equations**2, axis=0)[:-1] / rows)
    statistics[np.ix_(order, order[1:])] = (np.abs(np.tril(equations, -1)[1:]) / errors.clip(1e-300)).T
    return statistics * (statistics > CLEAR)


def _extended(graph: Bools, strengths: Floats) -> Bools:
    """With the strongest edges added first, but for those that would close a cycle."""
    if not strengths.any():
        return graph
    graph, reaches = graph.copy(), np.eye(len(graph), dtype=bool)
    ranked = sorted(np.argwhere(strengths).tolist(), key=lambda edge: -strengths[*edge])
    for cause, effect in [*np.argwhere(graph).tolist(), *ranked]:
        if graph[cause, effect] or not (reaches[effect, cause] or graph[:, effect].sum() >= MOST_PARENTS):
            graph[cause, effect] = True
            extend_reach(reaches, cause, effect)
    return graph
