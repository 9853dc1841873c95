"""Learning the priors from the graphs that the chains hold, by MacKay's evidence updates."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.inference.pooling import Pooled
from causalweave.marginal.model import Model
from causalweave.marginal.priors import PINNED, Priors
from causalweave.marginal.snapshot import Snapshot, take_snapshot
from causalweave.marginal.strength import learn_strength

# Each starting value counts as this many well-measured parameters, which keeps tiny problems in hand.
START, START_WEIGHT = Priors(), 1.0
START_SPREAD = 0.01
# The log Bayes factor that shapes need before they may orient edges: noise may simply be Gaussian.
SHAPE_EARNED = 2.0


class Lessons(NamedTuple):
    """What one graph says of the priors. Those of a variance are as `_sums` gives them."""

    weights: tuple[Floats, Floats]  # means and variances
    spread: Floats
    shifts: Floats
    shapes: Floats  # (odd and even, between data sets and shared, 2)
    shape_evidence: float
    level: Floats  # the noise terms' surplus variance, and the rows that show it


def lessons_of(model: Model, snapshots: Sequence[Snapshot]) -> Lessons:
    """From the last of a chain's snapshots."""
    snapshot, priors, real = snapshots[-1], model.priors, len(model.problem.samples)
    ordinary = model.whole.variance[:real, -1] == priors.shift_variance
    evidence, fit = snapshot.shape_fit(model.shapes)
    shapes = []
    for parity, (between, shared) in enumerate(priors.shape_variance):
        posterior = Pooled(fit.blocks[parity], fit.ties[parity], fit.pooled[parity], len(model.data.rows))
        shapes.append(_sums(posterior.deviations, posterior.deviation_variances, between))
        shapes.append(_sums(posterior.shared, posterior.covariance.diagonal(), shared))
    return Lessons(
        weights=_weights(model, snapshot, -1),
        spread=_spread_sums(model, snapshot) if priors.spread_variance else np.zeros(2),
        shifts=_sums(
            snapshot.parameters[:real, -1][ordinary], snapshot.variances[:real, -1][ordinary], priors.shift_variance
        ),
        shapes=np.reshape(shapes, (2, 2, 2)),
        shape_evidence=evidence,
        level=_level_sums(model, snapshot) if model.problem.equal_variance else np.zeros(2),
    )


def learn(priors: Priors, by_chain: Sequence[Lessons], *, final: bool) -> Priors:
    weights, spread, shifts, shapes, shape_evidence, level = zip(*by_chain, strict=True)
    means, variances = np.hstack(weights)
    weight_sums = [_sums(mean, variance, priors.weight_variance) for mean, variance in weights]
    surplus, seen = np.sum(level, axis=0)
    return Priors(
        weight_variance=float(_variance(weight_sums, START.weight_variance)),
        spread_variance=priors.spread_variance and float(_variance(spread, START_SPREAD)),
        strength=learn_strength(priors.strength, means, variances, priors.weight_variance, len(by_chain)),
        shift_variance=float(_variance(shifts, START.shift_variance)),
        shape_variance=_variance(shapes, START.shape_variance)
        * (not final or np.mean(shape_evidence) > SHAPE_EARNED),
        common_level=priors.common_level + math.log(max(1 + surplus / (1 + seen), 0.01)),  # a scoring step
    )


def try_separate_weights(model: Model, graph: Bools, start: Floats) -> tuple[float, float]:
    """The spread of weights between data sets, and its log Bayes factor over shared weights, on this graph."""
    shared = snapshot = take_snapshot(model.whole, graph, start)
    spread = START_SPREAD
    for learning in (True, True, False):
        separate = model.with_spread(spread)
        snapshot = take_snapshot(separate.whole, graph, snapshot.parameters)
        if learning:
            spread = float(_variance([_spread_sums(separate, snapshot)], START_SPREAD))
    return spread, snapshot.evidence - shared.evidence


def _weights(model: Model, snapshot: Snapshot, which: int | slice) -> tuple[Floats, Floats]:
    """The means and variances of the shared weights, or of their deviations, leaving out known ones."""
    learned = snapshot.graph & (model.whole.variance[-1, :-1] > PINNED)
    return snapshot.parameters[which, :-1][..., learned], snapshot.variances[which, :-1][..., learned]


def _spread_sums(model: Model, snapshot: Snapshot) -> Floats:
    return _sums(*_weights(model, snapshot, slice(len(model.problem.samples))), model.priors.spread_variance)


def _level_sums(model: Model, snapshot: Snapshot) -> Floats:
    real, measured = len(model.problem.samples), model.problem.size
    rows = (model.data.rows[:, None] * ~model.data.targeted)[:real, :measured]
    equations, precisions = model.data.equations(snapshot.graph, snapshot.parameters)
    squares = (snapshot.expected @ equations * equations).sum(axis=1) * precisions
    return np.array([np.sum(rows * part[:real, :measured]) for part in (squares - 1, snapshot.visible)])


def _sums(means: Floats, variances: Floats, prior_variance: float) -> Floats:
    """The sum of squares, and how many of the parameters the data determine."""
    return np.array([np.vdot(means, means), np.maximum(1 - variances / prior_variance, 0).sum()])


def _variance(sums_by_chain: Sequence[Floats], start: Floats | float) -> Floats:
    sums = np.add.reduce(sums_by_chain) / len(sums_by_chain)
    return (sums[..., 0] + START_WEIGHT * start) / (sums[..., 1] + START_WEIGHT)
