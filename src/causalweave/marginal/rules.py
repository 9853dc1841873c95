"""Which graphs a window may hold."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import allocating, kernel
from causalweave.inference.vectors import add_row, set_row, zeros
from causalweave.marginal.model import Model

# The log prior odds against feedback, where it is allowed: a loop must explain more than an ordinary edge.
CYCLE_COST = 1.5
SQUARINGS = 6


class Rules(NamedTuple):
    """For a window of k free variables; or for the whole model, which has nothing outside."""

    changeable: Bools  # (k, k)
    detours: Ints  # (k,): a bit for each variable reached by a directed path that leaves the window and returns
    cycle_cost: float
    apart: Bools  # (k, k): never measured together
    is_confounder: Bools  # (k,)
    outside_children: Ints  # (k,)
    reach: Ints  # (k,): room to work in


def whole_rules(model: Model) -> Rules:
    nothing = np.zeros(model.size, np.int64)
    return Rules(
        changeable=model.changeable,
        detours=nothing,
        cycle_cost=CYCLE_COST if model.problem.cycles else np.inf,
        apart=model.apart,
        is_confounder=np.arange(model.size) >= model.problem.size,
        outside_children=nothing,
        reach=nothing,
    )


@allocating
def among(by_pair: Bools, causes: Ints, effects: Ints) -> Bools:
    part = zeros((len(causes), len(effects)), np.bool_)
    for a in range(len(causes)):
        for b in range(len(effects)):
            part[a, b] = by_pair[causes[a], effects[b]]
    return part


@allocating
def restricted(whole: Rules, graph: Bools, free: Ints) -> Rules:
    """The rules for the window on `free`, while the rest of `graph` stays as it is."""
    size, count = len(graph), len(free)
    detours, is_confounder = zeros((count,), np.int64), zeros((count,), np.bool_)
    children, queue = zeros((count,), np.int64), zeros((size,), np.int64)
    for a in range(count):
        is_confounder[a], seen = whole.is_confounder[free[a]], zeros((size,), np.bool_)
        for variable in free:
            seen[variable] = True
        queue[0], done, found = free[a], 0, 1
        while done < found:
            for child in range(size):
                if graph[queue[done], child] and not seen[child]:
                    queue[found], seen[child], found = child, True, found + 1
                    children[a] += done == 0
            for b in range(count):
                detours[a] |= np.int64(done > 0 and graph[queue[done], free[b]]) << b
            done += 1
    changeable, apart = among(whole.changeable, free, free), among(whole.apart, free, free)
    return Rules(changeable, detours, whole.cycle_cost, apart, is_confounder, children, zeros((count,), np.int64))


@kernel
def cost_of(proposal: Bools, graph: Bools, rules: Rules) -> float:
    """What the proposal's form takes off its log prior: infinite if it may not follow `graph`."""
    free, reach = len(rules.reach), rules.reach
    for cause in range(free):
        children, forbidden, reach[cause] = rules.outside_children[cause], False, rules.detours[cause]
        for effect in range(free):
            children += proposal[cause, effect]
            reach[cause] |= np.int64(proposal[cause, effect]) << effect
            forbidden |= (proposal[cause, effect] != graph[cause, effect]) > rules.changeable[cause, effect]
        # A hidden cause of one variable would only be part of its noise.
        if forbidden or (children == 1 and rules.is_confounder[cause]):
            return np.inf
    left = (1 << free) - 1
    while left:  # take away those that reach none of the others
        before = left
        for cause in range(free):
            left &= ~((reach[cause] & left == 0) << cause)
        if left == before:
            return rules.cycle_cost
    return 0.0


@kernel
def is_stable(graph: Bools, parameters: Floats, powers: Floats) -> bool:
    """Whether a disturbance dies away around the free variables' loops: a high power of their weights is small.

    powers: room for two matrices.
    """
    free = graph.shape[1]
    for cause in range(free):
        for effect in range(free):
            powers[0, cause, effect] = parameters[-1, cause, effect] * graph[cause, effect]
    for step in range(SQUARINGS):
        power, square = powers[step % 2], powers[1 - step % 2]
        for cause in range(free):
            set_row(square, cause, power[cause, 0], power, 0, free)
            for via in range(1, free):
                add_row(square, cause, power[cause, via], power, via, free)
    total = 0.0
    for cause in range(free):
        for effect in range(free):
            total += abs(powers[SQUARINGS % 2, cause, effect])
    return total < 1.0
