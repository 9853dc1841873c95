"""The variables whose own noise shifted in some data set."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from causalweave.arrays import Bools, Floats
from causalweave.problem import Sample
from causalweave.result.differences.edge_list import EdgeList
from causalweave.result.differences.tables import (
    FALSE_ALARMS,
    LEAST_FREEDOM,
    NOISE_COLUMNS,
    data_set_names,
    ranked_table,
)
from causalweave.result.medians import median
from causalweave.robustness.rows import some_rows
from causalweave.structure import sparse
from causalweave.study import Study

# What is too small to mention, however many rows show it.
LEAST_SHIFT = 0.2  # of the noise's standard deviation
LEAST_RATIO = 1.5


def shifted_noise(study: Study, graphs: list[EdgeList], varying: list[EdgeList], visible: Bools) -> pd.DataFrame:
    """Each data set's noise against the median of those not acted on; of two, each against the other."""
    shape, samples = study.panels.shape, study.samples
    means, declared = np.full(shape, np.nan), np.zeros(shape, bool)
    for k, sample in enumerate(samples):
        means[k, sample.observed] = np.nan if sample.mean is None else sample.mean
        declared[k, sample.targets] = True
    centre = median(means)
    means -= centre
    moments = [_moments(*own) for own in zip(samples, graphs, means, strict=True)]
    level, variance, freedom, tails, leverage = np.swapaxes(moments, 0, 1)
    seen = visible & (freedom >= LEAST_FREEDOM)
    usual = seen & ~declared
    peers = usual.sum(axis=0) - usual
    seen &= peers > 0

    def typical(values: Floats) -> Floats:
        middle = median(values, usual)
        return np.where(usual & (peers == 1), 2 * middle - values, middle)

    kurtosis = np.nan_to_num(median(tails, usual), nan=3).clip(3)
    base = np.where(seen, typical(variance), 1).clip(1e-300)
    shift, ratio = (level - typical(level)) / np.sqrt(base), variance / base
    chance = leverage / freedom.clip(1)
    of_median = np.where(peers > 1, np.pi / 2 / peers.clip(1), 1)  # its variance, as a share of one peer's
    error = ratio * chance + typical(chance) * of_median
    # Where weights differ, a shift depends on whether causes are measured from zero or from their usual values.
    centre = np.nan_to_num(centre)
    origin = np.array([own.total(own.weights * centre[own.causes]) for own in varying])
    error += (origin - typical(origin)) ** 2 / base
    by_mean = np.where(np.abs(shift) > LEAST_SHIFT, _two_sided(shift**2 / error, freedom), 1)
    # Paulson's normal approximation to a ratio of variances, with heavy tails counting as fewer rows.
    own = (kurtosis - 1) / 9 / freedom.clip(1)
    other = typical(own) * of_median
    score = ((1 - other) * np.cbrt(ratio) - 1 + own) / np.sqrt(other * np.cbrt(ratio) ** 2 + own)
    by_variance = np.where((ratio > LEAST_RATIO) | (ratio < 1 / LEAST_RATIO), 2 * ndtr(-np.abs(score)), 1)
    chances = np.fmin(by_mean, by_variance) * 2 * seen.sum()
    where = np.indices(shape)
    columns = [
        data_set_names(study)[where[0]],
        np.array(study.variables, object)[where[1]],
        shift,
        ratio,
        declared,
        chances,
    ]
    size = np.nan_to_num(shift) ** 2 + np.log(ratio.clip(1e-12)) ** 2
    return ranked_table(
        NOISE_COLUMNS, [c.ravel() for c in columns], (seen & (chances < FALSE_ALARMS)).ravel(), size.ravel()
    )


def _moments(sample: Sample, graph: EdgeList, means: Floats) -> Floats:
    """Of each variable's noise: mean, variance, freedom, kurtosis, and the factor on the mean's squared error."""
    seen, found = sample.observed, np.zeros((5, len(means)))
    graph, means = graph.among(seen), means[seen]
    into = sparse(graph.effects, graph.causes, graph.weights, graph.size)
    left = sample.covariance - into @ sample.covariance
    freedom, spread = sample.rows - 1 - np.diff(into.indptr), np.diag(sample.covariance)
    variance = np.diag(left) - graph.total(graph.weights * left[graph.effects, graph.causes])
    variance = np.maximum(variance, 0) * (sample.rows - 1) / np.maximum(freedom, 1)
    values = some_rows(sample.values).T.copy()
    squares = (values - into @ values) ** 2
    tails = len(values.T) * np.vecdot(squares, squares) / np.maximum(squares.sum(axis=1) ** 2, 1e-300)
    distance = np.fmax(means**2, 0) / np.where(spread > 0, spread, np.inf)
    leverage = 1 + graph.total(distance[graph.causes])
    found[:, seen] = means - into @ means, variance, freedom, np.where(tails > 0, tails, np.nan), leverage
    return found


def _two_sided(squares: Floats, freedom: Floats) -> Floats:
    return chdtrc(1, (freedom.clip(1) - 0.5) * np.log1p(squares / freedom.clip(1)))
