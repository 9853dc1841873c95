"""From sampled graphs to each edge's weights, each data set's edges, and joint draws."""

from functools import partial

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.estimate import Draws, Edges, Separate
from causalweave.factored.bits import unpacked
from causalweave.factored.data import Data
from causalweave.factored.priors import GAUSSIAN, SHARED, Priors
from causalweave.factored.regression import Fit
from causalweave.factored.weights import ANYWHERE, CHANCE, FIRST, SECOND, draw_weights
from causalweave.inference.chains import CHAINS
from causalweave.inference.workers import Mapper
from causalweave.problem import Problem


def summarise(
    problem: Problem, data: Data, priors: Priors, probabilities: Floats, graphs: Ints, seed: int, parallel: Mapper
) -> tuple[Edges, Separate | None, Draws]:
    """One joint draw of the weights for each graph."""
    groups = 1 if priors.kind == SHARED else len(data.rows)
    listable = (probabilities > 0) & (probabilities + probabilities.T > 0.5)
    drawn = unpacked(np.bitwise_or.reduce(graphs))
    causes, effects = np.nonzero(drawn | listable)
    places = np.zeros(probabilities.shape, np.int32)
    places[effects, causes] = np.arange(len(causes))

    variables: Ints = np.arange(problem.size)
    batches = [(np.tile(variables, (len(part), 1)), part) for part in np.array_split(graphs, CHAINS)]
    batches.append(_families_for(listable & ~drawn, graphs[-1]))
    jobs = list(zip(batches, np.random.default_rng([seed, 1]).spawn(len(batches)), strict=True))
    gaussian = priors._replace(shape_variance=GAUSSIAN)
    parts, weights = zip(
        *parallel(partial(_draw, data, gaussian, places, (groups, len(causes))), jobs), strict=True
    )
    draws = Draws(causes, effects, np.concatenate(weights[:-1])[:, : data.real])
    sums: Floats = np.where(drawn[causes, effects], np.sum(parts[:-1], axis=0).T, parts[-1].T)[:, : data.real]

    chance = sums[CHANCE].clip(1e-300)
    means = sums[FIRST] / chance
    variances = (sums[SECOND] / chance - means**2).clip(0)
    presence = (chance / np.maximum(sums[ANYWHERE, 0], chance.max(axis=0))).clip(0, 1)
    known = problem.constraints.weights[causes, effects]
    fixed = ~np.isnan(known)
    means[:, fixed] = draws.weights[:, :, fixed] = known[fixed]

    # Student's 97.5% point, to within 1% from five degrees of freedom up.
    rows = data.rows[: data.real]
    freedom = rows.sum() if groups == 1 else np.minimum(rows + priors.steadiness, rows.sum())[:, None]
    reach = (1.96 + 2.4 / freedom + 3 / freedom**2) * np.sqrt(variances)
    own = Edges(probabilities[causes, effects] * presence, means, means - reach, means + reach)
    overall = np.zeros((3, *probabilities.shape))
    overall[:, causes, effects] = (
        (own.weights[0], own.low[0], own.high[0]) if groups == 1 else _typical(means, presence)
    )
    return Edges(probabilities, *overall), None if groups == 1 else Separate(causes, effects, own), draws


def _families_for(edges: Bools, graph: Ints) -> tuple[Ints, Ints]:
    """For edges that could be listed and yet are in no draw: each effect, with the cause added to its parents."""
    causes, effects = np.nonzero(edges)
    sets = graph[effects]
    sets[np.arange(len(causes)), causes >> 6] |= 1 << (causes & 63)
    return effects[None], sets


def _draw(
    data: Data,
    priors: Priors,
    places: Ints,
    shape: tuple[int, int],
    job: tuple[tuple[Ints, Ints], np.random.Generator],
) -> tuple[Floats, Floats]:
    (effects, sets), rng = job
    families = np.column_stack([effects.ravel(), np.repeat(np.arange(len(effects)), effects.shape[1])])
    sums, draws = np.zeros((shape[1], shape[0], 4)), np.zeros((len(effects), *shape), np.float32)
    sets = sets.reshape(-1, sets.shape[-1])
    draw_weights(data, priors, Fit.blank(data), families, sets, places, sums, draws, rng)
    return sums, draws


def _typical(means: Floats, presence: Floats) -> tuple[Floats, Floats, Floats]:
    """The median and the range of each weight, over the data sets that probably have its edge."""
    has_it = (presence > 0.5) | (presence == presence.max(axis=0))
    ranked, count = np.sort(np.where(has_it, means, np.inf), axis=0), has_it.sum(axis=0)
    lowest, below, above, highest = np.take_along_axis(
        ranked, np.array([0 * count, (count - 1) // 2, count // 2, count - 1]), 0
    )
    return (below + above) / 2, lowest, highest
