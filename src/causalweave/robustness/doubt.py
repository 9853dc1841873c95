"""Lower the probabilities of edges around which the model visibly fails.

Every clue to a direction but an experiment assumes that a noise term is independent of its causes. Where it is
not, the two directions are evened out. And a bent relation leaves small linear traces, so an edge that is no
larger than the bends beside it is probably one of those.
"""

from dataclasses import replace

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.estimate import Draws, Edges, Estimate
from causalweave.inference.mean_shifts import mean_shifts
from causalweave.problem import Problem
from causalweave.robustness.misfit import misfit
from causalweave.structure import in_loops

HALF_DOUBT = 0.03  # the squared correlation at which half the evidence for a direction is lost
TRACE = 0.3  # the squared weight, relative to a bend beside it, at which half the link's probability is lost
MOVED = 3.0  # standard deviations of the offsets between experiments


def doubted(problem: Problem, estimate: Estimate) -> Estimate:
    before = estimate.edges.probabilities
    graph = before > 0.5 if problem.cycles else (before + before.T > 0.5) & (before > before.T)
    bend, fan = np.zeros((2, *graph.shape))
    bend[graph], fan[graph] = misfit(problem, graph)
    excused = _dependent_by_design(problem, estimate, graph)
    bend[excused] = fan[excused] = 0.0
    if not (bend.any() or fan.any()):
        return estimate

    open_to_doubt = graph & ~problem.constraints.required & ~_shown_by_experiment(problem, estimate.edges.weights)
    # A failure that is common puts even the edges that happen to pass in doubt.
    failure = bend + fan + (bend + fan)[graph & ~excused].mean()
    direction = _share(failure, HALF_DOUBT) * open_to_doubt * problem.constraints.allowed.T
    moved = direction * (before - np.minimum(before + before.T, 1) / 2).clip(0)
    nearby = np.maximum(bend.max(axis=0), bend.max(axis=1))
    link = _share(TRACE * np.maximum.outer(nearby, nearby), _squared_sizes(estimate)) * open_to_doubt
    after = (before - moved + moved.T * ~graph) * (1 - np.maximum(link, link.T * ~graph))
    return _with_probabilities(estimate, after)


def _share(amount: Floats, half: Floats | float) -> Floats:
    return amount**2 / (amount**2 + half**2 + 1e-300)


def _squared_sizes(estimate: Estimate) -> Floats:
    squares = estimate.edges.weights**2
    if own := estimate.separate:
        squares[own.causes, own.effects] = np.max(own.edges.weights**2 * own.edges.probabilities, axis=0)
    return squares


def _dependent_by_design(problem: Problem, estimate: Estimate, graph: Bools) -> Bools:
    """Edges into a variable whose residual the model itself ties to its causes: by a loop or a hidden cause."""
    tied = (
        np.zeros(len(graph), bool) if estimate.hidden is None else (estimate.hidden.probabilities > 0.5).any(axis=0)
    )
    if problem.cycles:
        tied |= in_loops(graph)
    return graph & tied


def _shown_by_experiment(problem: Problem, weights: Floats) -> Bools:
    """Edges whose effect clearly moved, the way that the weight says, when its cause alone was acted on."""
    shown = np.zeros(weights.shape, bool)
    for row, offset_variance in mean_shifts(problem):
        acted_on, pairs = np.isin(row.observed, row.targets), np.ix_(row.observed, row.observed)
        moved = np.diag(row.covariance) > MOVED**2 * offset_variance
        shown[pairs] |= np.outer(moved & acted_on, moved & ~acted_on) & (row.covariance * weights[pairs] > 0)
    return shown


def _with_probabilities(estimate: Estimate, after: Floats) -> Estimate:
    old, separate, draws = estimate.edges, estimate.separate, estimate.draws
    kept = np.divide(after, old.probabilities, out=np.ones_like(after), where=old.probabilities > after)
    # In standard units, a direction that was never sampled has about the weight of its opposite.
    unseen = (old.probabilities == 0) & (after > 0)
    weights, low, high = (np.where(unseen, values.T, values) for values in (old.weights, old.low, old.high))
    if separate:
        probabilities = separate.edges.probabilities * kept[separate.causes, separate.effects]
        separate = replace(separate, edges=replace(separate.edges, probabilities=probabilities))
    draws = draws and _redrawn(draws, old.probabilities, after)
    return replace(estimate, edges=Edges(after, weights, low, high), separate=separate, draws=draws)


def _redrawn(draws: Draws, before: Floats, after: Floats) -> Draws:
    """Drop or turn each edge in as many of the draws as its probability has moved."""
    edges, size = (draws.causes, draws.effects), len(before)
    lost = ((before - after)[edges] / before[edges].clip(1e-9)).clip(0)
    turned = np.minimum((after - before).T[edges] / before[edges].clip(1e-9), lost).clip(0)
    chances = np.random.default_rng(0).random((len(draws.weights), 1, len(lost)))
    codes, opposite = draws.causes * size + draws.effects, (draws.effects * size + draws.causes)[turned > 0]
    union = np.union1d(codes, opposite)
    weights = np.zeros((*draws.weights.shape[:2], len(union)), np.float32)
    weights[..., np.searchsorted(union, codes)] = draws.weights * (chances >= lost)
    weights[..., np.searchsorted(union, opposite)] += (draws.weights * (chances < turned))[..., turned > 0]
    return Draws(union // size, union % size, weights)
