"""Which pairs are worth the sampler's time: those linked, and each variable's most promising new parents."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.factored.bits import flip, has
from causalweave.factored.data import ALLOWED, Data
from causalweave.factored.priors import SHARED, UNRELATED, Priors
from causalweave.factored.regression import COLUMN, PRECISION, ROWS, Fit, blocks_of
from causalweave.factored.score import fit_family
from causalweave.factored.shared import SHARE
from causalweave.inference.compiled import compiled, kernel

CANDIDATES = 8
CHANCE_GAIN = 2.0  # a squared score that one data set easily shows by chance


class Candidates(NamedTuple):
    """Each variable's most promising new parents."""

    causes: Ints  # (d, few)
    gains: Floats  # negative where there is no candidate

    @classmethod
    def none(cls, size: int) -> "Candidates":
        shape = (size, min(size, CANDIDATES))
        return cls(np.zeros(shape, int), np.full(shape, -1.0))

    def renewed(self, effects: Ints, gains: Floats) -> "Candidates":
        causes, best, few = self.causes.copy(), self.gains.copy(), self.causes.shape[1]
        causes[effects] = np.argpartition(gains, -few, axis=1)[:, -few:]
        best[effects] = gains[np.arange(len(effects))[:, None], causes[effects]]
        return Candidates(causes, best)

    def pairs(self, edges: Bools) -> Ints:
        """The linked pairs, then the candidates from the most promising down; each pair once."""
        ranked = np.argsort(-self.gains.ravel(), kind="stable")[: (self.gains >= 0).sum()]
        candidates = np.column_stack([ranked // self.causes.shape[1], self.causes.flat[ranked]])
        pairs = np.sort(np.vstack([np.argwhere(edges.T), candidates]), axis=1)
        return pairs[np.sort(np.unique(pairs @ [len(edges), 1], return_index=True)[1])]


def ancestors(graph: Ints, order: Ints) -> Ints:
    """Each variable's ancestors, itself included."""
    found = graph.copy()
    _add_ancestors(graph, order, found)
    return found


@compiled
def _add_ancestors(graph: Ints, order: Ints, found: Ints) -> None:
    for variable in order:
        flip(found, variable, variable)
        for parent in range(len(graph)):
            if has(graph, variable, parent):
                for place in range(graph.shape[1]):
                    found[variable, place] |= found[parent, place]


@compiled
def screen(
    data: Data,
    priors: Priors,
    fit: Fit,
    graph: Ints,
    above: Ints,
    effects: Ints,
    gains: Floats,
    room: Floats,
    start: int,
    stop: int,
) -> None:
    """gains[row, cause]: a score test for an edge into `effects[row]`, if it is allowed and closes no cycle."""
    gram, shared = data.gram, priors.kind == SHARED
    for row in range(start, stop):
        effect = effects[row]
        count = fit_family(data, priors, fit, effect, graph, effect)[2]
        blocks = blocks_of(fit, count)
        for cause in range(len(graph)):
            if (
                has(graph, effect, cause)
                or has(above, cause, effect)
                or not has(data.constraints[ALLOWED], effect, cause)
            ):
                continue
            apart = pull = information = 0.0
            for group in range(1 if shared else len(data.rows)):
                if not (shared or fit.by_data_set[ROWS, group]):
                    continue
                used = 0
                cross = _entry(gram, fit.by_data_set, shared, group, fit.parents[COLUMN, count], cause)
                left = _entry(gram, fit.by_data_set, shared, group, cause, cause)
                for a in range(count):
                    if fit.active[group, a]:
                        entry = _entry(gram, fit.by_data_set, shared, group, fit.parents[COLUMN, a], cause)
                        cross -= entry * blocks[group, a, count]
                        overlap = entry * blocks[group, a, a]
                        for b in range(used):
                            overlap += 2 * room[0, b] * blocks[group, a, int(room[1, b])]
                        left += entry * overlap
                        room[0, used], room[1, used] = entry, a
                        used += 1
                precision = fit.by_data_set[PRECISION, group]
                left = abs(left) + priors.noise[cause] / (1 + priors.weight_variance)
                excess = precision * cross * cross / left - CHANCE_GAIN
                apart += excess if excess > 0 else 0.0
                pull += precision * cross
                information += precision * left
            together = pull * pull / information
            gains[row, cause] = apart if priors.kind == UNRELATED else together


@kernel
def _entry(gram: Floats, by_data_set: Floats, shared: bool, group: int, first: int, second: int) -> float:
    if not shared:
        return gram[first, second, group]
    total = 0.0
    for k in range(gram.shape[2]):
        total += by_data_set[SHARE, k] * gram[first, second, k]
    return total
