"""What differs between data sets, given the listed graph: the weights of edges, and the noise of variables.

Either can be judged only in a data set that measured the variable and all its causes.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from causalweave.arrays import Bools, Floats, Ints
from causalweave.problem import Sample
from causalweave.result.medians import median
from causalweave.robustness.rows import some_rows
from causalweave.structure import sparse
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


@dataclass(frozen=True)
class _Graph:
    """One data set's edges, by effect and then by cause."""

    causes: Ints
    effects: Ints
    weights: Floats
    size: int

    def where(self, kept: Bools) -> "_Graph":
        return _Graph(self.causes[kept], self.effects[kept], self.weights[kept], self.size)

    def total(self, by_edge: Floats | Bools) -> Floats:
        """Over the edges into each variable."""
        return np.bincount(self.effects, by_edge, self.size).astype(float)

    def among(self, variables: Ints) -> "_Graph":
        """With each of these ascending variables numbered by its place."""
        place = np.full(self.size, -1)
        place[variables] = np.arange(len(variables))
        causes, effects = place[self.causes], place[self.effects]
        return _Graph(causes, effects, self.weights, len(variables)).where((causes >= 0) & (effects >= 0))


def differences(study: Study, causes: Ints, effects: Ints, weights: Floats, plain: Bools) -> Differences:
    """`weights` is (data sets as given, edges), in standard units. `plain` is that of `Fitted`."""
    if len(study.data_sets) == 1:
        return Differences()
    size, order = study.problem.size, np.lexsort((causes, effects))
    graphs = [_Graph(causes[order], effects[order], own[order], size).where(own[order] != 0) for own in weights]
    visible = study.panels & [
        graph.total(~panel[graph.causes]) == 0 for panel, graph in zip(study.panels, graphs, strict=True)
    ]
    tested = visible[:, effects] & study.panels[:, causes] & ~study.severed[:, effects] & plain[effects]
    fits = [_slopes(*own, causes, effects) for own in zip(study.samples, graphs, weights != 0, tested, strict=True)]
    edges, differing = _edges(study, causes, effects, *np.swapaxes(fits, 0, 1))
    varying = [_Graph(causes, effects, own, size).where(differing) for own in weights]
    return Differences(edges, _noise(study, graphs, varying, visible))


def _slopes(sample: Sample, graph: _Graph, held: Bools, tested: Bools, causes: Ints, effects: Ints) -> Floats:
    """Each edge's slope given the effect's other causes here, its precision (0 if untested) and its freedom."""
    found, variances = np.zeros((3, len(causes))), np.diag(sample.covariance)
    starts = np.searchsorted(graph.effects, effects)
    counts = np.searchsorted(graph.effects, effects, "right") - starts
    varies = np.bincount(sample.clamped, minlength=graph.size)[causes] == 0
    tested = tested & varies & (sample.rows - 1 - counts - ~held >= LEAST_FREEDOM)
    for count, present in set(zip(counts[tested].tolist(), held[tested].tolist(), strict=True)):
        edges = np.flatnonzero(tested & (counts == count) & (held == present))
        others = graph.causes[starts[edges, None] + np.arange(count)]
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


def _noise(study: Study, graphs: list[_Graph], varying: list[_Graph], visible: Bools) -> pd.DataFrame:
    """Each data set's noise against the median of those not acted on; of two, each against the other."""
    shape, samples = study.panels.shape, study.samples
    means, declared = np.full(shape, np.nan), np.zeros(shape, bool)
    for k, sample in enumerate(samples):
        means[k, sample.observed], declared[k, sample.targets] = (
            np.nan if sample.mean is None else sample.mean,
            True,
        )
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
    error = ratio * chance + typical(chance) * np.where(peers > 1, np.pi / 2 / peers.clip(1), 1)
    # Where weights differ, a shift depends on whether causes are measured from zero or from their usual values.
    centre = np.nan_to_num(centre)
    origin = np.array([own.total(own.weights * centre[own.causes]) for own in varying])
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


def _moments(sample: Sample, graph: _Graph, means: Floats) -> Floats:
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


def _names(study: Study) -> np.ndarray:
    return np.fromiter(study.data_sets, object)


def _table(names: list[str], columns: list[np.ndarray], chosen: Bools, size: Floats) -> pd.DataFrame:
    rows = np.flatnonzero(chosen)
    rows = rows[np.lexsort((-size[rows], columns[-1][rows]))]
    return pd.DataFrame({name: column[rows] for name, column in zip(names, columns, strict=True)}, copy=False)
