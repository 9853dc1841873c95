"""Which edges to list, and how certain to call them. Arrays in canonical order, which breaks every tie."""

import numpy as np
from numpy.typing import NDArray

from causalweave.arrays import Bools, Floats, Ints

SURE = 0.9
DIRECTED = 0.75  # of the link's probability
DIGITS = 9  # probabilities closer than this are tied, so that rounding never chooses a direction


def list_edges(probabilities: Floats) -> tuple[Ints, Ints, Ints]:
    """The causes and effects of an acyclic graph, most probable edge first, and an order with causes first.

    Each link that is more likely than not takes its more probable direction. One that would close a cycle of
    more certain edges is turned, or dropped if the other direction has no support at all.
    """
    rounded = probabilities.round(DIGITS)
    linked = np.triu(link_probabilities(probabilities).round(DIGITS) > 0.5, 1)
    preferred = [(i, j) if rounded[i, j] >= rounded[j, i] else (j, i) for i, j in np.argwhere(linked).tolist()]

    def rank(edge: tuple[int, int]) -> tuple[float, tuple[int, int]]:
        return -rounded[edge], edge

    reaches = np.eye(len(rounded), dtype=bool)
    edges = []
    for cause, effect in sorted(preferred, key=rank):
        if reaches[effect, cause]:
            cause, effect = effect, cause
        if rounded[cause, effect] > 0:
            edges.append((cause, effect))
            reaches[reaches[:, cause]] |= reaches[effect]
    causes, effects = np.array(sorted(edges, key=rank), int).reshape(-1, 2).T
    return causes, effects, np.argsort(reaches.sum(axis=0), kind="stable")


def link_probabilities(probabilities: Floats) -> Floats:
    return np.minimum(probabilities + probabilities.T, 1)


def verdicts(probability: Floats, link_probability: Floats, unknown: Bools) -> NDArray[np.str_]:
    sure = (probability.round(DIGITS) >= SURE) & ~unknown
    undirected = (probability / link_probability).round(DIGITS) < DIRECTED
    return np.select([sure, undirected], ["sure", "undirected"], "likely")
