"""What the chains remember of graphs and moves, in a table where a new entry overwrites the one in its slot."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compiled import kernel

KEY, GAUSSIAN, SHAPE = range(3)
# Keys are stored as floats, which hold 53 bits exactly. The top one tells moves from graphs.
KEY_BITS, MOVE_BIT = 2**52 - 1, 2**52


def blank_memory(size: int) -> Floats:
    return np.full((1 << min((size**2 * 64).bit_length(), 17), 3), -1.0)


def merge(before: Floats, copies: Sequence[Floats]) -> Floats:
    """Join what each chain wrote into its own copy, in an order that does not depend on timing."""
    merged = before.copy()
    for copy in copies:
        written = np.flatnonzero((copy[:, KEY] != before[:, KEY]) | (copy[:, GAUSSIAN] != before[:, GAUSSIAN]))
        merged[written] = copy[written]
    return merged


@cache
def edge_codes(size: int) -> Ints:
    """A random code for each edge. A set of edges is known by the exclusive or of its codes."""
    return np.random.default_rng(0).integers(KEY_BITS, size=(size, size))


@kernel
def fingerprints(graph: Bools, proposal: Bools, codes: Ints, surroundings: Ints) -> tuple[int, int, int]:
    """The proposal's key, the move's key, and the number of edges that the move adds.

    A move is known by the edges that it changes and by all the other edges at their ends.
    surroundings: for each free variable, the code of its edges that leave the window.
    """
    free = len(codes)
    whole = changed = touched = added = 0
    for cause in range(free):
        for effect in range(free):
            whole ^= codes[cause, effect] * proposal[cause, effect]
            if graph[cause, effect] != proposal[cause, effect]:
                changed ^= codes[cause, effect]
                touched |= 1 << cause | 1 << effect
                added += 1 if proposal[cause, effect] else -1
    context = 0
    for a in range(free):
        if touched >> a & 1:
            context += surroundings[a]
            for b in range(free):
                context += codes[a, b] * graph[a, b] + codes[b, a] * graph[b, a]
    return whole, (changed * 3 + context) & KEY_BITS | MOVE_BIT, added
