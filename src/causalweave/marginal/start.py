"""Where to start fitting a graph, given the fit of a neighbouring one."""

import math

from causalweave.arrays import Bools, Floats
from causalweave.inference.compiled import kernel
from causalweave.inference.linalg import sweep
from causalweave.marginal.likelihood import Fit
from causalweave.marginal.window import Window

FIRST_LOADING = 0.6  # of a child's noise, in standard deviations


@kernel
def start_from(window: Window, old_graph: Bools, old: Fit, graph: Bools, parameters: Floats, gram: Floats) -> None:
    """Fill `parameters`, regressing anew each variable whose parents changed. `gram` is room to work in."""
    span, free = graph.shape
    for effect in range(free):
        changed = False
        for cause in range(span):
            changed |= graph[cause, effect] != old_graph[cause, effect]
        for m in range(len(parameters)):
            for cause in range(span + 1):
                parameters[m, cause, effect] = 0.0 if changed else old.parameters[m, cause, effect]
        if changed:
            _regress(window, old, graph, effect, parameters, gram)


@kernel
def wake_unseen_causes(apart: Bools, old_graph: Bools, old: Fit, graph: Bools, parameters: Floats) -> None:
    """Give weights to a new common cause of variables never measured with it: at zero they have no slope.

    Their signs follow the covariance of its children's noise terms.
    """
    span, free = graph.shape
    for hidden in range(free):
        first, before, now = -1, 0, 0
        for child in range(free):
            before += old_graph[hidden, child] and apart[hidden, child]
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
                    for m in range(len(old.expected)):
                        covariance += left * right * old.expected[m, a, b] * (a != hidden and b != hidden)
            noise = math.exp(parameters[-1, span, child] / 2)
            parameters[-1, hidden, child] = math.copysign(
                FIRST_LOADING * noise, covariance if parameters[-1, hidden, first] >= 0 else -covariance
            )
            parameters[-1, span, child] += math.log(1 - FIRST_LOADING**2)


@kernel
def _regress(window: Window, old: Fit, graph: Bools, effect: int, parameters: Floats, gram: Floats) -> None:
    span, count = len(graph), len(window.rows)
    for row in range(span):
        for column in range(span):
            gram[row, column] = 0.0
    for m in range(count):
        precision = math.exp(-old.parameters[m, span, effect] - old.parameters[-1, span, effect])
        weight = window.rows[m] * window.obeys[m, effect] * precision
        for row in range(span):
            if graph[row, effect] or row == effect:
                for column in range(span):
                    gram[row, column] += weight * old.expected[m, row, column]
    for cause in range(span):
        if graph[cause, effect]:
            gram[cause, cause] += 1.0 / window.variance[-1, cause, effect]
            sweep(gram, span, range(cause, cause + 1))
    gram[effect, effect] = -1.0

    level = total = 0.0
    for m in range(count):
        variance = 0.0
        for row in range(span):
            if graph[row, effect] or row == effect:
                for column in range(span):
                    if graph[column, effect] or column == effect:
                        variance += gram[row, effect] * gram[column, effect] * old.expected[m, row, column]
        variance = variance if window.obeys[m, effect] else old.expected[m, effect, effect]
        parameters[m, span, effect] = math.log(max(variance, 1e-12))
        level += window.rows[m] * (parameters[m, span, effect] - window.centre[m, span, effect])
        total += window.rows[m]
    parameters[-1, span, effect] = level / total
    for m in range(count):
        parameters[m, span, effect] -= level / total
        if window.rows[m] < 2:  # one row's square says little of its variance
            parameters[m, span, effect] = max(parameters[m, span, effect], window.centre[m, span, effect])
    for cause in range(span):
        if graph[cause, effect]:
            parameters[-1, cause, effect] = gram[cause, effect]
