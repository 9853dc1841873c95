"""Metropolis-Hastings over acyclic graphs, pair of variables by pair."""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.factored.bits import copy_set, has, is_own_ancestor, size_of
from causalweave.factored.data import Data
from causalweave.factored.priors import Priors
from causalweave.factored.proposals import FIRST_RESHUFFLE, TOGGLE, TURN, propose
from causalweave.factored.regression import Fit
from causalweave.factored.score import fit_family
from causalweave.inference.compiled import compiled, kernel

MOST_RESHUFFLES = 2
FULL_EFFORT_RATE, LEAST_EFFORT = 0.02, 0.05
TRIED, ACCEPTED = range(2)
SLOTS_PER_VARIABLE, MOST_SLOTS = 512, 2**18
SCRAMBLE = -0x61C8864680B583EB  # 2^64 over the golden ratio


class Memory(NamedTuple):
    """The families scored lately, each in the slot that its hash names."""

    keys: Ints
    scores: Floats

    @classmethod
    def blank(cls, size: int) -> "Memory":
        slots = min(SLOTS_PER_VARIABLE << size.bit_length(), MOST_SLOTS)
        return cls(np.zeros(slots, int), np.zeros(slots))


class Walk(NamedTuple):
    graph: Ints  # (d, words)
    edge_prior: Floats  # by the number of edges
    effort: float  # the chance that a reshuffle is tried
    reshuffles: Ints  # how many were tried and accepted
    memory: Memory
    proposal: Ints  # (2, words): new parents for the two variables of a move
    room: Ints  # (2, words)

    @classmethod
    def on(cls, graph: Ints, edge_prior: Floats, effort: float, memory: Memory) -> "Walk":
        proposal, room = np.zeros((2, 2, graph.shape[1]), int)
        return cls(graph, edge_prior, effort, np.zeros(2, int), memory, proposal, room)

    @property
    def next_effort(self) -> float:
        """Reshuffles cost most of the time, and where the data leave no doubt they never succeed."""
        return float(
            np.clip(self.reshuffles[ACCEPTED] / (self.reshuffles[TRIED] + 1) / FULL_EFFORT_RATE, LEAST_EFFORT, 1)
        )


@compiled
def take_steps(
    data: Data,
    priors: Priors,
    fit: Fit,
    walk: Walk,
    pairs: Ints,
    trail: Ints,
    rng: np.random.Generator,
    start: int,
    stop: int,
) -> None:
    """Steps `start` to `stop` of repeated sweeps over the pairs. `trail` gets the graph after each sweep."""
    graph, proposal, edges = walk.graph, walk.proposal, 0
    keys, scores = walk.memory
    for variable in range(len(graph)):
        edges += size_of(graph, variable)
    for step in range(start, stop):
        first, second = pairs[step % len(pairs), 0], pairs[step % len(pairs), 1]
        for move in range(FIRST_RESHUFFLE + MOST_RESHUFFLES):
            if move and not (has(graph, first, second) or has(graph, second, first)):
                break
            # Turning every time would flip an undirected edge in step with the sweeps.
            if move != TOGGLE and rng.random() > (0.6 if move == TURN else walk.effort):
                continue
            changed, log_ratio = propose(graph, proposal, first, second, move, rng)
            if changed[0] < 0:
                continue
            walk.reshuffles[TRIED] += move >= FIRST_RESHUFFLE
            added = 0
            for trial in range(4):
                variable, new = changed[trial >> 1], trial & 1
                if variable < 0:
                    continue
                sets, row, sign = (proposal, trial >> 1, 1) if new else (graph, variable, -1)
                key = _hash(variable, sets, row)
                slot = key & (len(keys) - 1)
                if keys[slot] != key:
                    keys[slot], scores[slot] = key, fit_family(data, priors, fit, variable, sets, row)[0]
                log_ratio += sign * scores[slot]
                added += sign * size_of(sets, row)
            if not log_ratio > -30:
                continue
            log_ratio += walk.edge_prior[edges + added] - walk.edge_prior[edges]
            if rng.random() < math.exp(log_ratio) and _adopt(graph, proposal, changed, walk.room):
                edges += added
                walk.reshuffles[ACCEPTED] += move >= FIRST_RESHUFFLE
        if (step + 1) % len(pairs) == 0:
            for variable in range(len(graph)):
                copy_set(trail[step // len(pairs)], variable, graph, variable)


@kernel
def _hash(variable: int, sets: Ints, row: int) -> int:
    key = (variable + 1) * SCRAMBLE
    for place in range(sets.shape[1]):
        key = (key ^ sets[row, place]) * SCRAMBLE
        key = (key ^ ((key >> 32) & 0xFFFFFFFF)) * SCRAMBLE
        key ^= (key >> 32) & 0xFFFFFFFF
    return key


@kernel
def _adopt(graph: Ints, proposal: Ints, changed: tuple[int, int], room: Ints) -> bool:
    """Take the proposal, unless it closes a cycle."""
    for undoing in range(2):
        cyclic = False
        for side in range(2):
            for place in range(graph.shape[1] if changed[side] >= 0 else 0):
                graph[changed[side], place], proposal[side, place] = (
                    proposal[side, place],
                    graph[changed[side], place],
                )
        for side in range(2):
            cyclic = cyclic or (changed[side] >= 0 and is_own_ancestor(graph, changed[side], room))
        if not cyclic:
            return not undoing
    return False
