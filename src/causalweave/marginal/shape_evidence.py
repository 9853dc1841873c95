"""The evidence for a graph from the non-Gaussian shape of its noise terms."""

import math
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.compact import compiled, entry, kernel
from causalweave.inference.lanes import row_products
from causalweave.inference.linalg import add_rows, padded
from causalweave.inference.pooling import pool
from causalweave.inference.shape import EVEN, ODD, shape_correlation, shape_statistics
from causalweave.inference.vectors import LANES, lanes, zeros
from causalweave.marginal.window import Shapes

INVISIBLE = 1e-3
# What is found of each noise term: the odd and the even statistic, how far each reaches, and one over its spread.
REACH, UNIT = 2, 4
NO_PULLS = 2  # the zeros that follow the odd and the even ties


class ShapeFit(NamedTuple):
    """Arrays that `fit_shapes` overwrites."""

    blocks: Floats  # (odd and even, ...), each as `pool` leaves them
    ties: Floats  # likewise, and then the pulls, which are zero
    pooled: Floats
    half: Floats  # the rest is room to work in
    covariance: Floats
    found: Floats
    noise: Floats


@compiled
def blank_shape_fit(groups: int, span: int, free: int, rows: int) -> ShapeFit:
    return ShapeFit(
        zeros((2, groups, free + 1, free + 1, LANES), np.float64),
        zeros((3, groups, free, LANES), np.float64),
        zeros((2, free + 1, padded(free + 1)), np.float64),
        zeros((free, span, LANES), np.float64),
        zeros((free, free, LANES), np.float64),
        zeros((UNIT + 1, free + 1, LANES), np.float64),
        zeros((rows,), np.float32),
    )


@entry
def fit_shapes(shapes: Shapes, means: Floats, visible: Floats, fit: ShapeFit) -> float:
    """The log Bayes factor against Gaussian noise, for a `Fit` with these `means` and `visible` shares.

    A noise term whose visible share is s^2 shows its odd shape scaled by s^3, and its even shape by s^4.
    """
    if not shapes.variance[ODD, 0]:
        return 0.0
    groups, free, span = len(visible), visible.shape[1], means.shape[2]
    blocks, ties, pooled, half, covariance, found, noise = fit
    information, correlation, by_term = lanes(blocks), lanes(covariance), lanes(found)
    for g in range(groups):
        directions = lanes(means)[g][span:]
        row_products(directions, lanes(shapes.moments)[g], lanes(half))
        row_products(lanes(half), directions, correlation)
        _measure(shapes, g, means[g], visible[g], covariance, noise, found)
        information[ODD, g, free, free] = information[EVEN, g, free, free] = 0.0
        for a in range(free):
            for parity in range(2):
                scale = lanes(shapes.rows)[g] * by_term[REACH + parity, a]
                information[parity, g, free, a] = scale * by_term[parity, a]
                information[parity, g, a, a] = scale * by_term[REACH + parity, a]
                lanes(ties)[parity, g, a] = 1 / shapes.variance[parity, 0]
                for b in range(a):
                    overlap = shape_correlation(correlation[a, b] * by_term[UNIT, a] * by_term[UNIT, b], parity)
                    information[parity, g, a, b] = scale * by_term[REACH + parity, b] * overlap
    evidence = 0.0
    for parity in range(2):
        between, shared = shapes.variance[parity, 0], shapes.variance[parity, 1]
        for a in range(free + 1):
            for b in range(a + 1):
                pooled[parity, a, b] = (a == b < free) / shared
        gain, log_determinant = pool(
            free, information[parity], lanes(ties)[parity], lanes(ties)[NO_PULLS], pooled[parity], by_term
        )
        evidence += gain - (log_determinant + free * (groups * LANES * math.log(between) + math.log(shared))) / 2
    return evidence


@kernel
def _measure(
    shapes: Shapes, g: int, means: Floats, visible: Floats, covariance: Floats, noise: Floats, found: Floats
) -> None:
    """Fill `found` for each noise term in group g."""
    span = means.shape[1]
    for lane in range(LANES):
        first, last = shapes.starts[g * LANES + lane], shapes.starts[g * LANES + lane + 1]
        values = noise[: last - first]
        for a in range(len(visible)):
            share = visible[a, lane]
            for kind in range(len(found)):
                found[kind, a, lane] = 0.0
            if share < INVISIBLE or first == last or not covariance[a, a, lane] > 0:
                continue
            found[REACH + ODD, a, lane], found[REACH + EVEN, a, lane] = share * math.sqrt(share), share * share
            found[UNIT, a, lane] = 1 / math.sqrt(covariance[a, a, lane])
            for row in range(len(values)):
                values[row] = 0.0
            add_rows(values, means[span + a, :, lane], found[UNIT, a, lane], shapes.messages, first)
            found[ODD, a, lane], found[EVEN, a, lane] = shape_statistics(values)
