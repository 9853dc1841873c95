"""Causes that act through a curve.

If a variable saturates, its children share whatever a straight line misses, and look linked to each other. So where
several children agree on a curve, the scores see that cause through it. The bend is uncorrelated with the variable,
so a weight is still the average slope.
"""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.factored.data import FEWEST_SHAPE_ROWS, kept_rows
from causalweave.factored.priors import LEAST_NOISE
from causalweave.problem import Problem

BENDS = 3
# With fewer, a curve would mostly entrench whichever direction the search happens to hold.
FEWEST_CHILDREN = 3
# A chi-square on three degrees of freedom that chance passes once in ten million times.
CLEARLY_BENT = 35.0
RELATIVES, CLEARLY_LINKED = 5, 3.0  # the latter in standard errors
ENOUGH_ROWS = 3000
RIDGE = 1e-9


def first_curves(problem: Problem) -> dict[int, Floats]:
    """Without a graph: the curves that explain most of what a variable's closest relatives still share, given it.

    A search with straight lines would take one of the children for the cause, and never find the curve.
    """
    if problem.size <= FEWEST_CHILDREN or not (parts := _rows(problem)):
        return {}
    parts = [part / part.std(axis=1, keepdims=True).clip(LEAST_NOISE) for part in parts]
    scores, bends = np.hstack(parts), np.concatenate([_bends(part) for part in parts], axis=-1)
    rows, variables = scores.shape[1], np.arange(problem.size)[:, None]
    correlation = scores @ scores.T / rows
    closeness = np.abs(correlation) - 2 * np.eye(problem.size)
    relatives = np.argsort(-closeness, axis=1, kind="stable")[:, : min(RELATIVES, problem.size - 1)]
    slopes = correlation[variables, relatives][..., None]
    straight = correlation[relatives[:, :, None], relatives[:, None]] - slopes * slopes.mT
    crosses = np.array([own @ scores[near].T for own, near in zip(bends, relatives, strict=True)]) / rows
    overlaps = _steadied(bends @ bends.mT / rows)
    votes = slopes / np.diagonal(straight, axis1=1, axis2=2).clip(LEAST_NOISE)[..., None]
    amounts = np.linalg.solve(overlaps, crosses @ votes) / (slopes.mT @ votes + LEAST_NOISE)
    explained = amounts.mT @ crosses
    bent = straight - explained.mT * explained / (amounts.mT @ overlaps @ amounts + LEAST_NOISE)
    before, after = (_typical_correlation(left * np.sign(slopes * slopes.mT)) for left in (straight, bent))
    found = (before > CLEARLY_LINKED / np.sqrt(rows)) & (after < before / 2) & _may_bend(problem)
    return {hub: _curve(problem, hub, amounts[hub, :, 0]) for hub in np.flatnonzero(found).tolist()}


def learn_curves(problem: Problem, graph: Bools) -> dict[int, Floats]:
    """Each clearly bent cause as its children see it, for weights that are alike in all data sets."""
    hubs = np.flatnonzero((graph.sum(axis=1) >= FEWEST_CHILDREN) & _may_bend(problem))
    if not len(hubs) or not (parts := _rows(problem)):
        return {}
    values, starts = np.hstack(parts), np.cumsum([0, *(part.shape[1] for part in parts)])
    bends = dict(zip(hubs.tolist(), np.concatenate([_bends(part[hubs]) for part in parts], axis=-1), strict=True))

    pulls, information = np.zeros((problem.size, BENDS)), np.zeros((problem.size, BENDS, BENDS))
    for child in np.flatnonzero(graph[hubs].any(axis=0)):
        parents = np.flatnonzero(graph[:, child]).tolist()
        bendable = [parent for parent in parents if parent in bends]
        design = np.vstack([*(bends[parent] for parent in bendable), values[parents]])
        weights, covariance = _regress(design, values[child], starts)
        for number, parent in enumerate(bendable):
            own, slope = slice(BENDS * number, BENDS * (number + 1)), weights[parents.index(parent) - len(parents)]
            precision = np.linalg.inv(covariance[own, own])
            pulls[parent] += slope * precision @ weights[own]
            information[parent] += slope**2 * precision

    amounts = np.linalg.solve(_steadied(information), pulls[..., None])[..., 0]
    return {hub: _curve(problem, hub, amounts[hub]) for hub in bends if amounts[hub] @ pulls[hub] > CLEARLY_BENT}


def _may_bend(problem: Problem) -> Bools:
    """A known weight is that of a straight line."""
    return np.logical_and.reduce(np.isnan(problem.constraints.weights), axis=1)


def _rows(problem: Problem) -> list[Floats]:
    """Some of each data set's rows, centred, as (variables, rows); none unless all have theirs at hand."""
    if not all(FEWEST_SHAPE_ROWS <= sample.rows <= len(sample.values) for sample in problem.samples):
        return []
    most = max(ENOUGH_ROWS // len(problem.samples), FEWEST_SHAPE_ROWS)
    return [np.ascontiguousarray(kept_rows(sample, most).T) for sample in problem.samples]


def _curve(problem: Problem, hub: int, amounts: Floats) -> Floats:
    return np.concatenate([s.values[:, hub] + amounts @ _bends(s.values.T[[hub]])[0] for s in problem.samples])


def _typical_correlation(covariances: Floats) -> Floats:
    deviations = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2).clip(LEAST_NOISE))
    first, second = np.triu_indices(covariances.shape[1], 1)
    return np.median(covariances[:, first, second] / (deviations[:, first] * deviations[:, second]), axis=1)


def _bends(values: Floats) -> Floats:
    """(variables, BENDS, rows): bounded functions of one data set's variables, less their straight parts."""
    deviations = values.std(axis=1)[:, None, None]
    scores = values[:, None] / deviations.clip(1e-100)
    squashed = np.tanh(scores)
    bends = np.concatenate([squashed, squashed**2, squashed**2 * squashed], axis=1)
    bends -= bends.mean(axis=-1, keepdims=True)
    return deviations * (bends - scores * (bends @ scores.mT) / values.shape[1])


def _regress(design: Floats, response: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """Least squares in which each data set has its own noise variance: the weights and their covariance."""
    rows, weighted = np.diff(starts), design
    for _ in range(1 if len(rows) == 1 else 2):
        weights = np.linalg.solve(_steadied(weighted @ design.T), weighted @ response)
        variances = np.add.reduceat((response - weights @ design) ** 2, starts[:-1]) / rows
        weighted = design / np.repeat(variances + LEAST_NOISE, rows)
    covariance = np.linalg.inv(_steadied(weighted @ design.T))
    return covariance @ (weighted @ response), covariance


def _steadied(information: Floats) -> Floats:
    """Invertible, also where a variable has too few distinct values to show every bend."""
    return information + RIDGE * (1 + information) * np.eye(information.shape[-1])
