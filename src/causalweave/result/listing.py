"""Which edges to list, and how certain to call them. Arrays in canonical order, which breaks every tie."""

import numpy as np
from numpy.typing import NDArray

from causalweave.arrays import Bools, Floats, Ints
from causalweave.estimate import Draws
from causalweave.structure import components, extend_reach, is_stable

SURE = 0.9
DIRECTED = 0.75  # of the link's probability
DIGITS = 9  # probabilities closer than this are tied, so that rounding never chooses a direction


def probable(probabilities: Floats) -> Bools:
    return probabilities.round(DIGITS) > 0.5


def list_edges(
    probabilities: Floats, links: Floats, cycles: bool, required: Bools | bool = False
) -> tuple[Ints, Ints]:
    """The causes and effects of the listed graph, most probable edge first.

    Each link that is more likely than not takes its more probable direction. With `cycles`, so does every other
    direction that is more likely than not. Without, an edge that would close a cycle of more certain edges is
    turned, or dropped if the other direction has no support at all. A `required` edge is the most certain.
    """
    rounded = probabilities.round(DIGITS) + required
    preferred = np.triu(rounded >= rounded.T, 1) | np.tril(rounded > rounded.T, -1)
    chosen = probable(links) & (preferred | (cycles & probable(probabilities)))
    if not cycles:
        _break_cycles(chosen, rounded)
    return _ranked(chosen, rounded)


def link_probabilities(probabilities: Floats, draws: Draws | None = None) -> Floats:
    """The probability of an edge in either direction. Only `draws` can tell how often both are there at once."""
    either = probabilities + probabilities.T
    if draws is not None:
        either -= np.minimum(probabilities, probabilities.T) * _share_in_loops(draws, len(probabilities))
    return np.minimum(either, 1)


def stable_part(causes: Ints, effects: Ints, weights: Floats, required: Bools) -> Bools:
    """The edges to keep so that all feedback dies down: an unstable loop loses its last optional edge."""
    kept = weights != 0
    while True:
        matrix = np.zeros(required.shape)
        matrix[causes[kept], effects[kept]] = weights[kept]
        group = components(matrix != 0)
        inside = kept & (group[causes] == group[effects])
        loops = np.unique(group[causes[inside]])
        unstable = [loop for loop in loops if not is_stable(matrix[np.ix_(group == loop, group == loop)])]
        loose = np.flatnonzero(inside & np.isin(group[causes], unstable) & ~required[causes, effects])
        if not len(loose):
            return kept
        kept[loose[-1]] = False


def verdicts(
    probability: Floats, link_probability: Floats, unsure: Bools, assumed: Bools, rated: bool
) -> NDArray[np.str_]:
    """An `unsure` edge is at most likely, whatever its probability."""
    if not rated:
        return np.where(assumed, "assumed", "unrated")
    sure = (probability.round(DIGITS) >= SURE) & ~unsure
    undirected = (probability / link_probability).round(DIGITS) < DIRECTED
    return np.select([assumed, sure, undirected], ["assumed", "sure", "undirected"], "likely")


def _ranked(chosen: Bools, rounded: Floats) -> tuple[Ints, Ints]:
    causes, effects = np.nonzero(chosen)
    ranking = np.argsort(-rounded[causes, effects], kind="stable")
    return causes[ranking], effects[ranking]


def _break_cycles(chosen: Bools, rounded: Floats) -> None:
    group = components(chosen)
    reaches = np.eye(len(chosen), dtype=bool)
    # Only an edge inside a group can close a cycle, and turning one opens no new path.
    for cause, effect in zip(*_ranked(chosen & (group[:, None] == group), rounded), strict=True):
        if reaches[effect, cause]:
            chosen[cause, effect], chosen[effect, cause] = False, rounded[effect, cause] > 0
        else:
            extend_reach(reaches, cause, effect)


def _share_in_loops(draws: Draws, size: int) -> Floats:
    """For each pair, the share of the draws with its rarer direction that have the other as well."""
    drawn = np.pad((draws.weights != 0).any(axis=1), ((0, 0), (0, 1)))  # the last column is for edges never drawn
    place = np.full((size, size), -1)
    place[draws.causes, draws.effects] = range(len(draws.causes))
    forward, backward = drawn[:, :-1], drawn[:, place[draws.effects, draws.causes]]
    share = np.zeros((size, size))
    rarer = np.minimum(forward.sum(axis=0), backward.sum(axis=0))
    share[draws.causes, draws.effects] = (forward & backward).sum(axis=0) / np.maximum(rarer, 1)
    return share
