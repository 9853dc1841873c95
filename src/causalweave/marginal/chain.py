"""One chain's round: it walks window after window, and refits the whole graph after each pass."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.chains import Clock
from causalweave.inference.graph_prior import log_prior_by_edges
from causalweave.marginal.confounders import align
from causalweave.marginal.guide import Findings, Guide
from causalweave.marginal.memory import edge_codes, writes
from causalweave.marginal.model import Model
from causalweave.marginal.neighbourhoods import WINDOW, choose_windows, missing_edges
from causalweave.marginal.proposals import Plan
from causalweave.marginal.rules import whole_rules
from causalweave.marginal.snapshot import Snapshot, take_snapshot
from causalweave.marginal.tour import tour

# Up to this size one window holds everything, so scores are exact and stay in memory from pass to pass.
WHOLE = WINDOW + 1
# After about this many windows times data sets, a chain reads the clock and gives the others a turn.
BETWEEN_CHECKS = 24

Reading = TypeVar("Reading")
# Snapshots are read in the chain's own job: that runs beside the others, and returns less.
Reader = Callable[[Model, list[Snapshot]], Reading]


@dataclass
class Chain:
    graph: Bools
    parameters: Floats
    rng: np.random.Generator
    missing: Floats | None = None  # from `missing_edges`, where windows are chosen


def advance(
    model: Model, guide: Guide, temperatures: list[float], read: Reader[Reading], clock: Clock, chain: Chain
) -> Generator[None, None, tuple[Chain, Findings, Reading]]:
    """Make one pass over the graph at each temperature, and `read` the graphs that the passes end on.

    A job with steps, as `workers` runs them.
    """
    size, rules, visits = model.size, whole_rules(model), 0
    at_once = 1 + BETWEEN_CHECKS // len(model.data.rows)
    memory, record, held = guide.memory.copy(), np.zeros(guide.record.shape), np.zeros((size, size))
    snapshots = []
    if size > WHOLE and chain.missing is None:
        chain.missing = missing_edges(model, take_snapshot(model.whole, chain.graph, chain.parameters))
    for temperature in temperatures:
        plan = Plan(
            temperature=temperature,
            log_prior=log_prior_by_edges(size),
            effort=guide.effort,
            archive=guide.archive,
            codes=edge_codes(size),
            salt=model.salt,
            memory=memory,
            record=record,
            held=held,
        )
        windows: Ints = np.arange(size)[None]
        if chain.missing is not None:
            windows = choose_windows(model, guide, chain.graph, chain.missing, chain.rng)
        for first in range(0, len(windows), at_once):
            if visits:
                yield
            batch = windows[first : first + at_once]
            tour(model.whole, model.shapes, rules, plan, batch, chain.graph, chain.parameters, chain.rng)
            visits += len(batch)
            if clock.expired:
                break
        if model.problem.confounders:
            align(chain.graph, chain.parameters, guide.loadings, model.problem.size)
        snapshots.append(take_snapshot(model.whole, chain.graph, chain.parameters))
        chain.parameters = snapshots[-1].parameters.copy()
        if clock.expired:
            break
        if size > WHOLE:
            chain.missing = missing_edges(model, snapshots[-1])
    graphs, weights = [s.graph for s in snapshots], [s.parameters[-1, :-1] * s.graph for s in snapshots]
    found = Findings(writes(guide.memory, memory), record, held / visits, graphs, weights)
    return chain, found, read(model, snapshots)
