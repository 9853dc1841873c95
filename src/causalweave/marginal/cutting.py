"""Cutting a window out of the whole model."""

import math

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compiled import compiled, kernel
from causalweave.inference.linalg import padded, sandwich, sweep
from causalweave.marginal.window import Window


def cut(whole: Window, graph: Bools, parameters: Floats, free: Ints) -> tuple[Window, Ints]:
    """The window on the variables `free`, and the variables that it spans."""
    outside = np.ones(len(graph), bool)
    outside[free] = False
    span = np.concatenate([free, np.flatnonzero(outside & graph.take(free, axis=1).any(axis=1))])
    moments, given, alone, message_moments = np.zeros((4, len(whole.rows), len(span), padded(len(span))))
    window = whole._replace(
        hidden=whole.hidden.take(span, axis=1),
        obeys=whole.obeys.take(free, axis=1),
        moments=moments,
        precision_given=given,
        precision_alone=alone,
        centre=within(whole.centre, span, free),
        variance=within(whole.variance, span, free),
        messages=np.zeros((len(span), whole.messages.shape[1]), np.float32),
        message_moments=message_moments,
    )
    _summarise_outside(whole, graph, parameters, outside, span, window)
    return window, span


def within(parameters: Floats, span: Ints, free: Ints) -> Floats:
    """A window's part of an array that is laid out like the whole model's parameters."""
    return parameters.take(free, axis=2).take(rows_of(span), axis=1)


def rows_of(span: Ints) -> Ints:
    return np.concatenate([span, [-1]])


@compiled
def _summarise_outside(
    whole: Window, graph: Bools, parameters: Floats, outside: Bools, span: Ints, window: Window
) -> None:
    """Integrate out the variables beyond the span: the hidden ones for a row's message, then the others too."""
    size, width = len(graph), len(span)
    beyond = outside.copy()
    for variable in span:
        beyond[variable] = False
    half, turned = np.zeros((width, padded(size))), np.zeros((size, padded(width)))
    for m in range(len(whole.rows)):
        hidden, precision, sources = (
            whole.hidden[m],
            np.zeros((size, padded(size))),
            np.zeros((width, padded(size))),
        )
        _add_equations(graph, parameters, m, outside, whole.obeys[m], precision)
        _sweep_beyond(precision, beyond, hidden, True)
        for a in range(width):
            for variable in range(size):
                if not hidden[variable]:
                    sources[a, variable] = (
                        -precision[span[a], variable] if hidden[span[a]] else 1.0 * (variable == span[a])
                    )
            for b in range(width):
                window.precision_given[m, a, b] = precision[span[a], span[b]] * (
                    hidden[span[a]] and hidden[span[b]]
                )
        _sweep_beyond(precision, beyond, hidden, False)
        for a in range(width):
            for b in range(width):
                window.precision_alone[m, a, b] = precision[span[a], span[b]]

        sandwich(sources, whole.moments[m], half, turned, window.moments[m])
        sandwich(sources, whole.message_moments[m], half, turned, window.message_moments[m])
        first, last = whole.message_starts[m], whole.message_starts[m + 1]
        for a in range(width):
            for variable in range(size):
                factor = np.float32(sources[a, variable])
                if factor != 0.0:
                    message, values = window.messages[a, first:last], whole.messages[variable, first:last]
                    for row in range(len(message)):
                        message[row] += factor * values[row]


@kernel
def _add_equations(
    graph: Bools, parameters: Floats, m: int, chosen: Bools, obeys: Floats, precision: Floats
) -> None:
    """Add what the chosen variables' equations give the joint precision in data set m."""
    size = len(graph)
    for effect in range(size):
        if chosen[effect]:
            scale = math.exp(-parameters[m, size, effect] - parameters[-1, size, effect])
            precision[effect, effect] += scale
            for a in range(size):
                if graph[a, effect]:
                    pull = scale * obeys[effect] * (parameters[m, a, effect] + parameters[-1, a, effect])
                    precision[a, effect] -= pull
                    precision[effect, a] -= pull
                    for b in range(size):
                        if graph[b, effect]:
                            precision[a, b] += pull * (parameters[m, b, effect] + parameters[-1, b, effect])


@kernel
def _sweep_beyond(precision: Floats, beyond: Bools, hidden: Bools, the_hidden: bool) -> None:
    for variable in range(len(beyond)):
        if beyond[variable] and hidden[variable] == the_hidden:
            sweep(precision, len(beyond), range(variable, variable + 1))
