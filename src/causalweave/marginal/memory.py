"""What the chains remember of graphs and moves, in a table where a new entry overwrites the one in its slot."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import kernel

KEY, GAUSSIAN, SHAPE = range(3)
# Keys are stored as floats, which hold 53 bits exactly. The top one tells moves from graphs.
KEY_BITS, MOVE_BIT = 2**52 - 1, 2**52
Writes = tuple[Ints, Floats]


def blank_memory(size: int) -> Floats:
    return np.full((1 << min((size**2 * 64).bit_length(), 17), 3), -1.0)


@kernel
def slot_of(memory: Floats, key: int) -> int:
    return key & (len(memory) - 1)


def writes(before: Floats, after: Floats) -> Writes:
    """What a chain wrote into its own copy."""
    slots = np.flatnonzero((after[:, KEY] != before[:, KEY]) | (after[:, GAUSSIAN] != before[:, GAUSSIAN]))
    return slots, after.take(slots, axis=0)


def merge(before: Floats, by_chain: Sequence[Writes]) -> Floats:
    """Join the chains' writes, in an order that does not depend on timing."""
    merged = before.copy()
    for slots, entries in by_chain:
        merged[slots] = entries
    return merged


@cache
def edge_codes(size: int) -> Ints:
    """A random code for each edge. A set of edges is known by the exclusive or of its codes."""
    return np.random.default_rng(0).integers(KEY_BITS, size=(size, size))


@kernel
def fingerprints(
    graph: Bools, proposal: Bools, span: Ints, codes: Ints, surroundings: Ints
) -> tuple[int, int, int]:
    """The proposal's key, the move's key, and the number of edges that the move adds.

    A move is known by the edges that it changes and by all the other edges at their ends.
    surroundings: for each variable, the code of its edges that are not among the free ones.
    """
    count = graph.shape[1]
    whole = changed = touched = added = context = 0
    for a in range(count):
        row = codes[span[a]]
        for b in range(count):
            whole ^= row[span[b]] * proposal[a, b]
            if graph[a, b] != proposal[a, b]:
                changed ^= row[span[b]]
                touched |= 1 << a | 1 << b
                added += 1 if proposal[a, b] else -1
    for a in range(count):
        if touched >> a & 1:
            context += surroundings[span[a]]
            for b in range(count):
                context += codes[span[a], span[b]] * graph[a, b] + codes[span[b], span[a]] * graph[b, a]
    return whole, (changed * 3 + context) & KEY_BITS | MOVE_BIT, added
