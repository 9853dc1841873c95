"""From sampled graphs to weights: their means and intervals, and whole draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.estimate import Draws, Edges
from causalweave.marginal.model import Model
from causalweave.marginal.snapshot import Snapshot, take_snapshot

NORMAL_95 = 1.96
# Laplace's standard errors come out about this much too small where variables are unmeasured.
WIDENING = 1.1
DRAWS = 400
FIRST_GAPS = 0.1


@dataclass(frozen=True)
class Weighted:
    """A snapshot's E edges, with a row of weights for each data set, or one row if they are shared."""

    causes: Ints
    effects: Ints
    means: Floats  # (sets, E)
    loadings: Floats  # (sets, E, E): the part of their uncertainty that they have in common, as a square root
    own_variances: Floats  # (sets, E): the rest

    @classmethod
    def of(cls, model: Model, snapshot: Snapshot) -> "Weighted":
        size, posterior, parameters = model.size, snapshot.posterior, snapshot.parameters
        causes, effects = snapshot.slots[size:].T.astype(int)
        values, vectors = np.linalg.eigh(posterior.covariance[size:, size:])
        root = WIDENING * vectors * np.sqrt(values.clip(0)) @ vectors.T
        shared = parameters[-1, causes, effects] + posterior.shared[size:]  # the fit's last step was not taken
        if not model.whole.separate:
            return cls(causes, effects, shared[None], root[None], np.zeros((1, len(causes))))
        real = len(model.problem.samples)
        deviations = parameters[:real, causes, effects] + posterior.deviations[:real, size:]
        loadings = (np.eye(len(causes)) - posterior.dependence[:real, size:, size:]) @ root
        own = (WIDENING**2 * posterior.total_variances[:real, size:] - (loadings**2).sum(axis=2)).clip(0)
        return cls(causes, effects, shared + deviations, loadings, own)


def weigh(model: Model, snapshots: Sequence[Snapshot]) -> list[Weighted]:
    return [Weighted.of(model, snapshot) for snapshot in snapshots]


def summarise(model: Model, graphs: Sequence[Weighted], last: Snapshot, probabilities: Floats) -> Edges:
    """Each weight over the graphs that have its edge, as arrays (sets, d, d)."""
    sums = np.zeros((3, len(graphs[0].means), model.size, model.size))
    for graph in graphs:
        _add(sums, graph, np.ones(len(graph.causes), bool))
    # An edge can be in play between snapshots and yet in none of them.
    in_play = (probabilities > 0) & (probabilities + probabilities.T > 0.5)
    for cause, effect in np.argwhere(in_play & (sums[0, 0] == 0)):
        edges, start = last.graph.copy(), last.parameters.copy()
        edges[cause, effect], edges[effect, cause], start[:, cause, effect] = True, False, 0.0
        graph = Weighted.of(model, take_snapshot(model.whole, edges, start))
        _add(sums, graph, (graph.causes == cause) & (graph.effects == effect))
    mean, square = sums[1:] / np.maximum(sums[0], 1)
    margin = NORMAL_95 * np.sqrt((square - mean**2).clip(0))
    return Edges(np.broadcast_to(probabilities, mean.shape), mean, mean - margin, mean + margin)


def presence(own: Edges, spread_variance: float) -> Floats:
    """The chance that each data set has each edge (data sets, E), given that some do.

    An edge that a data set lacks shows as a weight at zero. The odds of that are the ratio of the weight's
    posterior to its prior density there, times the share of such gaps, which is learned.
    """
    variances = ((own.high - own.weights) / NORMAL_95) ** 2 + 1e-300
    typical, widths = own.weights.mean(axis=0), np.maximum(spread_variance + variances.min(axis=0), variances)
    ratios = np.exp((typical**2 / widths - own.weights**2 / variances).clip(-100, 100) / 2) * np.sqrt(
        widths / variances
    )
    weight, gaps = own.probabilities * (own.probabilities > 0.5), FIRST_GAPS
    for _ in range(5):
        absent = gaps * ratios / (gaps * ratios + 1 - gaps)
        gaps = (np.sum(weight * absent) + FIRST_GAPS) / (weight.sum() + 1)
    return (1 - absent) / (1 - absent).max(axis=0).clip(1e-300)


def draw(graphs: Sequence[Weighted], measured: int, rng: np.random.Generator) -> Draws:
    """Draws of the weights among the measured variables, equally many from each graph."""
    graphs = graphs[:: -(-len(graphs) // DRAWS)]
    each, sets = DRAWS // len(graphs), len(graphs[0].means)
    codes = [graph.causes * measured + graph.effects for graph in graphs]
    union = np.unique(np.concatenate(codes))
    weights = np.zeros((len(graphs), each, sets, len(union)), np.float32)
    for block, graph, code in zip(weights, graphs, codes, strict=True):
        common, own = rng.normal(size=(each, 1, len(code), 1)), rng.normal(size=(each, sets, len(code)))
        errors = (graph.loadings @ common)[..., 0] + own * np.sqrt(graph.own_variances)
        block[..., np.searchsorted(union, code)] = graph.means + errors
    kept = union < measured * measured
    return Draws(
        union[kept] // measured,
        union[kept] % measured,
        weights.reshape(len(graphs) * each, sets, len(union))[..., kept],
    )


def _add(sums: Floats, graph: Weighted, chosen: Bools) -> None:
    squares = graph.means**2 + graph.own_variances + (graph.loadings**2).sum(axis=2)
    sums[..., graph.causes, graph.effects] += np.array([np.ones_like(squares), graph.means, squares]) * chosen
