"""A graph's equations, as a list of their terms.

A *slot* is one parameter's place, (cause, effect). The log noise variances come first, with one past the last
cause as their cause; then the weights, sorted by effect and cause. Each slot is also a term of its effect's
noise, `x[effect] - sum(weight * x[cause])`: the variance's slot stands for `x[effect]` itself.
"""

import math

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import kernel
from causalweave.inference.vectors import LANES, Lanes, lanes


@kernel
def count_edges(graph: Bools) -> int:
    count = 0
    for cause in range(len(graph)):
        for effect in range(graph.shape[1]):
            count += graph[cause, effect]
    return count


@kernel
def fill_slots(graph: Bools, slots: Ints) -> int:
    """Returns their number."""
    span, free = graph.shape
    size = free
    for effect in range(free):
        slots[effect, 0], slots[effect, 1] = span, effect
        for cause in range(span):
            if graph[cause, effect]:
                slots[size, 0], slots[size, 1] = cause, effect
                size += 1
    return size


@kernel
def read_terms(slots: Ints, parameters: Floats, obeys: Lanes, group: int, terms: Floats) -> None:
    """Fill `terms` (slots, LANES) with one group's noise precisions, and then its weights' negatives."""
    count = len(parameters) - 1
    for lane in range(LANES):
        m = min(group * LANES + lane, count - 1)
        for a in range(len(slots)):
            terms[a, lane] = -parameters[count, slots[a, 0], slots[a, 1]] - parameters[m, slots[a, 0], slots[a, 1]]
    values = lanes(terms)
    for a in range(len(slots)):
        values[a] = math.exp(values[a]) if a < len(obeys) else values[a] * obeys[slots[a, 1]]


@kernel
def add_equations(slots: Ints, terms: Lanes, precision: Lanes) -> None:
    """Add what the equations give the variables' joint precision."""
    first = 0
    for a in range(len(slots)):
        cause, effect = slots[a, 0], slots[a, 1]
        if a == effect:
            precision[effect, effect] += terms[a]
            first = a + 1
            continue
        first = first if slots[first, 1] == effect else a
        pull = terms[a] * terms[effect]
        precision[max(cause, effect), min(cause, effect)] += pull
        for b in range(first, a + 1):
            precision[cause, slots[b, 0]] += pull * terms[b]


@kernel
def add_noise_rows(slots: Ints, terms: Lanes, matrix: Lanes, first: int, last: int) -> None:
    """Below a row for each variable, write each noise term's combination of those rows, in some columns."""
    span = slots[0, 0]
    for a in range(len(slots)):
        cause, effect = slots[a, 0], slots[a, 1]
        noise = span + effect
        if cause == span:
            for column in range(np.uint32(first), np.uint32(last)):
                matrix[noise, column] = matrix[effect, column]
        else:
            term = terms[a]
            for column in range(np.uint32(first), np.uint32(last)):
                matrix[noise, column] += term * matrix[cause, column]
