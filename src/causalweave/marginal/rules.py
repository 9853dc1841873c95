"""Which graphs a window may hold."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compiled import compiled, kernel
from causalweave.inference.linalg import multiply, padded
from causalweave.marginal.model import Model

# The log prior odds against feedback, where it is allowed: a loop must explain more than an ordinary edge.
CYCLE_COST = 1.5
SQUARINGS = 6


class Rules(NamedTuple):
    """For a window of k free variables."""

    changeable: Bools  # (k, k)
    detours: Bools  # (k, k): directed paths that leave the window and come back
    cycle_cost: float
    apart: Bools  # (k, k): never measured together
    is_confounder: Bools  # (k,)
    outside_children: Ints  # (k,)


def rules_for(model: Model, graph: Bools, free: Ints) -> Rules:
    outside_edges = graph.copy()
    outside_edges[:, free] = False
    reached = frontier = outside_edges[free]
    steps = outside_edges.astype(np.float32)
    while frontier.any():
        frontier = (frontier @ steps > 0) & ~reached
        reached = reached | frontier
    return Rules(
        changeable=model.changeable[free[:, None], free],
        detours=reached.astype(np.float32) @ graph[:, free] > 0,
        cycle_cost=CYCLE_COST if model.problem.cycles else np.inf,
        apart=model.apart[free[:, None], free],
        is_confounder=free >= model.problem.size,
        outside_children=outside_edges[free].sum(axis=1),
    )


@kernel
def cost_of(proposal: Bools, graph: Bools, rules: Rules) -> float:
    """What the proposal's form takes off its log prior: infinite if it may not follow `graph`."""
    free = len(rules.detours)
    for cause in range(free):
        children = rules.outside_children[cause]
        for effect in range(free):
            children += proposal[cause, effect]
            if proposal[cause, effect] != graph[cause, effect] and not rules.changeable[cause, effect]:
                return np.inf
        if children == 1 and rules.is_confounder[cause]:  # it would only be part of that child's noise
            return np.inf
    return 0.0 if _is_acyclic(proposal, rules.detours) else rules.cycle_cost


@kernel
def _is_acyclic(graph: Bools, detours: Bools) -> bool:
    """Whether the free variables can be taken away one root at a time."""
    free = len(detours)
    left = (1 << free) - 1
    while left:
        before = left
        for effect in range(free):
            if left >> effect & 1:
                parents = 0
                for cause in range(free):
                    parents |= int(graph[cause, effect] | detours[cause, effect]) << cause
                if not parents & left:
                    left ^= 1 << effect
        if left == before:
            return False
    return True


@compiled
def is_stable(graph: Bools, weights: Floats) -> bool:
    """Whether a disturbance dies away around the free variables' loops: a high power of their weights is small."""
    free = graph.shape[1]
    power, square = np.zeros((free, padded(free))), np.zeros((free, padded(free)))
    for cause in range(free):
        for effect in range(free):
            power[cause, effect] = weights[cause, effect] * graph[cause, effect]
    for _ in range(SQUARINGS):
        multiply(power, power, square)
        power, square = square, power
    total = 0.0
    for cause in range(free):
        for effect in range(free):
            total += abs(power[cause, effect])
    return total < 1.0
