"""Learning the priors from the graphs that the chains hold, by MacKay's evidence updates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.pooling import read_pooled
from causalweave.marginal.model import Model
from causalweave.marginal.priors import PINNED, Priors
from causalweave.marginal.shape_evidence import shape_evidence, shape_information
from causalweave.marginal.snapshot import Snapshot, take_snapshot
from causalweave.marginal.strength import learn_strength

# Each starting value counts as this many well-measured parameters, which keeps tiny problems in hand.
START, START_WEIGHT = Priors(), 1.0
START_SPREAD = 0.01
# The log Bayes factor that shapes need before they may orient edges: noise may simply be Gaussian.
SHAPE_EARNED = 2.0


def learn(model: Model, snapshots: Sequence[Snapshot], *, final: bool) -> Priors:
    priors, real = model.priors, len(model.problem.samples)
    ordinary = (model.whole.variance[:real, -1] == priors.shift_variance).nonzero()
    shifts = [
        _sums(s.fit.parameters[:real, -1][ordinary], s.variances[:real, -1][ordinary], priors.shift_variance)
        for s in snapshots
    ]
    edges = [_weights(model, snapshot, -1) for snapshot in snapshots]
    means, variances = np.hstack(edges)
    return Priors(
        weight_variance=float(_variance([_sums(*e, priors.weight_variance) for e in edges], START.weight_variance)),
        spread_variance=priors.spread_variance and _spread(model, snapshots),
        strength=learn_strength(priors.strength, means, variances, priors.weight_variance, len(snapshots)),
        shift_variance=float(_variance(shifts, START.shift_variance)),
        shape_variance=_shapes(model, snapshots, final),
        common_level=priors.common_level + model.problem.equal_variance * _level_error(model, snapshots),
    )


def with_separate_weights(model: Model, snapshots: Sequence[Snapshot]) -> tuple[Model, float]:
    """The model with weights of each data set's own, and its log Bayes factor over shared ones on these graphs."""
    separate, refits = model.with_priors(replace(model.priors, spread_variance=START_SPREAD)), snapshots
    for learning in (True, True, False):
        refits = [take_snapshot(separate.whole, old.graph, old.fit.parameters) for old in refits]
        if learning:
            separate = model.with_priors(replace(model.priors, spread_variance=_spread(separate, refits)))
    return separate, float(
        np.median([new.evidence - old.evidence for new, old in zip(refits, snapshots, strict=True)])
    )


def _weights(model: Model, snapshot: Snapshot, which: int | slice) -> tuple[Floats, Floats]:
    """The means and variances of the shared weights, or of their deviations, leaving out known ones."""
    learned = snapshot.graph & (model.whole.variance[-1, :-1] > PINNED)
    return snapshot.fit.parameters[which, :-1][..., learned], snapshot.variances[which, :-1][..., learned]


def _spread(model: Model, snapshots: Sequence[Snapshot]) -> float:
    real = slice(len(model.problem.samples))
    sums = [_sums(*_weights(model, snapshot, real), model.priors.spread_variance) for snapshot in snapshots]
    return float(_variance(sums, START_SPREAD))


def _level_error(model: Model, snapshots: Sequence[Snapshot]) -> float:
    """A scoring step for the log of the one noise variance."""
    real, measured = len(model.problem.samples), model.problem.size
    rows, surplus, seen = (model.data.rows[:, None] * ~model.data.targeted)[:real, :measured], 0.0, 1.0
    for snapshot in snapshots:
        equations, precisions = model.data.equations(snapshot.graph, snapshot.fit.parameters)
        squares = (snapshot.fit.expected[..., : model.size] @ equations * equations).sum(axis=1) * precisions
        surplus += np.sum(rows * (squares[:real, :measured] - 1))
        seen += np.sum(rows * snapshot.fit.visible[:real, :measured])
    return float(np.log(max(1 + surplus / seen, 0.01)))


def _shapes(model: Model, snapshots: Sequence[Snapshot], final: bool) -> Floats:
    variance, sums, evidences = model.priors.shape_variance, [], []
    for snapshot in snapshots:
        blocks = shape_information(model.whole, snapshot.fit)
        evidence, pooled = shape_evidence(blocks, variance)
        evidences.append(evidence)
        sums.append([_shape_sums(*parts) for parts in zip(blocks, pooled, variance, strict=True)])
    return _variance(sums, START.shape_variance) * (not final or np.mean(evidences) > SHAPE_EARNED)


def _shape_sums(blocks: Floats, pooled: Floats, variance: Floats) -> list[Floats]:
    between, shared = variance
    posterior = read_pooled(blocks, np.full((len(blocks), len(pooled) - 1), 1 / between), pooled)
    return [
        _sums(posterior.deviations, posterior.deviation_variances, between),
        _sums(posterior.shared, np.diag(posterior.covariance), shared),
    ]


def _sums(means: Floats, variances: Floats, prior_variance: float) -> Floats:
    """The sum of squares, and how many of the parameters the data determine."""
    return np.array([np.sum(means**2), np.sum((1 - variances / prior_variance).clip(0))])


def _variance(sums_by_chain: Sequence[object], start: Floats | float) -> Floats:
    sums = np.mean(np.array(sums_by_chain), axis=0)
    return (sums[..., 0] + START_WEIGHT * start) / (sums[..., 1] + START_WEIGHT)
