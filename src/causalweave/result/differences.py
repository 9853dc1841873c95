"""What differs between data sets, given the listed graph: the weights of edges, and the noise of variables.

Either can be judged only in a data set that measured the variable and all its causes.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import chdtrc, ndtr

from causalweave.arrays import Bools, Floats, Ints
from causalweave.problem import Sample
from causalweave.robustness.rows import some_rows
from causalweave.study import Study

FALSE_ALARMS = 0.01  # for each of the two tables
LEAST_FREEDOM = 4
# What is too small to mention, however many rows show it.
LEAST_RANGE = 0.1  # of an edge's largest weight
LEAST_SHIFT = 0.2  # of the noise's standard deviation
LEAST_RATIO = 1.5
EDGE_COLUMNS = ["cause", "effect", "lowest", "highest", "lowest_in", "highest_in", "p_value"]
NOISE_COLUMNS = ["data_set", "variable", "mean_shift", "variance_ratio", "declared", "p_value"]


@dataclass(frozen=True, eq=False)
class Differences:
    """Clearest first. A `p_value` allows for the number of tests, but not for having chosen the graph.

    Attributes:
        edges: The edges whose weights differ: `cause`, `effect`, the `lowest` and `highest` weight by regression,
            the data sets `lowest_in` and `highest_in`, and `p_value`.
        noise: The variables whose own noise shifted: `data_set`, `variable`, `mean_shift` in standard deviations
            of its usual noise, `variance_ratio`, whether it was `declared` a target, and `p_value`.
    """

    edges: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=EDGE_COLUMNS))
    noise: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=NOISE_COLUMNS))


def differences(study: Study, causes: Ints, effects: Ints, weights: Floats, plain: Bools) -> Differences:
    """`weights` is (data sets as given, edges), in standard units. `plain` is that of `Fitted`."""
    if len(study.data_sets) == 1:
        return Differences()
    size = study.problem.size
    graphs = [csr_array((own, (causes, effects)), shape=(size, size)) for own in weights]
    for graph in graphs:
        graph.eliminate_zeros()
    visible = [panel & (abs(graph).T @ ~panel == 0) for panel, graph in zip(study.panels, graphs, strict=True)]
    tested = np.array(visible)[:, effects] & study.panels[:, causes] & ~study.severed[:, effects] & plain[effects]
    fits = [_slopes(*own, causes, effects) for own in zip(study.samples, graphs, tested, strict=True)]
    edges, differing = _edges(study, causes, effects, *np.swapaxes(fits, 0, 1))
    varying = [csr_array((own * differing, (causes, effects)), shape=(size, size)) for own in weights]
    return Differences(edges, _noise(study, graphs, varying, visible))


def _slopes(sample: Sample, graph: csr_array, tested: Bools, causes: Ints, effects: Ints) -> Floats:
    """Each edge's slope given the effect's other causes here, its precision (0 if untested) and its freedom."""
    found, into = np.zeros((3, len(causes))), csr_array(graph.T)
    held = graph.toarray()[causes, effects] != 0
    counts, variances = np.diff(into.indptr)[effects], np.diag(sample.covariance)
    terms = counts + ~held
    tested = tested & ~np.isin(causes, sample.clamped) & (sample.rows - 1 - terms >= LEAST_FREEDOM)
    for count, present in set(zip(counts[tested].tolist(), held[tested].tolist(), strict=True)):
        edges = np.flatnonzero(tested & (counts == count) & (held == present))
        others = into.indices[into.indptr[effects[edges], None] + np.arange(count)]
        others = others[others != causes[edges, None]].reshape(len(edges), count - present)
        at = np.searchsorted(sample.observed, np.column_stack([causes[edges], others, effects[edges]]))
        # Clamped causes have no variance, and few rows can be collinear, hence the ridge.
        ridge = np.where(variances > 0, 1e-10 * variances, 1)[at][:, None] * np.eye(at.shape[1])
        inverse = np.linalg.inv(sample.covariance[at[:, :, None], at[:, None]] + ridge)
        slope, freedom = -inverse[:, 0, -1] / inverse[:, -1, -1], sample.rows - at.shape[1]
        precision = freedom / (inverse[:, 0, 0] / inverse[:, -1, -1] - slope**2)
        found[:, edges] = slope, precision, np.full(len(edges), freedom)
    return found


def _edges(
    study: Study, causes: Ints, effects: Ints, slopes: Floats, precisions: Floats, freedom: Floats
) -> tuple[pd.DataFrame, Bools]:
    """The table, and which edges are in it: by Cochran's Q, each term taken from Student's scale to the normal."""
    tested = precisions > 0
    centre = (precisions * slopes).sum(axis=0) / np.maximum(precisions.sum(axis=0), 1e-300)
    terms = (freedom - 0.5) * np.log1p(precisions * (slopes - centre) ** 2 / np.maximum(freedom, 1))
    compared = tested.sum(axis=0) > 1
    chances = chdtrc(np.maximum(tested.sum(axis=0) - 1, 1), terms.sum(axis=0)) * compared.sum()
    ends = np.array(
        [np.where(tested, slopes, np.inf).argmin(axis=0), np.where(tested, slopes, -np.inf).argmax(axis=0)]
    )
    extremes = np.take_along_axis(slopes, ends, 0)
    large = np.ptp(extremes, axis=0) > LEAST_RANGE * np.abs(extremes).max(axis=0)
    names, sets, scale = np.array(study.variables, object), _names(study), study.problem.scale
    columns = [names[causes], names[effects], *extremes * (scale[effects] / scale[causes]), *sets[ends], chances]
    differing = compared & large & (chances < FALSE_ALARMS)
    return _table(EDGE_COLUMNS, columns, differing, np.ptp(extremes, axis=0)), differing


def _noise(study: Study, graphs: list[csr_array], varying: list[csr_array], visible: list[Bools]) -> pd.DataFrame:
    """Each data set's noise against the median of those not acted on; of two, each against the other."""
    shape, samples = study.panels.shape, study.samples
    means, declared = np.full(shape, np.nan), np.zeros(shape, bool)
    for k, sample in enumerate(samples):
        means[k, sample.observed], declared[k, sample.targets] = (
            np.nan if sample.mean is None else sample.mean,
            True,
        )
    centre = _median(means)
    means -= centre
    moments = [_moments(*own) for own in zip(samples, graphs, means, strict=True)]
    level, variance, freedom, tails, leverage = np.swapaxes(moments, 0, 1)
    seen = np.array(visible) & (freedom >= LEAST_FREEDOM)
    usual = seen & ~declared
    peers = usual.sum(axis=0) - usual
    seen &= peers > 0

    def typical(values: Floats) -> Floats:
        known = np.where(usual, values, np.nan)
        return np.where(usual & (peers == 1), 2 * _median(known) - values, _median(known))

    kurtosis = np.nan_to_num(_median(np.where(usual, tails, np.nan)), nan=3).clip(3)
    base = np.where(seen, typical(variance), 1).clip(1e-300)
    shift, ratio = (level - typical(level)) / np.sqrt(base), variance / base
    chance = leverage / freedom.clip(1)
    error = ratio * chance + typical(chance) * np.where(peers > 1, np.pi / 2 / peers.clip(1), 1)
    # Where weights differ, a shift depends on whether causes are measured from zero or from their usual values.
    origin = np.array([own.T @ np.nan_to_num(centre) for own in varying])
    error += (origin - typical(origin)) ** 2 / base
    by_mean = np.where(np.abs(shift) > LEAST_SHIFT, _two_sided(shift**2 / error, freedom), 1)
    # Paulson's normal approximation to a ratio of variances, with heavy tails counting as fewer rows.
    own = (kurtosis - 1) / 9 / freedom.clip(1)
    other = typical(own) * np.where(peers > 1, np.pi / 2 / peers.clip(1), 1)
    score = ((1 - other) * np.cbrt(ratio) - 1 + own) / np.sqrt(other * np.cbrt(ratio) ** 2 + own)
    by_variance = np.where((ratio > LEAST_RATIO) | (ratio < 1 / LEAST_RATIO), 2 * ndtr(-np.abs(score)), 1)
    chances = np.fmin(by_mean, by_variance) * 2 * seen.sum()
    where = np.indices(shape)
    columns = [
        _names(study)[where[0]],
        np.array(study.variables, object)[where[1]],
        shift,
        ratio,
        declared,
        chances,
    ]
    size = np.nan_to_num(shift) ** 2 + np.log(ratio.clip(1e-12)) ** 2
    return _table(
        NOISE_COLUMNS, [c.ravel() for c in columns], (seen & (chances < FALSE_ALARMS)).ravel(), size.ravel()
    )


