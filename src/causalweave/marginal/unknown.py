"""The pairs on which the data cannot speak."""

from collections.abc import Sequence

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.inference.chains import Clock
from causalweave.marginal.evidence import TAILS
from causalweave.marginal.model import Model
from causalweave.marginal.priors import PINNED
from causalweave.marginal.snapshot import Snapshot, take_snapshot

# With less information than this, even a weight of 0.4 standard deviations stays within two standard errors.
LEAST_INFORMATION = 25.0
PROBES_AT_ONCE = 200
FEW_VARIABLES = 40  # beyond this, probing one graph costs enough


def unknown_pairs(model: Model, snapshots: Sequence[Snapshot], clock: Clock) -> Bools:
    """Pairs never measured together where, in half of these graphs or more, an edge would go unnoticed."""
    snapshots = snapshots if model.size <= FEW_VARIABLES else snapshots[:1]
    apart = model.apart & model.changeable
    apart[model.problem.size :] = False
    blind = np.array(
        [apart & (_information(model, snapshot, apart, clock) < LEAST_INFORMATION) for snapshot in snapshots]
    )
    return (blind | blind.mT).mean(axis=0) >= 0.5


def _information(model: Model, snapshot: Snapshot, pairs: Bools, clock: Clock) -> Floats:
    """What the data say of each weight, given that every other parameter of the graph is free.

    Absent edges are put in with a prior that pins them to zero: then none disturbs another, and the precision
    that each gains over its prior is its information.
    """
    graph = snapshot.graph
    information = np.where(graph.T, np.inf, 0.0)
    information[graph] = 1 / snapshot.variances[-1, :-1][graph]
    absent = np.argwhere(pairs & ~graph & ~graph.T)
    for first in range(0, len(absent), PROBES_AT_ONCE):
        if first and clock.expired:  # what was not probed stays unknown
            break
        causes, effects = absent[first : first + PROBES_AT_ONCE].T
        probed, start, variance = graph.copy(), snapshot.parameters.copy(), model.whole.variance.copy()
        probed[causes, effects], start[:, causes, effects], variance[:, causes, effects] = True, 0.0, PINNED
        probe = take_snapshot(model.whole._replace(variance=variance), probed, start)
        weights = probe.parameters[-1, causes, effects]
        information[causes, effects] = 1 / probe.variances[-1, causes, effects] - (TAILS + 1) / (
            TAILS * PINNED + weights**2
        )
    return information
