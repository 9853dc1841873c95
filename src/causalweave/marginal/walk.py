"""Metropolis steps over the graphs of one window."""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compiled import compiled, kernel
from causalweave.marginal.evidence import fit_graph
from causalweave.marginal.likelihood import Fit, Room
from causalweave.marginal.memory import GAUSSIAN, KEY, SHAPE, fingerprints
from causalweave.marginal.moves import MOVES, TOGGLE, apply_move, draw
from causalweave.marginal.rules import Rules, cost_of, is_stable
from causalweave.marginal.shape_evidence import shape_score
from causalweave.marginal.start import start_from, wake_unseen_causes
from causalweave.marginal.window import Window

# A move is given up once covariances alone put it this far below acceptance, as shapes rarely make up more.
SHAPE_ALLOWANCE, TOGGLE_SHAPE_ALLOWANCE = 4.0, 1.5
# A move that failed clearly in the same surroundings is scored again only this often.
RECHECK = 0.02
UNSTABLE = -1e300
TRIES, PROMISE = range(2)


class Plan(NamedTuple):
    """One visit to a window of k free variables, and the records that it keeps."""

    steps: int
    temperature: float
    log_prior: Floats  # by the number of edges among the free variables
    effort: Floats  # (move, k, k): the chance that a drawn move is tried; symmetric, so it biases nothing
    archive: Bools  # (graphs, k, k): what the chains have held lately
    codes: Ints  # (k, k)
    surroundings: Ints  # (k,)
    salt: int  # keeps these scores apart in memory from those of other windows and priors
    memory: Floats
    record: Floats  # out, (tries and promise, move, k, k)
    held: Floats  # out, (k, k): the share of the steps that had each edge


@compiled
def walk(
    window: Window,
    graph: Bools,
    anchor: Fit,
    spare: Fit,
    room: Room,
    rules: Rules,
    plan: Plan,
    rng: np.random.Generator,
) -> Floats:
    """Walk from `graph`, which is changed in place, and return the last graph's parameters.

    `anchor` starts as the first graph's parameters. It stays the last accepted fit, from which others start.
    """
    free, temperature, memory = graph.shape[1], plan.temperature, plan.memory
    proposal, anchor_graph = graph.copy(), graph.copy()
    gaussian = fit_graph(window, graph, anchor, room, -np.inf).evidence
    shape = shape_score(window, anchor)
    cost, edges, since = cost_of(graph, graph, rules), 0, 0
    for cause in range(free):
        for effect in range(free):
            edges += graph[cause, effect]
    for step in range(plan.steps):
        move, i, j = draw(rng, MOVES), draw(rng, free), draw(rng, free)
        if (
            i == j
            or (rules.is_confounder[i] and rules.is_confounder[j])  # that could only swap their names
            or rng.random() > plan.effort[move, i, j]
            or not apply_move(proposal, move, i, j, plan.archive, rules.apart, rng)
        ):
            continue
        new_cost = cost_of(proposal, graph, rules)
        if new_cost < np.inf:
            key, move_key, added = fingerprints(graph, proposal, plan.codes, plan.surroundings)
            key ^= plan.salt
            known, recalled = memory[key % len(memory)], memory[move_key % len(memory)]
            prior_odds = plan.log_prior[edges + added] - plan.log_prior[edges] - new_cost + cost
            needed = temperature * (math.log(rng.random()) - prior_odds)
            change = recalled[GAUSSIAN]
            if recalled[KEY] != move_key or change + 0.1 * abs(change) + 0.5 > needed or rng.random() < RECHECK:
                allowance = TOGGLE_SHAPE_ALLOWANCE if move == TOGGLE else SHAPE_ALLOWANCE
                floor = gaussian + needed - allowance
                fitted = known[KEY] != key or (math.isnan(known[SHAPE]) and known[GAUSSIAN] >= floor)
                if fitted:
                    start_from(window, anchor_graph, anchor, proposal, spare.parameters, room.square[0])
                    wake_unseen_causes(rules.apart, anchor_graph, anchor, proposal, spare.parameters)
                    known[KEY], known[GAUSSIAN] = key, fit_graph(window, proposal, spare, room, floor).evidence
                    if new_cost and known[GAUSSIAN] >= floor and not is_stable(proposal, spare.parameters[-1]):
                        known[GAUSSIAN] = UNSTABLE
                    known[SHAPE] = shape_score(window, spare) if known[GAUSSIAN] >= floor else np.nan
                change = known[GAUSSIAN] - gaussian + (0.0 if math.isnan(known[SHAPE]) else known[SHAPE] - shape)
                if known[GAUSSIAN] >= floor and change > needed:
                    _hold(plan.held, graph, (step - since) / plan.steps)
                    gaussian, shape, edges, since = known[GAUSSIAN], known[SHAPE], edges + added, step
                    cost = new_cost
                    _copy(proposal, graph)
                    if fitted:
                        anchor, spare = spare, anchor
                        _copy(graph, anchor_graph)
                recalled[KEY], recalled[GAUSSIAN] = move_key, change
            plan.record[TRIES, move, i, j] += 1.0
            plan.record[PROMISE, move, i, j] += math.exp(0.7 * min(change / temperature + prior_odds, 0.0))
        _copy(graph, proposal)
    _hold(plan.held, graph, (plan.steps - since) / plan.steps)
    start_from(window, anchor_graph, anchor, graph, spare.parameters, room.square[0])
    wake_unseen_causes(rules.apart, anchor_graph, anchor, graph, spare.parameters)
    fit_graph(window, graph, spare, room, -np.inf)
    return spare.parameters


@kernel
def _copy(source: Bools, target: Bools) -> None:
    for cause in range(source.shape[1]):
        for effect in range(source.shape[1]):
            target[cause, effect] = source[cause, effect]


@kernel
def _hold(held: Floats, graph: Bools, share: float) -> None:
    for cause in range(len(held)):
        for effect in range(len(held)):
            held[cause, effect] += share * graph[cause, effect]
