"""The part of the data that the statistical checks read, which keeps them quick however large the study is."""

from dataclasses import dataclass

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.checks.check import Fitted
from causalweave.problem import Sample
from causalweave.robustness.rows import standardised
from causalweave.study import Study

MOST_VARIABLES, MOST_DATA_SETS, MOST_ROWS = 48, 16, 5000
FEWEST_ROWS = 30  # for a test of shape; and as many more as there are terms in a regression
SPARE_ROWS = 5
NONE = -1  # pads a row of causes


@dataclass(frozen=True)
class Regressions:
    """Variables on their listed causes. Every data set has the same ones, and fits those that it measured."""

    effects: Ints
    causes: Ints  # (effects, most causes)
    fitted: Bools  # (effects,)
    slopes: Floats  # as `causes`
    precisions: Floats  # of the slopes, and 0 where none was fitted
    inputs: Ints  # as `causes`: their places in the excerpt's scores
    residuals: Floats  # (effects, some rows), standardised

    @property
    def counts(self) -> Ints:
        return (self.causes != NONE).sum(axis=1)


@dataclass(frozen=True)
class Excerpt:
    variables: Ints
    rows: float  # behind the covariance
    covariance: Floats
    scores: Floats  # (the variables and then their other causes, some rows), standardised
    regressions: Regressions

    @property
    def rows_at_hand(self) -> int:
        return self.scores.shape[1]


def excerpts(study: Study, fitted: Fitted | None) -> list[Excerpt]:
    """The largest data sets, on evenly spaced variables and rows."""
    examined = examined_variables(study)
    families = np.zeros((0, 1), int) if fitted is None else _families(fitted, examined)
    is_examined = np.bincount(examined, minlength=study.problem.size) > 0
    largest = sorted(study.problem.samples, key=lambda sample: -sample.rows)[:MOST_DATA_SETS]
    return [part for sample in largest if len((part := _excerpt(sample, is_examined, families)).variables)]


def examined_variables(study: Study) -> Ints:
    return _spaced(study.problem.size, MOST_VARIABLES)


def scope(study: Study) -> str:
    """Words for a sentence that would otherwise claim more than was looked at."""
    whole = study.problem.size <= MOST_VARIABLES and len(study.data_sets) <= MOST_DATA_SETS
    data_sets = min(len(study.data_sets), MOST_DATA_SETS)
    return (
        "" if whole else f" (judged on {len(examined_variables(study))} variables in {data_sets} of the data sets)"
    )


def _spaced(total: int, most: int) -> Ints:
    return np.arange(min(total, most)) * total // max(min(total, most), 1)


def _families(fitted: Fitted, examined: Ints) -> Ints:
    """A row for each variable whose noise is a residual: its causes, padding, and last the variable itself."""
    effects = examined[fitted.plain[examined]]
    edges = fitted.weights[:, effects].T != 0
    counts = edges.sum(axis=1, keepdims=True)
    causes = np.full((len(effects), counts.max(initial=0)), NONE)
    causes[np.arange(causes.shape[1]) < counts] = np.nonzero(edges)[1]
    return np.column_stack([causes, effects])


def _excerpt(sample: Sample, is_examined: Bools, families: Ints) -> Excerpt:
    size, members = len(is_examined), families != NONE
    place, free = np.full(size, NONE), np.ones(size, bool)
    place[sample.observed], free[sample.severed] = np.arange(len(sample.observed)), False
    place[sample.clamped] = NONE
    fitted = ((place[families] != NONE) | ~members).all(axis=1) & free[families[:, -1]]
    fitted &= sample.rows >= members.sum(axis=1) - 1 + SPARE_ROWS
    members &= fitted[:, None]
    columns = place[families] * members

    is_kept = (is_examined & free)[sample.observed]
    kept, is_used = np.flatnonzero(is_kept), np.bincount(columns[members], minlength=len(is_kept)) > 0
    read = np.concatenate([kept, np.flatnonzero(is_used & ~is_kept)])
    rank = np.zeros(len(is_kept), int)
    rank[read] = np.arange(len(read))
    values = sample.values.take(_spaced(len(sample.values), MOST_ROWS), axis=0).T[read]

    slopes, precisions = _slopes(sample, columns, members)
    equations = np.zeros((len(families), len(read)))
    terms = np.column_stack([-slopes, np.ones(len(families))])
    equations[np.nonzero(members)[0], rank[columns[members]]] = terms[members]
    regressions = Regressions(
        families[:, -1],
        families[:, :-1],
        fitted,
        slopes,
        precisions,
        rank[columns[:, :-1]],
        standardised(equations @ values),
    )
    covariance = sample.covariance[kept[:, None], kept]
    return Excerpt(sample.observed[kept], sample.rows, covariance, standardised(values), regressions)


def _slopes(sample: Sample, columns: Ints, members: Bools) -> tuple[Floats, Floats]:
    """Of each row's last column on its other members, and their precisions. The rest stand in as independent."""
    blocks = sample.covariance[columns[:, :, None], columns[:, None]] * (members[:, :, None] & members[:, None])
    diagonal = np.arange(columns.shape[1])
    # Small data sets can be collinear unnoticed, hence the ridge.
    blocks[:, diagonal, diagonal] += np.where(members, 1e-10 * blocks[:, diagonal, diagonal], 1)
    inverse = np.linalg.inv(blocks)
    noise = 1 / inverse[:, -1, -1:]
    slopes = -inverse[:, -1, :-1] * noise
    freedom = sample.rows - members.sum(axis=1, keepdims=True)
    return slopes, members[:, :-1] * freedom / (inverse[:, diagonal, diagonal][:, :-1] * noise - slopes**2)
