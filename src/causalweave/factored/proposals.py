"""The changes to a graph that the walk proposes at one pair of variables."""

import math

import numpy as np

from causalweave.arrays import Ints
from causalweave.factored.bits import copy_set, flip, has, lowest
from causalweave.inference.compiled import kernel

# At each visit to a pair: add or delete its edge, turn it, and then some moves that also change other edges.
TOGGLE, TURN, FIRST_RESHUFFLE = range(3)


@kernel
def propose(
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
