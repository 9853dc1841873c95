"""Gaussian mixtures for noise terms of unit variance: where they start, and their M step."""

from functools import cache
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats

# Each component also explains this many rows of standard normal noise, so none can collapse onto a point.
PRIOR_ROWS = 0.2
SKEWNESS_SPREAD, KURTOSIS_SPREAD = 1.0, 2.0  # what is expected of a noise term that the data hardly show


class Mixture(NamedTuple):
    """Arrays of (data sets, noise terms, components), or of one data set's part."""

    shares: Floats
    means: Floats
    variances: Floats


def log_prior(mixture: Mixture) -> float:
    """Zero for equal shares of standard normals, and below it for anything else."""
    shares, means, variances = mixture
    fit = np.log(shares * shares.shape[-1]) - (np.log(variances) + (1 + means**2) / variances - 1) / 2
    return PRIOR_ROWS * float(fit.sum())


def maximised(moments: Floats) -> Mixture:
    """The M step, from each component's expected count, sum and sum of squares, stacked on the first axis."""
    counts = moments[0] + PRIOR_ROWS
    means = moments[1] / counts
    return Mixture(
        counts / counts.sum(axis=-1, keepdims=True), means, (moments[2] + PRIOR_ROWS) / counts - means**2
    )


def standardised(mixture: Mixture) -> Mixture:
    """At unit variance: the size of each noise term is a parameter of its own."""
    shares, means, variances = mixture
    centred = means - (shares * means).sum(axis=-1, keepdims=True)
    variance = (shares * (variances + centred**2)).sum(axis=-1, keepdims=True)
    return Mixture(shares, means / np.sqrt(variance), variances / variance)


def matching_moments(guesses: list[Floats], visible: list[Floats], components: int, pooled: bool) -> Mixture:
    """Mixtures with about the skewness and kurtosis that the noise terms show. EM is slow to leave a Gaussian.

    guesses: for each data set, (terms, rows): the best linear guesses at the noise terms.
    visible: their covariance U. The guesses' cumulants of order p are U^p, elementwise, times the terms' own.
    """
    cumulants = []
    for order, noise, spread in ((3, 6, SKEWNESS_SPREAD), (4, 24, KURTOSIS_SPREAD)):
        information = np.array([y.shape[1] * u**order for y, u in zip(guesses, visible, strict=True)]) / noise
        evidence = np.array([_summed_cumulant(y, order) for y in guesses]) / noise
        if pooled:
            information, evidence = information.sum(axis=0, keepdims=True), evidence.sum(axis=0, keepdims=True)
        prior = np.eye(len(visible[0])) / spread**2
        cumulants.append(np.linalg.solve(information + prior, evidence[..., None]))
    shapes, skewness, kurtosis, cost = _shapes()
    nearest = (4 * (cumulants[0] - skewness) ** 2 + (cumulants[1] - kurtosis) ** 2 + cost).argmin(axis=-1)
    shares, means, variances = (part[nearest] for part in shapes)
    # More than two components start as copies of the two, set apart.
    source = np.arange(components) % 2
    copies = np.bincount(source)[source]
    offsets = (np.arange(components) // 2 - (copies - 1) / 2) / copies
    variances = variances[..., source]
    return standardised(
        Mixture(shares[..., source] / copies, means[..., source] + offsets * np.sqrt(variances), variances)
    )


def _summed_cumulant(guesses: Floats, order: int) -> Floats:
    squares = guesses * guesses
    if order == 3:
        return np.vecdot(squares, guesses)
    return np.vecdot(squares, squares) - 3 * squares.sum(axis=1) ** 2 / max(guesses.shape[1], 1)


@cache
def _shapes() -> tuple[Mixture, Floats, Floats, Floats]:
    """A grid of two-component mixtures, their cumulants, and a small cost that prefers the mildest."""
    share, gap, ratio = (
        axis.ravel()
        for axis in np.meshgrid([0.1, 0.2, 0.35, 0.5], np.linspace(-4, 4, 21), np.geomspace(1 / 3, 12, 12))
    )
    shapes = standardised(
        Mixture(
            np.column_stack([share, 1 - share]),
            np.column_stack([gap * (1 - share), -gap * share]),
            np.column_stack([ratio, np.ones_like(ratio)]),
        )
    )
    shares, means, variances = shapes
    skewness = (shares * (means**3 + 3 * means * variances)).sum(axis=1)
    kurtosis = (shares * (means**4 + 6 * means**2 * variances + 3 * variances**2)).sum(axis=1) - 3
    return shapes, skewness, kurtosis, 0.003 * (np.log(ratio) ** 2 + gap**2 / 4 - np.log(4 * share * (1 - share)))
