"""A variable's evidence when each data set has some of its parents, with weights of its own.

Given the noise level and the links' means, the data sets are independent. The sum over which parents each one has
is taken around the best choice: that choice exactly, and each single change to it as if it were independent.
"""

import math

from causalweave.arrays import Floats
from causalweave.factored.data import Data
from causalweave.factored.noise import fit_level, noise_posterior, size_evidence
from causalweave.factored.priors import SIMILAR, Priors
from causalweave.factored.regression import (
    COLUMN,
    FORCED,
    MEAN,
    PRECISION,
    RESIDUAL,
    RIDGE,
    ROWS,
    SUPPORT,
    VOLUME,
    Fit,
    sweep_in,
    toggle,
)
from causalweave.inference.compiled import kernel

PASSES = 5
CERTAIN = 30.0  # log odds
IDLE = -math.inf  # the support of a parent that no data set uses


@kernel
def fit_separate(data: Data, priors: Priors, fit: Fit, effect: int, blocks: Floats) -> tuple[float, float]:
    """The log evidence and the noise level, improving the means, the choices and the level in turn."""
    similar, level, evidence = priors.kind == SIMILAR, priors.noise[effect], 0.0
    for a in range(blocks.shape[1] - 1):
        for k in range(len(data.rows)):
            fit.active[k, a] = similar or fit.parents[FORCED, a] == 1
    for number in range(PASSES):
        if similar or number == 0:
            build(data, fit, blocks)
        # Similar weights start with every parent everywhere, and choose only once the means are near.
        changed = (not similar or number > 1) and _choose(priors, fit, blocks, level)
        before = level
        level = fit_level(fit.by_data_set, level, priors.equal_variance)
        if not similar and 0.8 < level / before < 1.25:
            break
        if similar:
            last = number == PASSES - 1 or (number > 1 and not changed)
            evidence = _improve_means(priors, fit, blocks, last)
            if last:
                break
    evidence += size_evidence(fit.by_data_set, level, priors.equal_variance)
    return evidence + _sum_over_choices(priors, fit, blocks, level), level


@kernel
def build(data: Data, fit: Fit, blocks: Floats) -> None:
    """Each data set's block for the present means, with its active parents swept in."""
    count, gram = blocks.shape[1] - 1, data.gram
    for a in range(count + 1):
        for b in range(a + 1):
            first, second = fit.parents[COLUMN, a], fit.parents[COLUMN, b]
            prior = 0.0
            if b < count and a in (b, count):
                prior = fit.by_parent[RIDGE, b] * (1.0 if a == b else fit.by_parent[MEAN, b])
            for k in range(len(data.rows)):
                blocks[k, a, b] = blocks[k, b, a] = gram[first, second, k] * (fit.by_data_set[ROWS, k] > 0) + prior
    for k in range(len(data.rows)):
        fit.by_data_set[VOLUME, k] = offset = 0.0
        for a in range(count):
            if fit.active[k, a]:
                fit.by_data_set[VOLUME, k] += sweep_in(blocks[k], a, fit.by_parent[RIDGE, a])
                offset += fit.by_parent[RIDGE, a] * fit.by_parent[MEAN, a] ** 2
        fit.by_data_set[RESIDUAL, k] = blocks[k, count, count] + offset


@kernel
def gain_of(block: Floats, by_parent: Floats, a: int) -> tuple[float, float]:
    """How much having a parent lowers the residual sum of squares, and by what factor it narrows its prior."""
    diagonal, ridge = block[a, a], by_parent[RIDGE, a]
    pivot = -1 / diagonal if diagonal < 0 else diagonal
    return block[a, len(block) - 1] ** 2 / abs(diagonal) - ridge * by_parent[MEAN, a] ** 2, pivot / ridge


@kernel
def odds_of(
    block: Floats, by_parent: Floats, a: int, squares: float, freedom: float, hollow: float
) -> tuple[float, float]:
    """The log Bayes factor for one data set's having a parent, and the factor that a hollow prior adds to it.

    squares, freedom: of the noise variance's posterior, as the block stands.
    """
    gain, narrowing = gain_of(block, by_parent, a)
    within = squares if block[a, a] < 0 else squares - gain
    if not (within > 0 and within + gain > 0 and narrowing > 0):
        return 0.0, 1.0  # all that is left of the parent or of the effect is rounding
    log_factor = (freedom * math.log(1 + gain / within) - math.log(narrowing)) / 2
    return log_factor, 1 - hollow + hollow * (1 + gain * freedom / within) / narrowing


@kernel
def switch(block: Floats, fit: Fit, k: int, a: int) -> None:
    """Give data set k a parent, or take it away."""
    gain, narrowing = gain_of(block, fit.by_parent, a)
    sign = -1.0 if fit.active[k, a] else 1.0
    fit.by_data_set[RESIDUAL, k] -= sign * gain
    fit.by_data_set[VOLUME, k] += sign * math.log(narrowing)
    fit.active[k, a] = not fit.active[k, a]
    toggle(block, a)


