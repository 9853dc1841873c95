"""Cutting a window out of the whole model."""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import allocating, kernel
from causalweave.inference.lanes import row_products, sweep_each
from causalweave.inference.linalg import add_rows
from causalweave.inference.vectors import LANES, Lanes, lanes, zeros
from causalweave.marginal.equations import add_equations, count_edges, fill_slots, read_terms
from causalweave.marginal.window import Shapes, Window


@allocating
def span_of(graph: Bools, free: Ints) -> Ints:
    """The free variables, their other parents, and last the row of the log variances. Unsigned, as slots are."""
    span, taken, count = zeros((len(graph) + 1,), np.uint32), zeros((len(graph),), np.bool_), len(free)
    for a in range(len(free)):
        span[a], taken[free[a]] = free[a], True
    for cause in range(len(graph)):
        for effect in free:
            if graph[cause, effect] and not taken[cause]:
                span[count], taken[cause], count = cause, True, count + 1
    span[count] = len(graph)
    return span[: count + 1]


@kernel
def take(whole: Floats, span: Ints, part: Floats) -> None:
    """Fill a window's `part` of an array that is laid out like the parameters."""
    for m in range(len(part)):
        for a in range(len(span)):
            for b in range(part.shape[2]):
                part[m, a, b] = whole[m, span[a], span[b]]


@allocating
def cut(
    whole: Window, shapes: Shapes, graph: Bools, parameters: Floats, span: Ints, free: int
) -> tuple[Window, Shapes]:
    """The window on the first `free` variables of `span`."""
    groups, size, width = len(whole.rows), len(graph), len(span) - 1
    slots = zeros((size + count_edges(graph), 2), np.uint32)
    fill_slots(graph, slots)
    squares = zeros((4, groups, width, width, LANES), np.float64)
    window = Window(
        whole.rows,
        zeros((groups, width, LANES), np.float64),
        zeros((groups, free, LANES), np.float64),
        squares[0],
        squares[1],
        squares[2],
        whole.separate,
        zeros((len(parameters), width + 1, free), np.float64),
        zeros((len(parameters), width + 1, free), np.float64),
        whole.strength,
    )
    take(whole.centre, span, window.centre)
    take(whole.variance, span, window.variance)
    messages = zeros((width, shapes.messages.shape[1]), np.float32)
    terms, room = zeros((len(slots), LANES), np.float64), lanes(zeros((width + 2, size, LANES), np.float64))
    for g in range(groups):
        precision, sources = lanes(zeros((size, size, LANES), np.float64)), zeros((width, size, LANES), np.float64)
        read_terms(slots, parameters, lanes(whole.obeys)[g], g, terms)
        for a in range(free):
            lanes(window.obeys)[g, a], lanes(terms)[span[a]] = lanes(whole.obeys)[g, span[a]], 0.0
        add_equations(slots, lanes(terms), precision)
        _summarise_outside(
            precision,
            lanes(whole.hidden)[g],
            span,
            room,
            lanes(sources),
            lanes(window.hidden)[g],
            lanes(window.precision_given)[g],
            lanes(window.precision_alone)[g],
        )
        for before, after in ((whole.moments, window.moments), (shapes.moments, squares[3])):
            row_products(lanes(sources), lanes(before)[g], room)
            row_products(room[:width], lanes(sources), lanes(after)[g])
        for lane in range(LANES):
            first, last = shapes.starts[g * LANES + lane], shapes.starts[g * LANES + lane + 1]
            for a in range(width):
                add_rows(messages[a, first:last], sources[a, :, lane], 1.0, shapes.messages, first)
    return window, Shapes(messages, shapes.starts, shapes.longest, squares[3], shapes.rows, shapes.variance)


@kernel
def _summarise_outside(
    precision: Lanes,
    hidden: Lanes,
    span: Ints,
    room: Lanes,
    sources: Lanes,
    inside: Lanes,
    given: Lanes,
    alone: Lanes,
) -> None:
    """Integrate out the variables beyond the span: the hidden ones for a row's message, then the others too.

    Fills `sources`, which turn a row into its message, and the window's part of `hidden` and its two precisions.
    """
    width, beyond = len(sources), room[0]
    for variable in range(len(hidden)):
        beyond[variable] = hidden[variable]
    for a in range(width):
        inside[a], beyond[span[a]] = hidden[span[a]], 0.0
    sweep_each(precision, len(hidden), beyond, 0.0, room[1])
    for a in range(width):
        for variable in range(len(hidden)):
            link = precision[max(span[a], variable), min(span[a], variable)]
            sources[a, variable] = link * inside[a] * (hidden[variable] - 1.0)
        sources[a, span[a]] = 1.0 - inside[a]
        for b in range(a + 1):
            given[a, b] = precision[max(span[a], span[b]), min(span[a], span[b])] * inside[a] * inside[b]
    for variable in range(len(hidden)):
        beyond[variable] = 1.0 - hidden[variable]
    for a in range(width):
        beyond[span[a]] = 0.0
    sweep_each(precision, len(hidden), beyond, 0.0, room[1])
    for a in range(width):
        for b in range(a + 1):
            alone[a, b] = precision[max(span[a], span[b]), min(span[a], span[b])]
