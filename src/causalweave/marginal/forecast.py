"""What a fitted graph tells of its neighbours' evidence, at a fraction of the cost of fitting one.

Around the fit the log posterior is nearly quadratic, also in the weight of an absent edge. That gives a score test
for adding one edge, and then a Wald test for deleting another, with every other parameter free. Larger moves get no
forecast: they can reach an equally good graph along a curved ridge, which a quadratic would take for a wall.
"""

import math

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.inference.compact import kernel
from causalweave.inference.vectors import add_row, lanes, set_row, total
from causalweave.marginal.equations import fill_slots
from causalweave.marginal.fit import TIES, Fit
from causalweave.marginal.likelihood import fill_information
from causalweave.marginal.strength import peak_factor
from causalweave.marginal.window import Window

# The forecast leans far to the move's side, since it decides whether the move is fitted at all.
GAIN_FACTOR, LOSS_FACTOR, TURNED_LOSS_FACTOR, DELETION_ALLOWANCE = 1.3, 0.35, 0.1, 1.0
COUPLING, RESPONSE = range(2)


@kernel
def forecast(window: Window, anchor: Fit, spare: Fit, room: Floats) -> float:
    """An optimistic guess of how far the spare fit's graph beats the anchor's; infinite if there is none.

    Of `spare`, only the graph is read and kept.
    """
    if window.separate:
        return np.inf
    graph, slots, free = spare.graph, spare.slots, spare.graph.shape[1]
    size, deleted, added, change = fill_slots(anchor.graph, slots), 0, False, 0.0
    for a in range(free, size):
        if not graph[slots[a, 0], slots[a, 1]]:
            if deleted:
                return np.inf
            deleted = a
    for cause in range(free):
        for effect in range(free):
            if graph[cause, effect] > anchor.graph[cause, effect]:
                if added or size == len(slots):
                    return np.inf
                slots[size, 0], slots[size, 1], added = cause, effect, True

    pooled, lines, believed = anchor.pooled, room[0], LOSS_FACTOR
    weight = anchor.parameters[-1, slots[deleted, 0], slots[deleted, 1]] + pooled[size, deleted]
    variance = -pooled[deleted, deleted]
    if added:
        prior = window.variance[-1, slots[size, 0], slots[size, 1]]
        information = _couple(window, anchor, slots[: size + 1], spare, lines[COUPLING]) + 1 / prior
        set_row(lines, RESPONSE, -lines[COUPLING, 0], pooled, 0, size + 1)
        for b in range(1, size):
            add_row(lines, RESPONSE, -lines[COUPLING, b], pooled, b, size + 1)
        for b in range(size):
            information -= lines[COUPLING, b] * lines[RESPONSE, b]
        new = (lines[COUPLING, size] + lines[RESPONSE, size]) / information
        peaks = peak_factor(window.strength, new, 1 / information, 1 / prior)
        change = GAIN_FACTOR * information * new * new / 2 + math.log(peaks / math.sqrt(information * prior))
        weight -= lines[RESPONSE, deleted] * new
        variance += lines[RESPONSE, deleted] ** 2 / information
        if anchor.graph[slots[size, 1], slots[size, 0]]:
            believed = TURNED_LOSS_FACTOR
    if deleted:
        prior = window.variance[-1, slots[deleted, 0], slots[deleted, 1]]
        change += DELETION_ALLOWANCE + (math.log(prior / variance) - believed * weight * weight / variance) / 2
    return change


@kernel
def _couple(window: Window, anchor: Fit, slots: Ints, spare: Fit, coupling: Floats) -> float:
    """The last slot's information, with the deviations integrated out as `pool` does.

    Fills `coupling` with its information with each of the anchor's parameters, and then with its gradient.
    """
    free, size, information = anchor.graph.shape[1], len(slots) - 1, 0.0
    block = lanes(spare.blocks)[0]
    for b in range(size + 1):
        coupling[b] = 0.0
    for g in range(len(window.rows)):
        fill_information(window, g, slots, size, anchor, block)
        swept, ties, row = lanes(anchor.blocks)[g], lanes(anchor.deviations)[TIES, g], block[size]
        information += total(row[size])
        row[size] = block[size + 1, size]
        for b in range(size + 1):
            through = 0.0
            for a in range(free):
                through -= row[a] * swept[max(a, b), min(a, b)]
            if b < free:
                information -= total(row[b] * through)
            coupling[b] += total(through * ties[b] if b < free else row[b] + through)
    return information
