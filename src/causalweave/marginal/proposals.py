"""Drawing moves until one deserves a score, and keeping the records that say which do."""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import kernel
from causalweave.inference.vectors import copy
from causalweave.marginal.memory import GAUSSIAN, KEY, fingerprints, slot_of
from causalweave.marginal.moves import apply_move, draw_move
from causalweave.marginal.rules import Rules, cost_of

# A move that failed clearly in the same surroundings is scored again only this often.
RECHECK = 0.02
TRIES, PROMISE = range(2)


class Plan(NamedTuple):
    """How to walk among all d variables, and the records that the walks keep."""

    temperature: float
    log_prior: Floats  # by the number of edges
    effort: Floats  # (move, d, d): the chance that a drawn move is tried; symmetric, so it biases nothing
    archive: Bools  # (graphs, d, d): what the chains have held lately
    codes: Ints  # (d, d)
    salt: int  # keeps these scores apart in memory from those under other priors
    memory: Floats
    record: Floats  # out, (tries and promise, move, d, d)
    held: Floats  # out, (d, d): the share of a walk's steps that had each edge, summed over the walks


class Place(NamedTuple):
    """Where a window lies in the whole graph."""

    span: Ints  # from `span_of`
    surroundings: Ints  # as `fingerprints` takes them
    edges: int  # how many the whole graph has
    salt: int  # keeps these scores apart in memory from those of other windows


class Proposal(NamedTuple):
    left: int  # steps after this one; negative if they ran out and nothing is proposed
    move: int
    i: int  # among all the variables
    j: int
    key: int
    move_key: int
    added: int
    cost: float
    prior_odds: float
    needed: float  # the rise in evidence at which it is accepted


@kernel
def propose(
    graph: Bools,
    proposal: Bools,
    edges: int,
    cost: float,
    left: int,
    rules: Rules,
    plan: Plan,
    place: Place,
    rng: np.random.Generator,
) -> Proposal:
    """Take some of the `left` steps, and fill `proposal`. `edges` and `cost` are those of the present graph."""
    span, memory = place.span, plan.memory
    copy(graph, proposal)
    while left > 0:
        left -= 1
        move, i, j, luck = draw_move(rng, graph.shape[1])
        if (
            luck > plan.effort[move, span[i], span[j]]
            or i == j
            or (rules.is_confounder[i] and rules.is_confounder[j])  # that could only swap their names
            or not apply_move(proposal, move, i, j, plan.archive, span, rules.apart, rng)
        ):
            continue
        new_cost = cost_of(proposal, graph, rules)
        if new_cost < np.inf:
            key, move_key, added = fingerprints(graph, proposal, span, plan.codes, place.surroundings)
            odds = plan.log_prior[edges + added] - plan.log_prior[edges] - new_cost + cost
            needed = plan.temperature * (math.log(rng.random()) - odds)
            key ^= place.salt
            found = Proposal(left, move, span[i], span[j], key, move_key, added, new_cost, odds, needed)
            recalled = memory[slot_of(memory, move_key)]
            change = recalled[GAUSSIAN]
            if recalled[KEY] != move_key or change + 0.1 * abs(change) + 0.5 > needed or rng.random() < RECHECK:
                return found
            note(plan, found, change)
        copy(graph, proposal)
    return Proposal(-1, 0, span[0], span[0], 0, 0, 0, 0.0, 0.0, 0.0)


@kernel
def note(plan: Plan, proposal: Proposal, change: float) -> None:
    """Record by how much a move would change the evidence."""
    recalled = plan.memory[slot_of(plan.memory, proposal.move_key)]
    recalled[KEY], recalled[GAUSSIAN] = proposal.move_key, change
    promise = math.exp(0.7 * min(change / plan.temperature + proposal.prior_odds, 0.0))
    plan.record[TRIES, proposal.move, proposal.i, proposal.j] += 1.0
    plan.record[PROMISE, proposal.move, proposal.i, proposal.j] += promise