@kernel
def _choose(priors: Priors, fit: Fit, blocks: Floats, level: float) -> bool:
    """In each data set, add the most useful parent or drop the least useful while that pays."""
    count, changed = blocks.shape[1] - 1, False
    prior_odds = math.log(priors.presence / (1 - priors.presence))
    for k in range(len(blocks) - 1):
        block, adding, failures = blocks[k], True, 0
        for _ in range(4 * count + 2):
            best, most, sign = -1, -math.inf, 1.0 if adding else -1.0
            for a in range(count):
                if fit.active[k, a] != adding and not fit.parents[FORCED, a]:
                    gain = sign * gain_of(block, fit.by_parent, a)[0]
                    if gain > most and (block[a, a] > 0) == adding:
                        best, most = a, gain
            squares, freedom = noise_posterior(fit.by_data_set, k, level)
            if (
                best >= 0
                and sign * (odds_of(block, fit.by_parent, best, squares, freedom, 0.0)[0] + prior_odds) > 0
            ):
                switch(block, fit, k, best)
                changed, failures = True, 0
            elif failures:
                break
            else:
                adding, failures = not adding, 1
    return changed


@kernel
def _improve_means(priors: Priors, fit: Fit, blocks: Floats, last: bool) -> float:
    """A Newton step for the links' means. Returns what integrating them out adds to the evidence.

    The last step is not taken, so that the blocks stay true to the means; it stays in the means' own block.
    """
    count, by_parent = blocks.shape[1] - 1, fit.by_parent
    means, evidence = blocks[len(blocks) - 1], 0.0
    for a in range(count + 1):
        for b in range(means.shape[1]):
            means[a, b] = 0.0
    for a in range(count):
        evidence -= by_parent[MEAN, a] ** 2 / priors.mean_variance
        pull, means[a, a] = -by_parent[MEAN, a] / priors.mean_variance, 1 / priors.mean_variance
        for k in range(len(blocks) - 1):
            if fit.active[k, a]:
                tie = fit.by_data_set[PRECISION, k] * by_parent[RIDGE, a]
                pull += tie * (blocks[k, a, count] - by_parent[MEAN, a])
                means[a, a] += tie
                for b in range(count):
                    if fit.active[k, b]:
                        means[a, b] += tie * by_parent[RIDGE, b] * blocks[k, a, b]
        means[a, count] = means[count, a] = pull
    for a in range(count):
        evidence -= sweep_in(means, a, 1 / priors.mean_variance)
        fit.active[len(blocks) - 1, a] = True
    for a in range(count):
        by_parent[SUPPORT, a] = -((by_parent[MEAN, a] + means[a, count]) ** 2) / means[a, a] / 2
        by_parent[MEAN, a] += 0.0 if last else means[a, count]
    return (evidence - means[count, count]) / 2


@kernel
def _sum_over_choices(priors: Priors, fit: Fit, blocks: Floats, level: float) -> float:
    """The evidence's terms for the weights, given that each parent is in one data set at least."""
    count, total, similar = blocks.shape[1] - 1, 0.0, priors.kind == SIMILAR
    prior_odds, hollow = priors.presence / (1 - priors.presence), 0.0 if similar else priors.hollow
    log_prior_odds, log_nowhere = math.log(prior_odds), (len(blocks) - 1) * math.log(1 - priors.presence)
    normaliser = log_nowhere - math.log(1 - math.exp(log_nowhere))
    for k in range(len(blocks) - 1):
        total -= fit.by_data_set[VOLUME, k] / 2
    for a in range(count):
        forced, used = fit.parents[FORCED, a], False
        logs, product = 0.0, 1.0  # of the sum over this parent's choices, against its being nowhere
        for k in range(len(blocks) - 1):
            squares, freedom = noise_posterior(fit.by_data_set, k, level)
            log_factor, tilt = odds_of(blocks[k], fit.by_parent, a, squares, freedom, hollow)
            if fit.active[k, a]:
                total -= log_factor
                used = True
            if forced or log_factor > CERTAIN:
                logs += log_factor + (0.0 if forced else log_prior_odds)
                product *= tilt
            else:
                product *= 1 + prior_odds * tilt * math.exp(log_factor)
            if not 1e-200 < product < 1e200:
                logs, product = logs + math.log(product), 1.0
        logs += math.log(product)
        support = logs if forced else logs + math.log(1e-300 - math.expm1(-logs)) + normaliser
        total += support
        if not similar:
            fit.by_parent[SUPPORT, a] = support if used else IDLE
    return total