def _moments(sample: Sample, graph: csr_array, means: Floats) -> Floats:
    """Of each variable's noise: mean, variance, freedom, kurtosis, and the factor on the mean's squared error."""
    seen, found = sample.observed, np.zeros((5, len(means)))
    into = csr_array(graph[seen][:, seen].T)
    left = sample.covariance - into @ sample.covariance
    freedom, spread = sample.rows - 1 - np.diff(into.indptr), np.diag(sample.covariance)
    variance = (np.diag(left) - into.multiply(left).sum(axis=1)).clip(0) * (sample.rows - 1) / freedom.clip(1)
    values = some_rows(sample.values).T
    squares = (values - into @ values) ** 2
    tails = len(values.T) * (squares**2).sum(axis=1) / (squares.sum(axis=1) ** 2).clip(1e-300)
    distance = np.nan_to_num(means[seen]) ** 2 / np.where(spread > 0, spread, np.inf)
    level = means[seen] - into @ means[seen]
    found[:, seen] = level, variance, freedom, np.where(tails > 0, tails, np.nan), 1 + (into != 0) @ distance
    return found


def _median(values: Floats) -> Floats:
    """Over the data sets that have a value, and NaN where none has."""
    return np.ma.median(np.ma.masked_invalid(values), axis=0).filled(np.nan)


def _two_sided(squares: Floats, freedom: Floats) -> Floats:
    return chdtrc(1, (freedom.clip(1) - 0.5) * np.log1p(squares / freedom.clip(1)))


def _names(study: Study) -> np.ndarray:
    return pd.Series(study.data_sets, dtype=object).to_numpy()


def _table(names: list[str], columns: list[np.ndarray], chosen: Bools, size: Floats) -> pd.DataFrame:
    rows = np.flatnonzero(chosen)
    rows = rows[np.lexsort((-size[rows], columns[-1][rows]))]
    return pd.DataFrame({name: column[rows] for name, column in zip(names, columns, strict=True)})
