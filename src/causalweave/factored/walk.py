"""Metropolis-Hastings over acyclic graphs, pair of variables by pair."""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.factored.bits import copy_set, flip, has, is_own_ancestor, lowest, size_of
from causalweave.factored.data import Data
from causalweave.factored.priors import Priors
from causalweave.factored.regression import Fit
from causalweave.factored.score import fit_family
from causalweave.inference.compiled import compiled, kernel

# At each visit to a pair: add or delete its edge, turn it, and then some moves that also change other edges.
TOGGLE, TURN, FIRST_RESHUFFLE = range(3)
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
            changed, log_ratio = _propose(graph, proposal, first, second, move, rng)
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
def _propose(
    graph: Ints, proposal: Ints, first: int, second: int, move: int, rng: np.random.Generator
) -> tuple[tuple[int, int], float]:
    """The variables whose new parents are in `proposal` (-1 for none), and the log Hastings ratio.

    Every move but adding and deleting keeps the pair linked and is its own inverse, with the same chance.
    """
    chance = rng.random()
    linked = has(graph, first, second) or has(graph, second, first)
    forward = has(graph, second, first) if linked else chance < 0.5
    cause, effect = (first, second) if forward else (second, first)
    copy_set(proposal, 0, graph, effect)
    if move == TOGGLE:
        flip(proposal, 0, cause)
        return (effect, -1), -math.log(2) if linked else math.log(2)
    if move != TURN and chance < 0.35:
        child = _child_of_one(graph, cause, effect, rng.random())
        if child >= 0:
            copy_set(proposal, 0, graph, child)
            flip(proposal, 0, cause)
            flip(proposal, 0, effect)
        return (child, -1), 0.0

    copy_set(proposal, 1, graph, cause)
    flip(proposal, 0, cause)
    turning = move == TURN or chance < 0.8
    if move != TURN and chance < 0.5:  # the two exchange their other parents
        copy_set(proposal, 1, proposal, 0)
        copy_set(proposal, 0, graph, cause)
    elif move != TURN:
        _redeal(proposal, rng)
    if turning:
        flip(proposal, 1, effect)
    else:
        flip(proposal, 0, cause)
    return (effect, cause), 0.0


@kernel
def _child_of_one(graph: Ints, cause: int, effect: int, chance: float) -> int:
    """A random child of just one of the two, which might as well be the other's; -1 if there is none."""
    count = 0
    for child in range(len(graph)):
        count += child != effect and has(graph, child, cause) != has(graph, child, effect)
    skipped = int(chance * count)
    for child in range(len(graph)):
        if child != effect and has(graph, child, cause) != has(graph, child, effect):
            if not skipped:
                return child
            skipped -= 1
    return -1


@kernel
def _redeal(proposal: Ints, rng: np.random.Generator) -> None:
    """Each parent is in one set, the other or both. Give one of them, or by chance more, another of the three."""
    count = 0
    for place in range(proposal.shape[1]):
        word = proposal[0, place] | proposal[1, place]
        while word:
            word &= word - 1
            count += 1
    chosen = int(rng.random() * count)
    for place in range(proposal.shape[1]):
        word = proposal[0, place] | proposal[1, place]
        while word:
            parent = lowest(word, place)
            if chosen == 0 or rng.random() * count < 0.5:
                side = int(rng.random() * 2)
                flip(proposal, side, parent)
                if not (has(proposal, 0, parent) or has(proposal, 1, parent)):
                    flip(proposal, 1 - side, parent)
            word &= word - 1
            chosen -= 1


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
