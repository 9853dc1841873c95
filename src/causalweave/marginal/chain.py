"""One chain's round: it walks window after window, and refits the whole graph after each pass."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.chains import Clock
from causalweave.inference.graph_prior import log_prior_by_edges
from causalweave.marginal.confounders import align
from causalweave.marginal.cutting import cut, rows_of, within
from causalweave.marginal.guide import Findings, Guide
from causalweave.marginal.likelihood import blank_fit, room_for
from causalweave.marginal.memory import KEY_BITS, edge_codes
from causalweave.marginal.model import Model
from causalweave.marginal.moves import MOVES
from causalweave.marginal.neighbourhoods import WINDOW, choose_windows
from causalweave.marginal.rules import rules_for
from causalweave.marginal.snapshot import take_snapshot
from causalweave.marginal.walk import Plan, walk

STEPS_PER_PAIR = 24
# Up to this size one window holds everything, so scores are exact and stay in memory from pass to pass.
WHOLE = WINDOW + 1


@dataclass
class Chain:
    graph: Bools
    parameters: Floats
    rng: np.random.Generator


def advance(
    model: Model, guide: Guide, temperatures: list[float], clock: Clock, chain: Chain
) -> tuple[Chain, Findings]:
    """Make one pass over the graph at each temperature."""
    size = len(chain.graph)
    found = Findings(guide.memory.copy(), np.zeros_like(guide.record), np.zeros((size, size)), [])
    snapshot, visits = take_snapshot(model.whole, chain.graph, chain.parameters), 0
    for temperature in temperatures:
        for free in [np.arange(size)] if size <= WHOLE else choose_windows(model, guide, snapshot, chain.rng):
            _visit(model, guide, chain, free, temperature, found)
            visits += 1
            if clock.expired:
                break
        if model.problem.confounders:
            align(chain.graph, chain.parameters, guide.loadings, model.problem.size)
        snapshot = take_snapshot(model.whole, chain.graph, chain.parameters)
        chain.parameters = snapshot.fit.parameters.copy()
        found.snapshots.append(snapshot)
        if clock.expired:
            break
    found.held /= visits
    return chain, found


def _visit(model: Model, guide: Guide, chain: Chain, free: Ints, temperature: float, found: Findings) -> None:
    size, inside = len(chain.graph), (..., free[:, None], free)
    if len(free) == size:
        window, span, salt = model.whole, free, model.salt
    else:
        window, span = cut(model.whole, chain.graph, chain.parameters, free)
        salt = int(chain.rng.integers(KEY_BITS))
    graph, start = chain.graph[span[:, None], free], within(chain.parameters, span, free)
    rules = rules_for(model, chain.graph, free)
    chain.graph[inside] = False
    outside_codes = edge_codes(size) * chain.graph
    plan = Plan(
        steps=STEPS_PER_PAIR * len(free) ** 2,
        temperature=temperature,
        log_prior=log_prior_by_edges(size)[np.count_nonzero(chain.graph) :],
        effort=_among(guide.effort, free),
        archive=_among(guide.archive, free),
        codes=_among(edge_codes(size), free),
        surroundings=(outside_codes + outside_codes.T)[free].sum(axis=1),
        salt=salt,
        memory=found.memory,
        record=np.zeros((2, MOVES, len(free), len(free))),
        held=np.zeros((len(free), len(free))),
    )
    parameters = walk(
        window, graph, blank_fit(start), blank_fit(start), room_for(*graph.shape), rules, plan, chain.rng
    )
    found.held += chain.graph
    found.held[inside] += plan.held
    found.record[inside] += plan.record
    chain.graph[span[:, None], free] = graph
    chain.parameters[:, rows_of(span)[:, None], free] = parameters


def _among(by_pair: NDArray[Any], free: Ints) -> NDArray[Any]:
    return by_pair.take(free, axis=-2).take(free, axis=-1)
