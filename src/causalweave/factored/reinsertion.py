"""Order search: move each variable to its best place in a causal order.

When a variable passes one that it is linked to, the edge turns. Whatever parents the two then need are among those
that they had between them, so both take all of these, and drop what they can.
"""

import math

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.factored.bits import copy_set, flip, has, size_of
from causalweave.factored.data import ALLOWED, REQUIRED, Data
from causalweave.factored.priors import Priors
from causalweave.factored.regression import COLUMN, FORCED, SUPPORT, Fit
from causalweave.factored.score import fit_family
from causalweave.factored.separate import IDLE
from causalweave.inference.compiled import compiled, inlined, kernel

MOST_TURNS = 24
# A move is given up once this many turns in a row have each made the graph clearly worse.
PATIENCE, CLEARLY = 2, 2.0
SURELY_NEEDED = 15.0  # support beyond the cost of an edge that saves trying without it


def random_order(graph: Ints, rng: np.random.Generator) -> Ints:
    """The variables, causes first."""
    order = rng.permutation(len(graph))
    _sort_causes_first(graph, order, np.zeros((1, graph.shape[1]), int))
    return order


@compiled
def _sort_causes_first(graph: Ints, order: Ints, placed: Ints) -> None:
    done, trial = 0, 0
    while done < len(order):
        waiting = 0
        for place in range(graph.shape[1]):
            waiting |= graph[order[trial], place] & ~placed[0, place]
        if not waiting:
            flip(placed, 0, order[trial])
            order[done], order[trial] = order[trial], order[done]
            done += 1
        trial = trial + 1 if trial + 1 < len(order) else done


def undo_room(graph: Ints) -> tuple[Ints, Floats]:
    """Room for the parents, and for the variable and its score, that each turn replaces."""
    return np.empty((2 * MOST_TURNS, graph.shape[1]), int), np.empty((2 * MOST_TURNS, 2))


@compiled
def reinsert(
    data: Data,
    priors: Priors,
    fit: Fit,
    graph: Ints,
    scores: Floats,
    order: Ints,
    edge_cost: float,
    undo: tuple[Ints, Floats],
    variables: Ints,
    start: int,
    stop: int,
) -> None:
    """Move `variables[start:stop]`, earlier or later, and keep `graph`, `scores` and `order` in step."""
    old_sets, old_scores = undo
    for attempt in range(2 * start, 2 * stop):
        variable, step = variables[attempt >> 1], 1 if attempt & 1 else -1
        origin = 0
        while order[origin] != variable:
            origin += 1
        place, best_place = origin + step, origin
        logged = kept = setbacks = 0
        gain = best_gain = 0.0
        while 0 <= place < len(order) and logged < len(old_sets) and setbacks < PATIENCE:
            cause, effect = (variable, order[place]) if step > 0 else (order[place], variable)
            if has(graph, effect, cause):
                if has(data.constraints[REQUIRED], effect, cause):
                    break
                copy_set(old_sets, logged, graph, cause)
                copy_set(old_sets, logged + 1, graph, effect)
                _turn(graph, data.constraints[ALLOWED], cause, effect)
                before = gain
                for changed in (cause, effect):
                    old_scores[logged, 0], old_scores[logged, 1] = changed, scores[changed]
                    score = _prune(data, priors, fit, graph, changed, edge_cost)
                    gain += (
                        score - scores[changed] - edge_cost * (size_of(graph, changed) - size_of(old_sets, logged))
                    )
                    scores[changed] = score
                    logged += 1
                setbacks = 0 if gain > best_gain else setbacks + (not gain > before - CLEARLY)
                if gain > best_gain + 1e-6:
                    best_gain, best_place, kept = gain, place, logged
            place += step
        while logged > kept:
            logged -= 1
            changed = int(old_scores[logged, 0])
            copy_set(graph, changed, old_sets, logged)
            scores[changed] = old_scores[logged, 1]
        while origin != best_place:
            order[origin], order[origin + step] = order[origin + step], variable
            origin += step


@kernel
def _turn(graph: Ints, allowed: Ints, cause: int, effect: int) -> None:
    flip(graph, effect, cause)
    flip(graph, cause, effect)
    for place in range(graph.shape[1]):
        both = graph[cause, place] | graph[effect, place]
        graph[cause, place], graph[effect, place] = both & allowed[cause, place], both & allowed[effect, place]


@inlined  # as a function of its own, it would compile the whole score once more
def _prune(data: Data, priors: Priors, fit: Fit, graph: Ints, effect: int, edge_cost: float) -> float:
    """Drop idle parents, and the weakest while that pays. Returns the score of those that remain."""
    score, weakest = -math.inf, -1
    while True:
        trial, _, count = fit_family(data, priors, fit, effect, graph, effect)
        if weakest >= 0 and not trial + edge_cost > score:
            flip(graph, effect, weakest)
            return score
        score, weakest, least, idle = trial, -1, math.inf, False
        for a in range(count):
            if fit.parents[FORCED, a]:
                continue
            if fit.by_parent[SUPPORT, a] == IDLE:
                flip(graph, effect, fit.parents[COLUMN, a])
                idle = True
            elif fit.by_parent[SUPPORT, a] < least:
                weakest, least = fit.parents[COLUMN, a], fit.by_parent[SUPPORT, a]
        if idle:
            weakest = -1
        elif weakest < 0 or least > edge_cost + SURELY_NEEDED:
            return score
        else:
            flip(graph, effect, weakest)
