"""Learning the priors from the graphs that the chains hold, by MacKay's evidence updates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.pooling import read_pooled
from causalweave.marginal.model import Model
from causalweave.marginal.priors import Priors
from causalweave.marginal.shape_evidence import shape_evidence, shape_information
from causalweave.marginal.snapshot import Snapshot
from causalweave.marginal.strength import learn_strength

# Each starting value counts as this many well-measured parameters, which keeps tiny problems in hand.
START_WEIGHT = 1.0
# The log Bayes factor that shapes need before they may orient edges: noise may simply be Gaussian.
SHAPE_EARNED = 2.0


def learn(model: Model, snapshots: Sequence[Snapshot], *, final: bool) -> Priors:
    priors, whole = model.priors, model.whole
    start, size = Priors(priors.problem), priors.problem.size
    weights, shifts, shapes, shape_evidences = [], [], [], []
    edges = []
    for snapshot in snapshots:
        posterior, parameters = snapshot.posterior, snapshot.fit.parameters
        causes, effects = snapshot.slots[size:].T
        variances = np.diag(posterior.covariance)[size:]
        weights.append(_sums(parameters[-1, causes, effects], variances, priors.weight_variance))
        edges.append((parameters[-1, causes, effects], variances))
        shifts.append(_sums(parameters[:-1, -1], posterior.deviation_variances, priors.shift_variance))
        blocks = shape_information(whole, snapshot.fit)
        evidence, pooled = shape_evidence(blocks, priors.shape_variance)
        shape_evidences.append(evidence)
        shapes.append([_shape_sums(*parts) for parts in zip(blocks, pooled, priors.shape_variance, strict=True)])
    means, variances = np.hstack(edges)
    earned = not final or np.mean(shape_evidences) > SHAPE_EARNED
    return replace(
        priors,
        weight_variance=float(_variance(weights, start.weight_variance)),
        strength=learn_strength(priors.strength, means, variances, priors.weight_variance, len(snapshots)),
        shift_variance=float(_variance(shifts, start.shift_variance)),
        shape_variance=_variance(shapes, start.shape_variance) * earned,
    )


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
