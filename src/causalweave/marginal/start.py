"""Where to start fitting a graph, given the fit of a neighbouring one."""

import math

from causalweave.arrays import Bools, Floats
from causalweave.inference.compact import kernel
from causalweave.inference.linalg import sweep
from causalweave.inference.vectors import LANES, copy, lanes, total
from causalweave.marginal.fit import Fit
from causalweave.marginal.window import Window

FIRST_LOADING = 0.6  # of a child's noise, in standard deviations


@kernel
def start_from(window: Window, apart: Bools, old: Fit, new: Fit, room: Floats) -> None:
    """Fill the parameters of `new`, regressing anew each variable whose parents changed."""
    span, free = new.graph.shape
    copy(old.parameters, new.parameters)
    for effect in range(free):
        changed = False
        for cause in range(free):
            changed |= new.graph[cause, effect] != old.graph[cause, effect]
        if changed:
            for m in range(len(new.parameters)):
                for cause in range(span):
                    new.parameters[m, cause, effect] = 0.0
            _regress(window, old, new.graph, effect, new.parameters, room[0])
    _wake_unseen_causes(apart, old, new.graph, new.parameters)


@kernel
def _wake_unseen_causes(apart: Bools, old: Fit, graph: Bools, parameters: Floats) -> None:
    """Give weights to a new common cause of variables never measured with it: at zero they have no slope.

    Their signs follow the covariance of its children's noise terms.
    """
    span, free = graph.shape
    for hidden in range(free):
        first, before, now = -1, 0, 0
        for child in range(free):
            before += old.graph[hidden, child] and apart[hidden, child]
            now += graph[hidden, child] and apart[hidden, child]
        if before > 1 or now < 2:
            continue
        for child in range(free):
            if not (graph[hidden, child] and apart[hidden, child]):
                continue
            first = child if first < 0 else first
            covariance = 0.0
            for a in range(span):
                left = (a == first) - parameters[-1, a, first] * graph[a, first]
                for b in range(span):
                    right = (b == child) - parameters[-1, b, child] * graph[b, child]
                    for g in range(len(old.expected)):
                        covariance += (
                            left * right * total(lanes(old.expected)[g, a, b]) * (a != hidden and b != hidden)
                        )
            noise = math.exp(parameters[-1, span, child] / 2)
            parameters[-1, hidden, child] = math.copysign(
                FIRST_LOADING * noise, covariance if parameters[-1, hidden, first] >= 0 else -covariance
            )
            parameters[-1, span, child] += math.log(1 - FIRST_LOADING**2)


@kernel
def _regress(window: Window, old: Fit, graph: Bools, effect: int, parameters: Floats, gram: Floats) -> None:
    span, count = len(graph), len(parameters) - 1
    for row in range(span):
        for column in range(span):
            gram[row, column] = 0.0
    for m in range(count):
        g, lane = m // LANES, m % LANES
        precision = math.exp(-old.parameters[m, span, effect] - old.parameters[-1, span, effect])
        weight = window.rows[g, lane] * window.obeys[g, effect, lane] * precision
        for row in range(span):
            if graph[row, effect] or row == effect:
                for column in range(span):
                    gram[row, column] += weight * old.expected[g, row, column, lane]
    for cause in range(span):
        if graph[cause, effect]:
            gram[cause, cause] += 1.0 / window.variance[-1, cause, effect]
            sweep(gram, span, range(cause, cause + 1))
    gram[effect, effect] = -1.0

    level = rows = 0.0
    for m in range(count):
        g, lane, variance = m // LANES, m % LANES, 0.0
        for row in range(span):
            if graph[row, effect] or row == effect:
                for column in range(span):
                    if graph[column, effect] or column == effect:
                        variance += gram[row, effect] * gram[column, effect] * old.expected[g, row, column, lane]
        variance = variance if window.obeys[g, effect, lane] else old.expected[g, effect, effect, lane]
        parameters[m, span, effect] = math.log(max(variance, 1e-12))
        level += window.rows[g, lane] * (parameters[m, span, effect] - window.centre[m, span, effect])
        rows += window.rows[g, lane]
    parameters[-1, span, effect] = level / rows
    for m in range(count):
        parameters[m, span, effect] -= level / rows
        if window.rows[m // LANES, m % LANES] < 2:  # one row's square says little of its variance
            parameters[m, span, effect] = max(parameters[m, span, effect], window.centre[m, span, effect])
    for cause in range(span):
        if graph[cause, effect]:
            parameters[-1, cause, effect] = gram[cause, effect]
