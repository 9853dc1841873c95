"""The posterior of the weights, given sampled graphs."""

import math

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.factored.data import Data
from causalweave.factored.noise import noise_posterior
from causalweave.factored.priors import SHARED, SIMILAR, UNRELATED, Priors
from causalweave.factored.regression import (
    COLUMN,
    DRAWN,
    FORCED,
    MEAN,
    NOWHERE,
    PRECISION,
    RIDGE,
    Fit,
    blocks_of,
    toggle,
)
from causalweave.factored.score import fit_family
from causalweave.factored.separate import build, odds_of, switch
from causalweave.inference.compiled import compiled, kernel

GIBBS_SWEEPS = 3
CHANCE, FIRST, SECOND, ANYWHERE = range(4)


@compiled
def draw_weights(
    data: Data,
    priors: Priors,
    fit: Fit,
    families: Ints,
    sets: Ints,
    places: Ints,
    sums: Floats,
    draws: Floats,
    rng: np.random.Generator,
) -> None:
    """For each family (its effect, and its row of `draws`), draw weights and add to their moments.

    places: (effects, causes): where each edge stands in `sums` and `draws`.
    sums: (E, data sets or 1, 4): the chance that the data set has the edge, that times the weight's first and
        second moments, and, for the first data set only, the chance that any has it.
    """
    groups, hollow = draws.shape[1], priors.hollow if priors.kind == UNRELATED else 0.0
    prior_odds = math.log(priors.presence / (1 - priors.presence))
    for row in range(len(families)):
        effect, drawn = families[row, 0], draws[families[row, 1]]
        _, level, count = fit_family(data, priors, fit, effect, sets, row)
        blocks, by_parent = blocks_of(fit, count), fit.by_parent
        if priors.kind == SIMILAR:
            for a in range(count):
                by_parent[MEAN, a] += blocks[groups, a, count]
            _add_noise(blocks[groups], fit.active[groups], 1.0, by_parent[MEAN], rng)
            build(data, fit, blocks)
        for a in range(count):
            by_parent[NOWHERE, a] = 1.0
        for k in range(groups):
            block, variance = blocks[k], level if priors.kind == SHARED else 1 / fit.by_data_set[PRECISION, k]
            sweeps = 1 if priors.kind == SHARED else GIBBS_SWEEPS
            for step in range(sweeps * count):
                a, chance = step % count, 1.0
                squares, freedom = noise_posterior(fit.by_data_set, k, level)
                if priors.kind != SHARED and not fit.parents[FORCED, a]:
                    log_factor, tilt = odds_of(block, by_parent, a, squares, freedom, hollow)
                    chance = 1 / (1 + math.exp(-log_factor - prior_odds) / tilt) + 1e-100
                if step >= (sweeps - 1) * count:
                    mean, spread = _moments(block, a, variance, by_parent[RIDGE, a], hollow)
                    total = sums[places[effect, fit.parents[COLUMN, a]], k]
                    total[CHANCE] += chance
                    total[FIRST] += chance * mean
                    total[SECOND] += chance * (mean * mean + spread)
                    by_parent[NOWHERE, a] *= 1 - chance
                if (rng.random() < chance) != fit.active[k, a]:
                    switch(block, fit, k, a)
            for a in range(count):
                by_parent[DRAWN, a] = (
                    _moments(block, a, variance, by_parent[RIDGE, a], hollow)[0] * fit.active[k, a]
                )
            _add_noise(block, fit.active[k], variance, by_parent[DRAWN], rng)
            for a in range(count):
                drawn[k, places[effect, fit.parents[COLUMN, a]]] = by_parent[DRAWN, a]
        for a in range(count):
            sums[places[effect, fit.parents[COLUMN, a]], 0, ANYWHERE] += 1 - by_parent[NOWHERE, a]


@kernel
def _moments(block: Floats, a: int, noise_variance: float, ridge: float, hollow: float) -> tuple[float, float]:
    """The mean and the variance of a weight, were its parent in, under a prior that is partly hollow."""
    diagonal, cross = block[a, a], block[a, len(block) - 1]
    mean = cross if diagonal < 0 else cross / diagonal
    variance = noise_variance * (-diagonal if diagonal < 0 else 1 / diagonal)
    tilt = hollow * ridge / noise_variance
    pull = 2 * tilt * variance / (1 - hollow + tilt * (mean * mean + variance))
    return mean * (1 + pull), variance * (1 + pull) - (mean * pull) ** 2


@kernel
def _add_noise(
    block: Floats, active: Bools, noise_variance: float, values: Floats, rng: np.random.Generator
) -> None:
    """Add a draw from the swept parents' covariance, which sweeping each one out conditions on it."""
    count = len(block) - 1
    for a in range(count):
        if active[a] and block[a, a] < 0:
            scale = rng.standard_normal() * math.sqrt(-noise_variance / block[a, a])
            for b in range(a, count):
                values[b] += scale * block[b, a] * active[b]
            toggle(block, a)
