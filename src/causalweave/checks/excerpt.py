"""The part of the data that the statistical checks read, which keeps them quick however large the study is."""

from dataclasses import dataclass

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.checks.check import Fitted
from causalweave.problem import Sample
from causalweave.study import Study

MOST_VARIABLES, MOST_DATA_SETS, MOST_ROWS = 48, 16, 5000
FEWEST_ROWS = 30  # for a test of shape; and as many more as there are terms in a regression
SPARE_ROWS = 5


@dataclass(frozen=True)
class Regression:
    """One variable on its listed causes, in a data set that measured them all."""

    effect: int
    causes: Ints
    slopes: Floats
    variances: Floats  # of the slopes
    inputs: Floats  # (rows, causes)
    residuals: Floats


@dataclass(frozen=True)
class Excerpt:
    variables: Ints
    rows: float  # behind the covariance
    covariance: Floats
    scores: Floats  # (some rows, variables), each with mean 0 and variance 1
    regressions: list[Regression]


def excerpts(study: Study, fitted: Fitted | None) -> list[Excerpt]:
    """The largest data sets, on evenly spaced variables and rows."""
    examined = examined_variables(study)
    causes = {} if fitted is None else _plain_causes(fitted, examined)
    largest = sorted(study.problem.samples, key=lambda sample: -sample.rows)[:MOST_DATA_SETS]
    return [part for sample in largest if len((part := _excerpt(sample, examined, causes)).variables)]


def examined_variables(study: Study) -> Ints:
    return _spaced(study.problem.size, MOST_VARIABLES)


def scope(study: Study) -> str:
    """Words for a sentence that would otherwise claim more than was looked at."""
    whole = study.problem.size <= MOST_VARIABLES and len(study.data_sets) <= MOST_DATA_SETS
    data_sets = min(len(study.data_sets), MOST_DATA_SETS)
    return (
        "" if whole else f" (judged on {len(examined_variables(study))} variables in {data_sets} of the data sets)"
    )


def standardised(values: Floats) -> Floats:
    if not len(values):
        return values
    centred = values - values.mean(axis=0)
    spread = np.sqrt((centred**2).mean(axis=0))
    return centred / np.where(spread > 0, spread, 1)


def _spaced(total: int, most: int) -> Ints:
    return np.arange(min(total, most)) * total // max(min(total, most), 1)


def _plain_causes(fitted: Fitted, examined: Ints) -> dict[int, Ints]:
    return {int(effect): np.flatnonzero(fitted.weights[:, effect]) for effect in examined[fitted.plain[examined]]}


def _excerpt(sample: Sample, examined: Ints, causes: dict[int, Ints]) -> Excerpt:
    varies, severed = np.diag(sample.covariance) > 0, set(sample.severed.tolist())
    place = {variable: column for column, variable in enumerate(sample.observed.tolist()) if varies[column]}
    rows = _spaced(len(sample.values), MOST_ROWS)[:, None]
    regressions = []
    for effect, own in causes.items():
        columns = [place.get(variable, -1) for variable in [*own.tolist(), effect]]
        if -1 not in columns and effect not in severed and sample.rows >= len(own) + SPARE_ROWS:
            covariance = sample.covariance[columns][:, columns]
            regressions.append(_regression(effect, own, covariance, sample.rows, sample.values[rows, columns]))
    kept = np.flatnonzero(np.isin(sample.observed, examined) & ~np.isin(sample.observed, sample.severed))
    covariance, scores = sample.covariance[np.ix_(kept, kept)], standardised(sample.values[rows, kept])
    return Excerpt(sample.observed[kept], sample.rows, covariance, scores, regressions)


def _regression(effect: int, causes: Ints, covariance: Floats, rows: float, values: Floats) -> Regression:
    """The effect is the last column. Small data sets can be collinear unnoticed, hence the ridge."""
    precision = np.linalg.inv(covariance + np.diag(1e-10 * np.diag(covariance)))
    noise = 1 / precision[-1, -1]
    slopes = -precision[-1, :-1] * noise
    variances = (np.diag(precision)[:-1] * noise - slopes**2) / (rows - 1 - len(causes))
    return Regression(effect, causes, slopes, variances, values[:, :-1], values[:, -1] - values[:, :-1] @ slopes)
