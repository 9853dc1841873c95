"""Lower the probabilities of edges around which the model visibly fails.

Every clue to a direction but an experiment assumes that a noise term is independent of its causes. Where it is
not, the two directions are evened out. And a bent relation leaves small linear traces, so an edge that is no
larger than the bends beside it is probably one of those. A link also falls if a hidden cause explains it better.
"""

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.estimate import Estimate
from causalweave.inference.mean_shifts import responses
from causalweave.problem import Problem
from causalweave.robustness.misfit import misfit
from causalweave.robustness.reweighting import with_probabilities
from causalweave.structure import in_loops

HALF_DOUBT = 0.03  # the squared correlation at which half the evidence for a direction is lost
TRACE = 0.3  # the squared weight, relative to a bend beside it, at which half the link's probability is lost
UNTESTED = 0.02  # the misfit that stands for one that cannot be measured
NEGLIGIBLE = 0.05


def doubted(problem: Problem, estimate: Estimate) -> Estimate:
    before = estimate.edges.probabilities
    graph = before > 0.5 if problem.cycles else (before + before.T > 0.5) & (before > before.T)
    bend, fan = np.zeros((2, *graph.shape))
    bend[graph], fan[graph] = misfit(problem, graph)
    excused = _dependent_by_design(problem, estimate, graph)
    bend[excused] = fan[excused] = 0.0
    # What cannot be tested is not trusted either, in data that are known to be flawed.
    untested = UNTESTED * excused * problem.flawed
    confounded = 0.0 if estimate.confounded is None else estimate.confounded * (estimate.confounded > NEGLIGIBLE)
    if not (bend.any() or fan.any() or untested.any() or np.any(confounded)):
        return estimate

    # An experiment has shown an edge whose effect moved with its cause, the way that the weight says.
    open_to_doubt = graph & ~problem.constraints.required & ~(responses(problem) * estimate.edges.weights > 0)
    # A failure that is common puts even the edges that happen to pass in doubt.
    failure = bend + fan + untested + (bend + fan).sum() / max((graph & ~excused).sum(), 1)
    direction = _share(failure, HALF_DOUBT) * (open_to_doubt & problem.constraints.allowed.T)
    moved = direction * (before - np.minimum(before + before.T, 1) / 2).clip(0)
    nearby = np.maximum(bend.max(axis=0), bend.max(axis=1))
    trace = _share(TRACE * np.maximum.outer(nearby, nearby), _squared_sizes(estimate))
    link = np.maximum(trace, confounded) * open_to_doubt
    after = (before - moved + moved.T * ~graph) * (1 - np.maximum(link, link.T * ~graph))
    return with_probabilities(estimate, after)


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
