"""The pairs on which the data cannot speak."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.estimate import LEAST_INFORMATION
from causalweave.inference.chains import Clock
from causalweave.inference.workers import Mapper
from causalweave.marginal.chain import Chain
from causalweave.marginal.evidence import TAILS
from causalweave.marginal.model import Model
from causalweave.marginal.priors import PINNED
from causalweave.marginal.snapshot import take_snapshot

PROBES_AT_ONCE = 200
FEW_VARIABLES = 40  # beyond this, probing one graph costs enough


def unknown_pairs(model: Model, chains: Sequence[Chain], parallel: Mapper, clock: Clock) -> Bools:
    """Pairs never measured together where, in half of the chains' graphs or more, an edge would go unnoticed."""
    apart = model.apart & model.changeable
    apart[model.problem.size :] = False
    if not apart.any():
        return apart
    chains, shares = (chains, 1) if model.size <= FEW_VARIABLES else (chains[:1], len(chains))
    jobs = list(product(chains, np.array_split(np.argwhere(apart), shares)))
    information = np.concatenate(parallel(partial(_information, model, clock), jobs))
    blind = np.zeros((len(chains), *apart.shape), bool)
    blind[:, apart] = information.reshape(len(chains), -1) < LEAST_INFORMATION
    return (blind | blind.mT).mean(axis=0) >= 0.5


def _information(model: Model, clock: Clock, job: tuple[Chain, Ints]) -> Floats:
    """What the data say of the weights of some pairs, given that every other parameter of the graph is free."""
    chain, pairs = job
    information = np.where((chain.graph | chain.graph.T)[*pairs.T], np.inf, 0.0)
    wanted = np.flatnonzero(chain.graph[*pairs.T] | ~chain.graph.T[*pairs.T])
    for first in range(0, len(wanted), PROBES_AT_ONCE):
        if first and clock.expired:  # an absent edge that was not probed stays unknown
            break
        batch = wanted[first : first + PROBES_AT_ONCE]
        information[batch] = _probe(model, chain, pairs[batch])
    return information


def _probe(model: Model, chain: Chain, pairs: Ints) -> Floats:
    """Absent edges are put in with a prior that pins them to zero: then none disturbs another, and the precision
    that each gains over its prior is its information."""
    absent = ~chain.graph[*pairs.T]
    causes, effects = pairs[absent].T
    graph, start, variance = chain.graph.copy(), chain.parameters.copy(), model.whole.variance.copy()
    graph[causes, effects], start[:, causes, effects], variance[:, causes, effects] = True, 0.0, PINNED
    probe = take_snapshot(model.whole._replace(variance=variance), graph, start)
    pinning = (TAILS + 1) / (TAILS * PINNED + probe.parameters[-1, *pairs.T] ** 2)
    return 1 / probe.variances[-1, *pairs.T] - pinning * absent
