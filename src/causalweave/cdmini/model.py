"""A problem laid over all its variables, with the hidden causes as last variables that nobody measured."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.cdmini.settings import Settings
from causalweave.problem import Problem

# Weak normal priors, as precisions. Without them, the noise of an unmeasured variable has no best fit.
WEIGHT_PRECISION = 1.0
LEVEL_PRECISION = 0.25  # of a noise term's log variance
SHIFT_PRECISION = 1.0  # of each data set's departure from that level
TARGET_PRECISION = 0.05  # of that departure, where an experiment acted on the variable
PINNED = 1e8


class Model(NamedTuple):
    """M data sets and D variables, hidden causes included."""

    rows: Floats  # (M,)
    measured: Bools  # (M, D)
    covariances: Floats  # (M, D, D), zero where unmeasured
    active: Floats  # (M, D, D): 0 for the edges that an experiment cut, else 1
    allowed: Bools  # (D, D)
    required: Bools
    known: Bools  # the edges whose weight is given
    level_precision: Floats  # (D,)
    shift_precision: Floats  # (M, D)
    penalty: float
    size: int  # the variables that are not hidden causes
    cycles: bool


class Fit(NamedTuple):
    """A graph with its parameters."""

    edges: Bools  # (D, D)
    weights: Floats
    log_variances: Floats  # (M + 1, D): each data set's shift, and last the level that they share
    score: float


def lay_out(problem: Problem, settings: Settings) -> tuple[Model, Fit]:
    """The model, and the graph of the required edges alone."""
    count, size, hidden = len(problem.samples), problem.size, problem.confounders
    measured = np.zeros((count, size + hidden), bool)
    covariances = np.zeros((count, size + hidden, size + hidden))
    active = np.ones_like(covariances)
    shift_precision = np.full(measured.shape, PINNED if settings.identical_noise else SHIFT_PRECISION)
    for m, sample in enumerate(problem.samples):
        measured[m, sample.observed] = True
        # A constant passes nothing on, and shows nothing.
        measured[m, sample.clamped] = active[m, sample.clamped] = active[m][:, sample.severed] = 0
        shift_precision[m, sample.targets] = TARGET_PRECISION
        covariances[m][np.ix_(sample.observed, sample.observed)] = sample.covariance
    rows = np.array([sample.rows for sample in problem.samples], float)
    constraints = problem.constraints
    present = constraints.weights != 0  # a known weight of zero is no edge
    allowed, required, given = (
        np.pad(np.ascontiguousarray(matrix), (0, hidden))
        for matrix in (constraints.allowed & present, constraints.required & present, constraints.weights)
    )
    allowed |= required
    allowed[size:, :size] = True
    known = required & np.isfinite(given)
    model = Model(
        rows=rows,
        measured=measured,
        covariances=covariances,
        active=active,
        allowed=allowed,
        required=required,
        known=known,
        level_precision=np.repeat([LEVEL_PRECISION, PINNED], [size, hidden]),
        shift_precision=shift_precision,
        penalty=float(np.log(rows.sum()) / 2 if settings.penalty is None else settings.penalty),
        size=size,
        cycles=bool(problem.cycles),
    )
    # Not zero, where a required edge between variables never measured together would have no slope.
    weights = np.where(known, given, 1e-3 * required)
    return model, Fit(required, weights, np.zeros((count + 1, size + hidden)), -np.inf)


def rows_at_hand(problem: Problem, most: int) -> list[Floats]:
    """For each data set, (D, rows): at most `most` evenly spread rows, centred, zero where unmeasured."""
    tables: list[Floats] = []
    for sample in problem.samples:
        kept = min(len(sample.values), most)
        table = np.zeros((problem.size + problem.confounders, kept))
        if kept:
            values = sample.values[np.arange(kept) * len(sample.values) // kept]
            table[sample.observed] = (values - values.mean(axis=0)).T
        tables.append(table)
    return tables
