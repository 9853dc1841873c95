"""Mend what can be mended before the fit, and count the rows at what they are worth."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.problem import Problem, Sample, Treatment
from causalweave.robustness import outliers, shared_scale
from causalweave.robustness.autocorrelation import independent_share
from causalweave.robustness.knockouts import collapsed
from causalweave.robustness.skew import logarithms, needs_logarithm

# Mended data still fit only roughly, and beyond this many rows a variable, more would only magnify the misfit.
MOST_ROWS_OF_FLAWED_DATA = 2000
LEAST_ROWS = 10.0
LEVELLED_WORTH = 0.7  # a row's scale is only estimated, so levelled rows still weigh unequally


def cleaned(problem: Problem) -> Problem:
    """The problem after each treatment that it needs. `treatments` lists them."""
    if (logged := needs_logarithm(problem)).any():
        problem = _in_logarithms(problem, logged)
    # A shared scale makes wild cells too, and levelling takes those away.
    if shared_scale.share_a_scale(_varying_values(problem)):
        problem = _levelled(problem)
    if limit := outliers.suspect_distance(_varying_values(problem)):
        problem = _repaired(problem, limit)
    if problem.treatments:
        problem = _standardised(problem)
    if (knocked_out := collapsed(problem)).any():
        problem = _with_targets(problem, knocked_out)
    shares = np.array([independent_share(values) for values in _varying_values(problem)])
    if shares.mean() < 0.95:
        problem = _treated(
            problem, _discounted(problem, shares), Treatment("autocorrelation", share=float(shares.mean()))
        )
    if problem.flawed:
        rows = sum(sample.rows * len(sample.observed) for sample in problem.samples) / problem.size
        if (share := MOST_ROWS_OF_FLAWED_DATA / rows) < 1:
            samples = _discounted(problem, np.full(len(shares), share))
            problem = _treated(problem, samples, Treatment("many rows", share=share))
    return problem


def _with_targets(problem: Problem, found: Bools) -> Problem:
    pairs = zip(problem.samples, found, strict=True)
    samples = [replace(sample, targets=np.union1d(sample.targets, np.flatnonzero(new))) for sample, new in pairs]
    return _treated(problem, samples, Treatment("knockout", tuple(np.flatnonzero(found.any(axis=0)).tolist())))


def _discounted(problem: Problem, shares: Floats) -> list[Sample]:
    pairs = zip(problem.samples, shares, strict=True)
    return [replace(sample, rows=max(sample.rows * share, min(sample.rows, LEAST_ROWS))) for sample, share in pairs]


def _in_logarithms(problem: Problem, logged: Bools) -> Problem:
    # Any one reading would do as the origin; the geometric mean keeps weights typical.
    sums, counts, signs = np.zeros((3, problem.size))
    for sample in problem.samples:
        here = logged[sample.observed]
        readings, variables = sample.values[:, here] + _mean(sample)[here], sample.observed[here]
        sums[variables] += np.log(np.abs(readings)).sum(axis=0)
        counts[variables] += len(readings)
        signs[variables] = np.sign(_mean(sample)[here])
    typical = signs * np.exp(sums / np.maximum(counts, 1))
    samples = []
    for sample in problem.samples:
        if (here := logged[sample.observed]).any():
            readings = sample.values + _mean(sample)
            readings[:, here] = logarithms(readings[:, here], typical[sample.observed[here]])
            moved = replace(sample, mean=readings.mean(axis=0))
            sample = _with_values(moved, (readings - _mean(moved))[:, _varying(sample)])
        samples.append(sample)
    return _treated(problem, samples, Treatment("logarithm", tuple(np.flatnonzero(logged).tolist())))


def _levelled(problem: Problem) -> Problem:
    samples = [replace(s, rows=s.rows * LEVELLED_WORTH) for s in _each(problem, shared_scale.levelled)]
    return _treated(problem, samples, Treatment("shared scale"))


def _repaired(problem: Problem, limit: float) -> Problem:
    suspects: list[Bools] = []

    def repair(values: Floats) -> Floats:
        values, suspect = outliers.repaired(values, limit)
        suspects.append(suspect)
        return values

    samples = _each(problem, repair)
    share = sum(suspect.sum() for suspect in suspects) / sum(suspect.size for suspect in suspects)
    return _treated(problem, samples, Treatment("outliers", share=float(share)))


def _each(problem: Problem, change: Callable[[Floats], Floats]) -> list[Sample]:
    return [_with_values(s, change(s.values[:, _varying(s)])) if len(s.values) else s for s in problem.samples]


def _with_values(sample: Sample, varying_values: Floats) -> Sample:
    values = np.zeros_like(sample.values)
    values[:, _varying(sample)] = varying_values
    drift = values.mean(axis=0)
    values -= drift
    mean = None if sample.mean is None else sample.mean + drift
    return replace(sample, values=values, mean=mean, covariance=values.T @ values / (len(values) - 1))


def _standardised(problem: Problem) -> Problem:
    squares, rows = np.zeros((2, problem.size))
    for sample in problem.samples:
        squares[sample.observed] += (sample.rows - 1) * np.diag(sample.covariance)
        rows[sample.observed] += sample.rows - 1
    spread = np.sqrt(squares / rows)
    samples = []
    for sample in problem.samples:
        here = spread[sample.observed]
        mean = None if sample.mean is None else sample.mean / here
        samples.append(
            replace(
                sample, values=sample.values / here, covariance=sample.covariance / np.outer(here, here), mean=mean
            )
        )
    known = problem.knowledge
    known = known and replace(known, weights=known.weights * spread[:, None] / spread)
    return replace(problem, samples=tuple(samples), scale=problem.scale * spread, knowledge=known)


def _treated(problem: Problem, samples: list[Sample], treatment: Treatment) -> Problem:
    return replace(problem, samples=tuple(samples), treatments=(*problem.treatments, treatment))


def _varying(sample: Sample) -> Bools | slice:
    return np.diag(sample.covariance) > 0 if len(sample.clamped) else slice(None)


def _varying_values(problem: Problem) -> list[Floats]:
    return [sample.values[:, _varying(sample)] for sample in problem.samples]


def _mean(sample: Sample) -> Floats:
    return np.zeros(len(sample.observed)) if sample.mean is None else sample.mean
