"""The evidence in one variable's residuals: their size in each data set, and their shape."""

import math

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.factored.data import ORDINARY, SEVERED, TARGETED, Data
from causalweave.factored.priors import LEAST_NOISE, SHARED, Priors
from causalweave.factored.regression import (
    COLUMN,
    EVEN_SHAPE,
    ODD_SHAPE,
    PRECISION,
    RESIDUAL,
    ROWS,
    STEADINESS,
    Fit,
)
from causalweave.inference.compiled import kernel
from causalweave.inference.shape import shape_statistics

NEWTON_STEPS = 60
# An intervention may do anything to its target's noise, and offsets between experiments have heavy tails.
TARGET_STEADINESS, OFFSET_STEADINESS = 0.5, 3.0
# Standardising n Gaussian values by their own variance lowers the even statistic by this over n + 1.
EVEN_BIAS = 1.1


@kernel
def set_roles(data: Data, steadiness: float, effect: int, by_data_set: Floats) -> None:
    """How many rows each data set gives this variable's equation, and how firmly its noise is tied to the level."""
    for k in range(len(data.rows)):
        role = data.roles[effect, k]
        by_data_set[ROWS, k] = 0.0 if role == SEVERED else data.rows[k]
        loose = TARGET_STEADINESS if role == TARGETED else OFFSET_STEADINESS
        by_data_set[STEADINESS, k] = steadiness if role == ORDINARY else loose


@kernel
def fit_level(by_data_set: Floats, level: float, fixed: bool) -> float:
    """The most probable level of the noise variances, starting from `level`. Sets each data set's precision."""
    rows, steadiness = by_data_set[ROWS], by_data_set[STEADINESS]
    for k in range(len(rows)):
        if not (by_data_set[RESIDUAL, k] > LEAST_NOISE * rows[k] and rows[k]):
            by_data_set[RESIDUAL, k] = LEAST_NOISE * rows[k]
    if len(rows) == 1 and not fixed:
        level = by_data_set[RESIDUAL, 0] / rows[0]
    for _ in range(0 if fixed else NEWTON_STEPS):
        slope = curvature = 0.0
        for k in range(len(rows)):
            share = by_data_set[RESIDUAL, k] / (steadiness[k] * level + by_data_set[RESIDUAL, k])
            slope += (steadiness[k] + rows[k]) * share - rows[k]
            curvature += (steadiness[k] + rows[k]) * share * (1 - share)
        step = abs(slope) / curvature
        factor = 1 + step + step * step / 2 if step < 1.5 else 4.0
        level = level * factor if slope > 0 else level / factor
        if abs(slope) * step < 0.01:
            break
    for k in range(len(rows)):
        by_data_set[PRECISION, k] = (steadiness[k] + rows[k]) / (steadiness[k] * level + by_data_set[RESIDUAL, k])
    return level


@kernel
def size_evidence(by_data_set: Floats, level: float, fixed: bool) -> float:
    """The log likelihood, less `size_constant`, over inverse gamma variances and a flat log level."""
    rows, steadiness = by_data_set[ROWS], by_data_set[STEADINESS]
    total = curvature = 0.0
    for k in range(len(rows)):
        ratio = by_data_set[RESIDUAL, k] / (steadiness[k] * level)
        total -= (steadiness[k] + rows[k]) * math.log(1 + ratio)
        curvature += (steadiness[k] + rows[k]) * ratio / (1 + ratio) ** 2
    all_rows = 0.0
    for k in range(len(rows)):
        all_rows += rows[k]
    return (total - all_rows * math.log(level) - (0.0 if fixed else math.log(curvature))) / 2


@kernel
def noise_posterior(by_data_set: Floats, k: int, level: float) -> tuple[float, float]:
    """The sum of squares and the degrees of freedom behind one data set's noise variance."""
    steadiness = by_data_set[STEADINESS, k]
    return steadiness * level + by_data_set[RESIDUAL, k], steadiness + by_data_set[ROWS, k]


def size_constant(data: Data, steadiness: float) -> float:
    """The part of a variable's evidence that changes with the steadiness and with no graph, on average."""
    half, shares = steadiness / 2, (data.roles == ORDINARY).mean(axis=0).tolist()
    terms = (math.lgamma(half + n / 2) - math.lgamma(half) - n / 2 * math.log(half) for n in data.rows.tolist())
    return sum(share * term for share, term in zip(shares, terms, strict=True))


@kernel
def measure_shapes(data: Data, priors: Priors, fit: Fit, blocks: Floats) -> None:
    """The odd and the even statistic of each data set's residuals, into `fit.by_data_set`."""
    count = blocks.shape[1] - 1
    for k in range(len(data.rows)):
        first, last = data.value_starts[k], data.value_starts[k + 1]
        if first == last:
            continue
        group = 0 if priors.kind == SHARED else k
        noise = fit.noise[: last - first]
        for row in range(len(noise)):
            noise[row] = 0.0
        for a in range(count + 1):
            if a == count or fit.active[group, a]:
                weight = np.float32(1.0 if a == count else -blocks[group, a, count])
                values = data.values[fit.parents[COLUMN, a], first:last]
                for row in range(len(noise)):
                    noise[row] += weight * values[row]
        squares = np.float32(LEAST_NOISE)
        for row in range(len(noise)):
            squares += noise[row] * noise[row]
        scale = np.float32(math.sqrt(len(noise) / squares))
        for row in range(len(noise)):
            noise[row] *= scale
        odd, even = shape_statistics(noise)
        # A constant has no shape, though its even statistic is the largest possible.
        varies = squares > LEAST_NOISE * len(noise) and fit.by_data_set[ROWS, k] > 0
        fit.by_data_set[ODD_SHAPE, k] = odd * varies
        fit.by_data_set[EVEN_SHAPE, k] = (even + EVEN_BIAS / (len(noise) + 1)) * varies


@kernel
def shape_evidence(statistics: Floats, value_starts: Ints, variance: Floats) -> float:
    """The log Bayes factor against Gaussian noise, less a constant.

    Each statistic is normal with variance 1 / rows, around a part that the data sets share plus one of its own.
    """
    total = 0.0
    for parity in range(2):
        pull = information = 0.0
        for k in range(statistics.shape[1]):
            rows, statistic = value_starts[k + 1] - value_starts[k], statistics[parity, k]
            weight = rows / (1 + rows * variance[parity, 0])
            total += (rows - weight) * statistic * statistic
            pull += weight * statistic
            information += weight
        total += pull * pull * variance[parity, 1] / (1 + information * variance[parity, 1])
    return total / 2


def shape_constant(rows: Floats, variance: Floats) -> float:
    """What each variable pays for the freedom to have a shape."""
    widening = 1 + rows * variance[:, :1]
    return -float(np.log(widening).sum() + np.log1p((rows / widening).sum(axis=1) * variance[:, 1]).sum()) / 2
