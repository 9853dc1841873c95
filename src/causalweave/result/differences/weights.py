"""The edges whose weights differ between data sets."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from causalweave.arrays import Bools, Floats, Ints
from causalweave.problem import Sample
from causalweave.result.differences.edge_list import EdgeList
from causalweave.result.differences.tables import (
    EDGE_COLUMNS,
    FALSE_ALARMS,
    LEAST_FREEDOM,
    data_set_names,
    ranked_table,
)
from causalweave.study import Study

LEAST_RANGE = 0.1  # of an edge's largest weight; less is too small to mention, however many rows show it


def edge_slopes(sample: Sample, graph: EdgeList, held: Bools, tested: Bools, causes: Ints, effects: Ints) -> Floats:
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


def differing_weights(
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
    names, sets, scale = np.array(study.variables, object), data_set_names(study), study.problem.scale
    columns = [names[causes], names[effects], *extremes * (scale[effects] / scale[causes]), *sets[ends], chances]
    differing = compared & large & (chances < FALSE_ALARMS)
    return ranked_table(EDGE_COLUMNS, columns, differing, np.ptp(extremes, axis=0)), differing
