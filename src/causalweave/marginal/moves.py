"""Changes to a window's graph. Each is as likely as its reverse, so Metropolis needs no correction."""

import numpy as np

from causalweave.arrays import Bools, Ints
from causalweave.inference.compact import kernel

TOGGLE, REVERSE, SHARE_PARENTS, SWAP_ROLES, MOVE_END, SHARE_NEIGHBOURS, CROSS, CONFOUND, TRADE_CHILDREN = range(9)
MOVES = 9


@kernel
def draw(rng: np.random.Generator, count: int) -> int:
    """A uniform integer below `count`; much faster to run and to compile than `rng.integers`."""
    return int(rng.random() * count)


@kernel
def draw_move(rng: np.random.Generator, count: int) -> tuple[int, int, int, float]:
    """A move, two of `count` variables, and a uniform number: one draw has digits enough for all four."""
    luck = rng.random() * MOVES
    move = int(luck)
    luck = (luck - move) * count
    i = int(luck)
    luck = (luck - i) * count
    return move, i, int(luck), luck - int(luck)


@kernel
def apply_move(
    graph: Bools, move: int, i: int, j: int, archive: Bools, variables: Ints, apart: Bools, rng: np.random.Generator
) -> bool:
    """Change `graph` around the variables i and j. Returns False, with no change, if the move does not apply.

    archive: graphs on all the variables, among which the window's are `variables`.
    """
    free = graph.shape[1]
    if move == TOGGLE:
        graph[i, j] = not graph[i, j]
        return True
    if move == MOVE_END:
        return _move_end(graph, i, j, rng)
    if move == CONFOUND:
        return _confound(graph, i, j, apart, rng)
    if move == TRADE_CHILDREN:
        return _trade_children(graph, i, j, apart)
    if move == CROSS:
        return _cross(graph, i, variables, archive[draw(rng, len(archive))], archive[draw(rng, len(archive))])
    if graph[i, j] == graph[j, i]:
        return False
    if move != SHARE_NEIGHBOURS or rng.random() < 0.5:
        graph[i, j], graph[j, i] = graph[j, i], graph[i, j]
    for other in range(free):
        if other in (i, j):
            continue
        if move == SWAP_ROLES:
            graph[other, i], graph[other, j] = graph[other, j], graph[other, i]
            graph[i, other], graph[j, other] = graph[j, other], graph[i, other]
        if move in (SHARE_PARENTS, SHARE_NEIGHBOURS) and (graph[other, i] or graph[other, j]):
            choice = draw(rng, 3)
            graph[other, i], graph[other, j] = choice != 0, choice != 1
        if move == SHARE_NEIGHBOURS and (graph[i, other] or graph[j, other]):
            choice = draw(rng, 3)
            graph[i, other], graph[j, other] = choice != 0, choice != 1
    return True


@kernel
def _move_end(graph: Bools, i: int, j: int, rng: np.random.Generator) -> bool:
    """Hand one neighbour from i to j or back, sometimes turning its edge."""
    chosen, candidates = -1, 0
    for other in range(graph.shape[1]):
        if (
            other != i
            and other != j
            and (graph[other, i] or graph[i, other]) != (graph[other, j] or graph[j, other])
        ):
            candidates += 1
            if draw(rng, candidates) == 0:
                chosen = other
    if chosen < 0:
        return False
    into_i, into_j, from_i, from_j = graph[chosen, i], graph[chosen, j], graph[i, chosen], graph[j, chosen]
    if rng.random() < 0.3:
        into_i, into_j, from_i, from_j = from_i, from_j, into_i, into_j
    graph[chosen, i], graph[chosen, j], graph[i, chosen], graph[j, chosen] = into_j, into_i, from_j, from_i
    return True


@kernel
def _cross(graph: Bools, start: int, variables: Ints, one: Bools, other: Bools) -> bool:
    """Where two graphs that the chains have held differ around `start`, turn the one into the other.

    This crosses in one step between rival explanations that are many small moves apart.
    """
    free = graph.shape[1]
    reached, expanded = 1 << start, 0
    while reached != expanded:
        for a in range(free):
            if (reached & ~expanded) >> a & 1:
                expanded |= 1 << a
                for b in range(free):
                    u, v = variables[a], variables[b]
                    if one[u, v] != other[u, v] or one[v, u] != other[v, u]:
                        if graph[a, b] != one[u, v] or graph[b, a] != one[v, u]:
                            return False
                        reached |= 1 << b
    for a in range(free):
        if reached >> a & 1:
            for b in range(free):
                graph[a, b] ^= one[variables[a], variables[b]] != other[variables[a], variables[b]]
    return reached != 1 << start


@kernel
def _confound(graph: Bools, i: int, j: int, apart: Bools, rng: np.random.Generator) -> bool:
    """Give i and j an unseen common cause or take it away, often in exchange for the edge between them.

    One edge from such a cause explains nothing, so single steps would rarely find the pair.
    """
    unseen, candidates = -1, 0
    for other in range(len(apart)):
        if apart[other, i] and apart[other, j]:
            candidates += 1
            unseen = other if draw(rng, candidates) == 0 else unseen
    if unseen < 0 or graph[unseen, i] != graph[unseen, j]:
        return False
    if rng.random() < 0.7:
        if graph[i, j] == graph[unseen, i]:
            return False
        graph[i, j] = not graph[i, j]
    graph[unseen, i] = graph[unseen, j] = not graph[unseen, i]
    return True


@kernel
def _trade_children(graph: Bools, i: int, j: int, apart: Bools) -> bool:
    """Let i and j exchange the children that were measured with neither, and so can hardly tell them apart."""
    traded = False
    for child in range(len(apart)):
        if apart[i, child] and apart[j, child] and graph[i, child] != graph[j, child]:
            graph[i, child], graph[j, child], traded = graph[j, child], graph[i, child], True
    return traded
