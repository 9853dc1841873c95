"""From sampled graphs to weights, and to the pairs on which the data cannot speak."""

from collections.abc import Sequence

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.marginal.evidence import TAILS
from causalweave.marginal.model import Model
from causalweave.marginal.snapshot import Snapshot, take_snapshot

# With less information than this, even a weight of 0.4 standard deviations stays within two standard errors.
LEAST_INFORMATION = 25.0
PINNED = 1e-6
PROBES_AT_ONCE = 200


def weight_moments(model: Model, snapshots: Sequence[Snapshot], wanted: Bools) -> tuple[Floats, Floats]:
    """The mean and the variance of each weight, over the graphs that have its edge."""
    last, size = snapshots[-1], len(wanted)
    sums = np.zeros((3, size, size))
    for snapshot in snapshots:
        sums += _moments(snapshot)
    # An edge can be in play between snapshots and yet in none of them.
    for cause, effect in np.argwhere(wanted & (sums[0] == 0)):
        graph, start = last.graph.copy(), last.fit.parameters.copy()
        graph[cause, effect], graph[effect, cause], start[:, cause, effect] = True, False, 0.0
        sums[:, cause, effect] = _moments(take_snapshot(model.whole, graph, start))[:, cause, effect]
    mean, square = sums[1:] / np.maximum(sums[0], 1)
    return mean, (square - mean**2).clip(0)


def unknown_pairs(model: Model, snapshots: Sequence[Snapshot]) -> Bools:
    """Pairs never measured together where, in half of these graphs or more, an edge would go unnoticed."""
    measured = ~model.data.hidden
    apart = ~(measured.T @ measured)
    blind = np.array([apart & (_information(model, snapshot, apart) < LEAST_INFORMATION) for snapshot in snapshots])
    return (blind | blind.mT).mean(axis=0) >= 0.5


def _moments(snapshot: Snapshot) -> Floats:
    weights = snapshot.fit.parameters[-1, :-1] * snapshot.graph
    return np.array([snapshot.graph, weights, weights**2 + snapshot.variances[:-1]])


def _information(model: Model, snapshot: Snapshot, pairs: Bools) -> Floats:
    """What the data say of each weight, given that every other parameter of the graph is free.

    Absent edges are put in with a prior that pins them to zero: then none disturbs another, and the precision
    that each gains over its prior is its information.
    """
    graph = snapshot.graph
    information = np.full(graph.shape, np.inf)
    information[graph] = 1 / snapshot.variances[:-1][graph]
    absent = np.argwhere(pairs & ~graph & ~graph.T)
    for first in range(0, len(absent), PROBES_AT_ONCE):
        causes, effects = absent[first : first + PROBES_AT_ONCE].T
        probed, start, variance = graph.copy(), snapshot.fit.parameters.copy(), model.whole.variance.copy()
        probed[causes, effects], start[:, causes, effects], variance[:, causes, effects] = True, 0.0, PINNED
        probe = take_snapshot(model.whole._replace(variance=variance), probed, start)
        weights = probe.fit.parameters[-1, causes, effects]
        information[causes, effects] = 1 / probe.variances[causes, effects] - (TAILS + 1) / (
            TAILS * PINNED + weights**2
        )
    return information
