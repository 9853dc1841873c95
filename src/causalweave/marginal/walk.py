"""Metropolis steps over the graphs of one window."""

import math

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import kernel
from causalweave.inference.vectors import copy
from causalweave.marginal.cutting import take
from causalweave.marginal.evidence import fit_graph
from causalweave.marginal.fit import Fit
from causalweave.marginal.forecast import forecast
from causalweave.marginal.memory import GAUSSIAN, KEY, SHAPE, slot_of
from causalweave.marginal.moves import TOGGLE
from causalweave.marginal.proposals import Place, Plan, note, propose
from causalweave.marginal.rules import Rules, cost_of, is_stable
from causalweave.marginal.shape_evidence import ShapeFit, fit_shapes
from causalweave.marginal.start import start_from
from causalweave.marginal.window import Shapes, Window

STEPS_PER_PAIR = 24
# A walk has room for this many more edges than it starts with; the next one can go further.
MOST_NEW_EDGES = 16
# A move is given up once covariances alone put it this far below acceptance, as shapes rarely make up more.
SHAPE_ALLOWANCE, TOGGLE_SHAPE_ALLOWANCE = 4.0, 1.5
UNSTABLE = -1e300


@kernel
def walk(
    window: Window,
    shapes: Shapes,
    rules: Rules,
    plan: Plan,
    place: Place,
    graph: Bools,
    parameters: Floats,
    anchor: Fit,
    spare: Fit,
    shape_fit: ShapeFit,
    room: Floats,
    rng: np.random.Generator,
) -> None:
    """Change the window's `graph` and the whole model's `parameters` in place.

    The fits come blank, as counting references to them here would make compiling slow. The anchor holds the
    present graph's, from which proposals are forecast and their fits start.
    """
    (span, free), memory, apart = graph.shape, plan.memory, rules.apart
    steps = STEPS_PER_PAIR * free * free
    copy(graph, anchor.graph)
    take(parameters, place.span, anchor.parameters)
    gaussian = fit_graph(window, anchor, -np.inf)
    shape = fit_shapes(shapes, anchor.means, anchor.visible, shape_fit)
    cost, edges, left, since = cost_of(graph, graph, rules), place.edges, steps, steps
    while True:
        proposal = propose(anchor.graph, spare.graph, edges, cost, left, rules, plan, place, rng)
        left = proposal.left
        if left < 0:
            break
        if edges + proposal.added > place.edges + MOST_NEW_EDGES:
            continue
        allowance = TOGGLE_SHAPE_ALLOWANCE if proposal.move == TOGGLE else SHAPE_ALLOWANCE
        floor, slot = gaussian + proposal.needed - allowance, slot_of(memory, proposal.key)
        new_gaussian, new_shape = memory[slot, GAUSSIAN], memory[slot, SHAPE]
        known = memory[slot, KEY] == proposal.key and not (math.isnan(new_shape) and new_gaussian >= floor)
        if not known:
            new_gaussian, new_shape = gaussian + forecast(window, anchor, spare, room), np.nan
            if not new_gaussian < floor:
                start_from(window, apart, anchor, spare, room)
                new_gaussian = fit_graph(window, spare, floor)
            if proposal.cost and new_gaussian >= floor and not is_stable(spare.graph, spare.parameters, room):
                new_gaussian = UNSTABLE
            if new_gaussian >= floor:
                new_shape = fit_shapes(shapes, spare.means, spare.visible, shape_fit)
            memory[slot, KEY], memory[slot, GAUSSIAN], memory[slot, SHAPE] = proposal.key, new_gaussian, new_shape
        change = new_gaussian - gaussian + (0.0 if math.isnan(new_shape) else new_shape - shape)
        note(plan, proposal, change)
        if new_gaussian >= floor and change > proposal.needed:
            if known:
                start_from(window, apart, anchor, spare, room)
                fit_graph(window, spare, -np.inf)
            _hold(plan.held, place.span, anchor.graph, (since - left) / steps)
            anchor, spare, gaussian, shape = spare, anchor, new_gaussian, new_shape
            cost, edges, since = proposal.cost, edges + proposal.added, left
    _hold(plan.held, place.span, anchor.graph, since / steps)
    copy(anchor.graph, graph)
    for m in range(len(parameters)):
        for a in range(span + 1):
            for b in range(free):
                parameters[m, place.span[a], place.span[b]] = anchor.parameters[m, a, b]


@kernel
def _hold(held: Floats, span: Ints, graph: Bools, share: float) -> None:
    for a in range(graph.shape[1]):
        for b in range(graph.shape[1]):
            if graph[a, b]:
                held[span[a], span[b]] += share
