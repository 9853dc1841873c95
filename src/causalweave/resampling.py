"""Turn a paper's estimator, which gives one set of weights, into an estimate; with resamples, a rated one."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from scipy.optimize import linear_sum_assignment

from causalweave.arrays import Bools, Floats, Ints
from causalweave.blind_spots import blind_pairs
from causalweave.estimate import Draws, Edges, Estimate, Separate
from causalweave.inference.chains import Clock
from causalweave.inference.workers import workers
from causalweave.problem import Problem, Run, Sample


class Estimator(Protocol):
    def fit(self, problem: Problem, rng: np.random.Generator, clock: Clock) -> Floats:
        """(1 or data sets, variables + hidden causes, variables), in standard units and 0 for an absent edge."""


class Fit(NamedTuple):
    """One fit without its zeros, since a dense one can take hundreds of megabytes."""

    pairs: Ints  # cause * d + effect, ascending
    weights: Floats  # (1 or data sets, pairs)
    hidden: Floats  # (hidden causes, d)

    @classmethod
    def of(cls, dense: Floats) -> "Fit":
        size = dense.shape[-1]
        causes, effects = np.nonzero(dense[:, :size].any(axis=0))
        return cls(causes * size + effects, dense[:, causes, effects], dense[0, size:].copy())


def estimate(estimator: Estimator, bootstrap: int, problem: Problem, together: Bools, run: Run) -> Estimate:
    """An edge's probability is the share of the resamples that have it. Those that time cut short do not count."""
    clock = Clock(run.time_limit)
    first, *others = np.random.default_rng(run.seed).spawn(1 + bootstrap)
    run.report("fitting", 0.0)
    dense = estimator.fit(problem, first, clock)
    timed_out, whole = clock.expired, Fit.of(dense)
    with workers(run.n_jobs, clock, lambda done: run.report("resampling", done / bootstrap)) as parallel:
        fits = [fit for fit in parallel(partial(_refit, estimator, problem, clock), others) if fit is not None]
    timed_out |= len(fits) < bootstrap
    summarise = partial(_edges, rated=bool(fits))
    draws = _draws(fits or [whole], problem.size)
    own = len(whole.weights) > 1 or problem.weights == "separate"
    return Estimate(
        edges=_square(summarise(_typical(draws.weights)), draws, problem.size),
        unknown=blind_pairs(problem, dense[0], ~together),
        converged=not timed_out,
        timed_out=timed_out,
        rated=bool(fits),
        separate=Separate(draws.causes, draws.effects, summarise(draws.weights)) if own else None,
        hidden=summarise(_matched(fits or [whole], whole.hidden)) if problem.confounders else None,
        draws=replace(draws, weights=draws.weights.astype(np.float32, copy=False)) if fits else None,
    )


def _refit(estimator: Estimator, problem: Problem, clock: Clock, rng: np.random.Generator) -> Fit | None:
    if clock.expired:
        return None
    resampled = replace(problem, samples=tuple(_resample(sample, rng) for sample in problem.samples))
    fit = Fit.of(estimator.fit(resampled, rng, clock))
    return None if clock.expired else fit


def _resample(sample: Sample, rng: np.random.Generator) -> Sample:
    """Rows drawn with replacement. Where a column that varies comes out constant, one more row is added."""
    if not (rows := len(sample.values)):
        return replace(sample, covariance=_gaussian_covariance(sample, rng))
    chosen, varies = rng.integers(rows, size=rows), np.diag(sample.covariance) > 0
    while (constant := varies & (np.ptp(sample.values[chosen], axis=0) == 0)).any():
        column = sample.values[:, constant.argmax()]
        chosen = np.append(chosen, rng.choice(np.flatnonzero(column != column[chosen[0]])))
    values = sample.values[chosen]
    values -= values.mean(axis=0)
    return replace(sample, values=values, covariance=values.T @ values / (len(values) - 1))


def _gaussian_covariance(sample: Sample, rng: np.random.Generator) -> Floats:
    """For a summary: the covariance of as many Gaussian rows, by Bartlett's decomposition."""
    size, freedom = len(sample.observed), int(sample.rows) - 1
    factor = np.triu(rng.standard_normal((min(size, freedom), size)), 1)
    np.fill_diagonal(factor, np.sqrt(rng.chisquare(freedom - np.arange(len(factor)))))
    spectrum, axes = np.linalg.eigh(sample.covariance)
    rows = factor @ (axes * np.sqrt(spectrum.clip(0))) @ axes.T * (np.diag(sample.covariance) > 0)
    return rows.T @ rows / freedom


def _draws(fits: list[Fit], size: int) -> Draws:
    pairs = np.unique(np.concatenate([fit.pairs for fit in fits]))
    weights = np.zeros((len(fits), len(fits[0].weights), len(pairs)), np.float32 if len(fits) > 1 else float)
    for drawn, fit in zip(weights, fits, strict=True):
        drawn[:, np.searchsorted(pairs, fit.pairs)] = fit.weights
    return Draws(pairs // size, pairs % size, weights)


def _typical(weights: Floats) -> Floats:
    """Each draw's mean weight over the data sets that have the edge."""
    return weights.sum(axis=1) / np.maximum(np.count_nonzero(weights, axis=1), 1)


def _matched(fits: list[Fit], reference: Floats) -> Floats:
    """Every fit's hidden causes, in the order and with the signs that best match the fits before it."""
    total, matched = reference.copy(), []
    for fit in fits:
        likeness = total @ fit.hidden.T
        places, rows = linear_sum_assignment(np.abs(likeness), maximize=True)
        matched.append(fit.hidden[rows] * np.where(likeness[places, rows] < 0, -1, 1)[:, None])
        total += matched[-1]
    return np.array(matched)


def _edges(drawn: Floats, rated: bool) -> Edges:
    """The median and the central 95% of each weight, over the draws (the first axis) that have its edge."""
    found = np.count_nonzero(drawn, axis=0)
    ordered = np.sort(np.where(drawn == 0, np.inf, drawn), axis=0)
    ordered[:1, found == 0] = 0

    def quantile(share: float) -> Floats:
        # Of n draws, the k-th smallest has on average k / (n + 1) of the distribution below it.
        rank = np.clip(share * (found + 1) - 1, 0, np.maximum(found - 1, 0))[None]
        below, above = (np.take_along_axis(ordered, end(rank).astype(int), 0)[0] for end in (np.floor, np.ceil))
        return below + (above - below) * (rank[0] % 1)

    low, high = (quantile(share) if rated else np.full(found.shape, np.nan) for share in (0.025, 0.975))
    return Edges(found / len(drawn), quantile(0.5), low, high)


def _square(edges: Edges, draws: Draws, size: int) -> Edges:
    matrices = np.zeros((4, size, size))
    matrices[:, draws.causes, draws.effects] = edges.probabilities, edges.weights, edges.low, edges.high
    return Edges(*matrices)
