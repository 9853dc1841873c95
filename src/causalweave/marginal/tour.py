"""Walking one window after another, each cut from the whole model and written back to it."""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import compiled
from causalweave.inference.linalg import padded
from causalweave.inference.vectors import zeros
from causalweave.marginal.cutting import cut, span_of
from causalweave.marginal.equations import count_edges
from causalweave.marginal.fit import blank_fit
from causalweave.marginal.memory import KEY_BITS
from causalweave.marginal.moves import draw
from causalweave.marginal.proposals import Place, Plan
from causalweave.marginal.rules import Rules, among, restricted
from causalweave.marginal.shape_evidence import blank_shape_fit
from causalweave.marginal.walk import MOST_NEW_EDGES, walk
from causalweave.marginal.window import Shapes, Window


@compiled
def tour(
    whole: Window,
    shapes: Shapes,
    rules: Rules,
    plan: Plan,
    windows: Ints,
    graph: Bools,
    parameters: Floats,
    rng: np.random.Generator,
) -> None:
    """Change `graph` and `parameters` in place. `windows` has a row of free variables for each visit."""
    size, count = len(graph), windows.shape[1]
    for visit in range(len(windows)):
        span = span_of(graph, windows[visit])
        free = span[:count]
        window, own_shapes = cut(whole, shapes, graph, parameters, span, count)
        inside, own_rules = among(graph, span[:-1], free), restricted(rules, graph, free)
        edges = count_edges(graph)
        # What is left without the edges among the free variables stays as it is throughout the walk.
        for cause in free:
            for effect in free:
                graph[cause, effect] = False
        surroundings = zeros((size,), np.int64)
        for cause in range(size):
            for effect in range(size):
                if graph[cause, effect]:
                    surroundings[cause] += plan.codes[cause, effect]
                    surroundings[effect] += plan.codes[cause, effect]
                    plan.held[cause, effect] += 1.0
        place = Place(span, surroundings, edges, plan.salt if count == size else draw(rng, KEY_BITS))
        width, most = len(inside), count_edges(inside) + MOST_NEW_EDGES
        anchor = blank_fit(len(parameters) - 1, width, count, most, whole.separate)
        spare = blank_fit(len(parameters) - 1, width, count, most, whole.separate)
        shape_fit = blank_shape_fit(len(whole.rows), width, count, shapes.longest)
        room = zeros((2, width, padded(width + most + 1)), np.float64)
        walk(window, own_shapes, own_rules, plan, place, inside, parameters, anchor, spare, shape_fit, room, rng)
        for a in range(count):
            for b in range(count):
                graph[free[a], free[b]] = inside[a, b]
