"""One chain's work in one round: pure functions, so that they can run anywhere."""

import copy
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.factored.bits import edge_count, unpacked
from causalweave.factored.data import Data
from causalweave.factored.priors import Priors
from causalweave.factored.regression import Fit
from causalweave.factored.reinsertion import random_order, reinsert, undo_room
from causalweave.factored.score import survey
from causalweave.factored.screening import Candidates, ancestors, screen
from causalweave.factored.walk import Memory, Walk, take_steps
from causalweave.inference.chains import Clock
from causalweave.inference.graph_prior import log_prior_by_edges

SLICE_SECONDS = 0.05
# A variable whose edges have not changed for this many rounds is looked at again only by lot.
QUIET_ROUNDS, LOTS = 2, 64
FIRST_EFFORT = 0.3


@dataclass(frozen=True)
class Chain:
    trail: Ints  # (sweeps, d, words): the graph after each sweep of the last round
    rng: np.random.Generator
    candidates: Candidates
    quiet: Ints  # (d,): rounds since an edge of each variable changed
    effort: float = FIRST_EFFORT
    memory: Memory | None = None  # kept once the priors are fixed

    @classmethod
    def at(cls, graph: Ints, rng: np.random.Generator) -> "Chain":
        return cls(graph[None], rng, Candidates.none(len(graph)), np.zeros(len(graph), int))

    @property
    def graph(self) -> Ints:
        return self.trail[-1]


def advance(data: Data, clock: Clock, sweeps: int, searching: bool, job: tuple[Priors, Chain]) -> Chain:
    """Improve the order if still searching, choose the pairs to visit, and sweep over them."""
    priors, chain = job
    graph, rng, fit = chain.graph.copy(), copy.deepcopy(chain.rng), Fit.blank(data)
    size, edge_prior = len(graph), log_prior_by_edges(len(graph))
    order, attended = random_order(graph, rng), (chain.quiet < QUIET_ROUNDS) | (rng.permutation(size) < LOTS)
    if searching:
        scores, edges = survey(data, priors, fit, np.arange(size), graph).evidence.copy(), edge_count(graph)
        cost = float(edge_prior[edges] - edge_prior[edges + 1])
        variables = rng.permutation(np.flatnonzero(attended))
        work = partial(reinsert, data, priors, fit, graph, scores, order, cost, undo_room(graph), variables)
        _in_slices(work, len(variables), clock)
        attended |= _changed(graph, chain.graph)

    effects = np.flatnonzero(attended)
    gains: Floats = np.full((len(effects), size), -1.0, np.float32)
    work = partial(screen, data, priors, fit, graph, ancestors(graph, order), effects, gains, np.empty((2, size)))
    _in_slices(work, len(effects), clock)
    candidates = chain.candidates.renewed(effects, gains)
    pairs = candidates.pairs(unpacked(graph if searching else np.bitwise_or.reduce(chain.trail)))
    if searching:
        pairs = pairs[attended[pairs].any(axis=1)]

    memory = Memory.blank(size) if chain.memory is None else copy.deepcopy(chain.memory)
    walk, trail = Walk.on(graph, edge_prior, chain.effort, memory), np.repeat(graph[None], sweeps, axis=0)
    work = partial(take_steps, data, priors, fit, walk, pairs, trail, rng)
    if (done := _in_slices(work, sweeps * len(pairs), clock, length=256)) < sweeps * len(pairs):
        trail = np.concatenate([trail[: done // len(pairs)], graph[None]])
    quiet = np.where(_changed(graph, chain.graph), 0, chain.quiet + 1)
    return Chain(trail, rng, candidates, quiet, walk.next_effort, None if searching else memory)


def _changed(graph: Ints, earlier: Ints) -> Bools:
    differs = unpacked(graph ^ earlier)
    return np.logical_or.reduce(differs | differs.T)


def _in_slices(work: Callable[[int, int], None], count: int, clock: Clock, length: int = 8) -> int:
    """Call `work(start, stop)` on slices short enough to heed the clock. Returns how far it got."""
    done = 0
    while done < count and not clock.expired:
        began, stop = time.perf_counter(), min(done + length, count)
        work(done, stop)
        length = max(1, int(length * min(8, SLICE_SECONDS / (time.perf_counter() - began + 1e-9))))
        done = stop
    return done
