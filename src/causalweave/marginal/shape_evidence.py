"""The evidence for a graph from the non-Gaussian shape of its noise terms."""

import math

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.compiled import compiled, inlined
from causalweave.inference.linalg import padded, sandwich
from causalweave.inference.pooling import pool
from causalweave.inference.shape import EVEN, ODD, shape_correlation, shape_statistics
from causalweave.marginal.likelihood import Fit
from causalweave.marginal.window import Window

INVISIBLE = 1e-3


@compiled
def shape_information(window: Window, fit: Fit) -> Floats:
    """The bordered information about each noise term's shape: (odd and even, M, k + 1, k + 1 padded).

    A noise term whose visible share is s^2 shows its odd shape scaled by s^3, and its even shape by s^4.
    """
    count, free = fit.visible.shape
    span = len(window.messages)
    blocks = np.zeros((2, count, free + 1, padded(free + 1)))
    half, turned = np.zeros((free, padded(span))), np.zeros((span, padded(free)))
    covariance, reach = np.zeros((free, padded(free))), np.zeros((free, padded(3)))
    for m in range(count):
        first, last = window.message_starts[m], window.message_starts[m + 1]
        sandwich(fit.directions[m], window.message_moments[m], half, turned, covariance)
        noise = np.empty(last - first, np.float32)
        for a in range(free):
            share = fit.visible[m, a]
            if share < INVISIBLE or first == last or not covariance[a, a] > 0:
                reach[a, ODD] = reach[a, EVEN] = 0.0
                continue
            reach[a, ODD], reach[a, EVEN] = share * math.sqrt(share), share * share
            reach[a, 2] = 1 / math.sqrt(covariance[a, a])
            for row in range(len(noise)):
                noise[row] = 0.0
            for column in range(span):
                factor = np.float32(fit.directions[m, a, column] * reach[a, 2])
                if factor != 0.0:
                    message = window.messages[column, first:last]
                    for row in range(len(noise)):
                        noise[row] += factor * message[row]
            statistics = shape_statistics(noise)
            for parity in range(2):
                block, scale = blocks[parity, m], window.shape_rows[m] * reach[a, parity]
                block[a, free] = block[free, a] = scale * statistics[parity]
                block[a, a] = scale * reach[a, parity]
                for b in range(a):
                    overlap = shape_correlation(covariance[a, b] * reach[a, 2] * reach[b, 2], parity)
                    block[a, b] = block[b, a] = scale * reach[b, parity] * overlap
    return blocks


@compiled
def shape_evidence(blocks: Floats, variance: Floats) -> tuple[float, Floats]:
    """The log Bayes factor against Gaussian noise, and the matrices that `pool` leaves. Overwrites `blocks`.

    variance: (odd and even, 2): the prior variance of a shape between data sets, and of its shared part.
    """
    count, free = blocks.shape[1], blocks.shape[2] - 1
    ties, pulls, steps = np.zeros((count, free)), np.zeros((count, free)), np.zeros((count + 1, free))
    pooled = np.zeros((2, free + 1, padded(free + 1)))
    total = 0.0
    for parity in range(2):
        for a in range(free):
            pooled[parity, a, a] = 1 / variance[parity, 1]
            for m in range(count):
                ties[m, a] = 1 / variance[parity, 0]
        gain, log_determinant = pool(blocks[parity], ties, pulls, pooled[parity], steps)
        log_prior_volume = free * (count * math.log(variance[parity, 0]) + math.log(variance[parity, 1]))
        total += gain - (log_determinant + log_prior_volume) / 2
    return total, pooled


@inlined
def shape_score(window: Window, fit: Fit) -> float:
    if not window.shape_variance[0, 0]:
        return 0.0
    return shape_evidence(shape_information(window, fit), window.shape_variance)[0]
