"""Sets of variables as rows of 64-bit words. A graph is one such row for each variable: its parents."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from causalweave.arrays import Bools, Ints
from causalweave.inference.compiled import compiled, kernel


def packed(edges: Bools) -> Ints:
    """The parent sets of a matrix with causes in rows."""
    wide = np.zeros((len(edges), -(-len(edges) // 64) * 64), bool)
    wide[:, : len(edges)] = edges.T
    return np.packbits(wide, axis=-1, bitorder="little").view("<i8")


def unpacked(graphs: Ints) -> Bools:
    """One graph or many, as matrices with causes in rows."""
    return np.unpackbits(graphs.view(np.uint8), axis=-1, count=graphs.shape[-2], bitorder="little").view(bool).mT


def edge_count(graphs: Ints) -> Ints:
    return np.bitwise_count(graphs.view(np.uint64)).sum(axis=(-2, -1), dtype=int)


@kernel
def has(sets: Ints, row: int, member: int) -> bool:
    return (sets[row, member >> 6] >> (member & 63)) & 1 == 1


@kernel
def flip(sets: Ints, row: int, member: int) -> None:
    sets[row, member >> 6] ^= 1 << (member & 63)


@kernel
def lowest(word: int, place: int) -> int:
    """The first member in the word at `place` of a row."""
    return 64 * place + trailing_zeros(word)  # type: ignore[call-arg]


@kernel
def size_of(sets: Ints, row: int) -> int:
    count = 0
    for place in range(sets.shape[1]):
        word = sets[row, place]
        while word:
            word &= word - 1
            count += 1
    return count


@kernel
def copy_set(target: Ints, row: int, source: Ints, source_row: int) -> None:
    for place in range(target.shape[1]):
        target[row, place] = source[source_row, place]


@compiled
def is_own_ancestor(graph: Ints, variable: int, room: Ints) -> bool:
    """`room` holds two sets: the ancestors found, and those whose parents have been added."""
    for place in range(graph.shape[1]):
        room[0, place], room[1, place] = graph[variable, place], 0
    place = 0
    while place < graph.shape[1]:
        waiting = room[0, place] & ~room[1, place]
        if not waiting:
            place += 1
            continue
        ancestor = lowest(waiting, place)
        if ancestor == variable:
            return True
        flip(room, 1, ancestor)
        for other in range(graph.shape[1]):
            room[0, other] |= graph[ancestor, other]
        place = 0
    return False
