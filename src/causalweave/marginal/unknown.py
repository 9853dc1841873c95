"""The pairs on which the data cannot speak."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.chains import Clock
from causalweave.inference.workers import Mapper
from causalweave.marginal.chain import Chain
from causalweave.marginal.evidence import TAILS
from causalweave.marginal.model import Model
from causalweave.marginal.priors import PINNED
from causalweave.marginal.snapshot import take_snapshot

# With less information than this, even a weight of 0.4 standard deviations stays within two standard errors.
LEAST_INFORMATION = 25.0
PROBES_AT_ONCE = 200
FEW_VARIABLES = 40  # beyond this, probing one graph costs enough


def unknown_pairs(model: Model, chains: Sequence[Chain], parallel: Mapper, clock: Clock) -> Bools:
    """Pairs never measured together where, in half of the chains' graphs or more, an edge would go unnoticed."""
    chains = chains if model.size <= FEW_VARIABLES else chains[:1]
    apart = model.apart & model.changeable
    apart[model.problem.size :] = False
    if not apart.any():
        return apart
    shares = np.array_split(np.argwhere(apart), -(-apart.sum() // PROBES_AT_ONCE))
    jobs = [(chain, pairs, index > 0) for chain in chains for index, pairs in enumerate(shares)]
    information = np.concatenate(parallel(partial(_information, model, clock), jobs))
    blind = np.zeros((len(chains), *apart.shape), bool)
    blind[:, apart] = information.reshape(len(chains), -1) < LEAST_INFORMATION
    return (blind | blind.mT).mean(axis=0) >= 0.5


def _information(model: Model, clock: Clock, job: tuple[Chain, Ints, bool]) -> Floats:
    """What the data say of the weights of some pairs, given that every other parameter of the graph is free.

    Absent edges are put in with a prior that pins them to zero: then none disturbs another, and the precision
    that each gains over its prior is its information.
    """
    chain, pairs, optional = job
    causes, effects = pairs.T
    present, reversed_ = chain.graph[causes, effects], chain.graph[effects, causes]
    if optional and clock.expired:  # what was not probed stays unknown
        return np.where(present | reversed_, np.inf, 0.0)
    probed, start, variance = chain.graph.copy(), chain.parameters.copy(), model.whole.variance.copy()
    absent = tuple(pairs[~present & ~reversed_].T)
    probed[absent], start[:, *absent], variance[:, *absent] = True, 0.0, PINNED
    probe = take_snapshot(model.whole._replace(variance=variance), probed, start)
    variances, pinning = (
        probe.variances[-1, causes, effects],
        (TAILS + 1) / (TAILS * PINNED + probe.parameters[-1, causes, effects] ** 2),
    )
    precisions = np.divide(1, variances, out=np.full(len(pairs), np.inf), where=probed[causes, effects])
    return precisions - pinning * ~present
