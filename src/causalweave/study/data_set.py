"""One valid data set, in terms that do not depend on its units."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.errors import InputError, listed
from causalweave.study.cells import MIN_ROWS, column_error
from causalweave.study.collinearity import SINGULAR, dependent_columns
from causalweave.study.missing import completed, worth

ROUNDING = 8 * np.finfo(float).eps
FIRST_LOOK = 32  # rows, which usually show a third value


@dataclass(frozen=True)
class DataSet:
    """A constant variable has a deviation, scores and correlations of exactly 0."""

    variables: list[str]  # sorted
    scores: Floats  # (variables, rows at hand), each with mean 0 and variance 1
    means: Floats | None  # in the variables' own units
    deviations: Floats
    correlation: Floats
    rows: int  # that it gave
    worth: float  # in complete rows, after adjusting
    empty_cells: int = 0
    two_valued: frozenset[str] = frozenset()  # with at most two values here

    @property
    def constant(self) -> list[str]:
        return [self.variables[place] for place in np.flatnonzero(self.deviations == 0)]


def from_rows(
    name: Hashable, variables: list[str], values: Floats, covariates: Floats, header: Sequence[str]
) -> DataSet:
    """`values` and `covariates` have a row for each column, and NaN for an empty cell. `values` is used up."""
    size, rows = values.shape
    if len(covariates):
        values = np.vstack([values, covariates[~np.isnan(covariates).all(axis=1)]])
    empty = np.isnan(values)
    low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    extreme = _all_extreme(values[:, :FIRST_LOOK], low, high)
    extreme[extreme] = _all_extreme(values[extreme], low[extreme], high[extreme])
    magnitude = np.maximum(high, -low)
    varies = high > low + ROUNDING * magnitude
    values /= np.where(varies, magnitude, 1)[:, None]  # before any square, which could overflow or vanish
    values[~varies] = 0
    share = 1.0
    if (empty_cells := int(np.count_nonzero(empty))) and (holes := empty[varies]).any():
        # Completed rows would blur an exact dependence.
        if (whole := ~empty[:size].any(axis=0)).sum() >= MIN_ROWS:
            part = values[:size, whole]
            _refuse_dependent(name, variables, _standardise(part, np.ptp(part, axis=1) > 0)[2], whole.sum(), header)
        values[varies], share = completed(np.where(holes, np.nan, values[varies])), worth(holes)
    means, spread, correlation = _standardise(values, varies)
    two_valued = frozenset(variables[place] for place in np.flatnonzero(extreme[:size]))
    means, counted = np.where(varies, magnitude * means, low), max(rows * share, MIN_ROWS)
    found = DataSet(
        variables, values, means, magnitude * spread, correlation, rows, counted, empty_cells, two_valued
    )
    return checked(name, found, header)


def checked(name: Hashable, data_set: DataSet, header: Sequence[str]) -> DataSet:
    """Its arrays hold the variables and then any covariates, which are regressed out."""
    size, used = len(data_set.variables), 0
    if len(data_set.deviations) > size:
        data_set, used = _adjusted(name, data_set, size)
    if not data_set.deviations.any():
        raise InputError(f"In data set {name!r}, every column is constant. Leave the data set out.")
    _refuse_dependent(name, data_set.variables, data_set.correlation, data_set.rows - used, header)
    return data_set


def _all_extreme(values: Floats, low: Floats, high: Floats) -> Bools:
    return np.count_nonzero((values > low[:, None]) & (values < high[:, None]), axis=1) == 0


def _standardise(values: Floats, varies: Bools) -> tuple[Floats, Floats, Floats]:
    """Turn `values` into scores, and give their means, deviations and correlations."""
    means = values.mean(axis=1)
    values -= means[:, None]
    values[~varies] = 0
    covariance = values @ values.T / (values.shape[1] - 1)
    spread = np.sqrt(np.diag(covariance))
    divisor = np.where(varies, spread, 1)
    values /= divisor[:, None]
    return means, spread, covariance / np.outer(divisor, divisor)


def _adjusted(name: Hashable, whole: DataSet, size: int) -> tuple[DataSet, int]:
    """The data set given its covariates, and how many rows they used up."""
    among, between = whole.correlation[size:, size:], whole.correlation[:size, size:]
    slopes, _, used, _ = np.linalg.lstsq(among, between.T, rcond=SINGULAR)
    if whole.worth - used < MIN_ROWS:
        raise InputError(
            f"Data set {name!r} has {whole.rows} rows, too few to adjust for {used} terms. Adjust for less."
        )
    left = whole.correlation[:size, :size] - between @ slopes
    varies = whole.deviations[:size] > 0
    for place in np.flatnonzero(varies & (np.diag(left) < SINGULAR)):
        message = "nothing of it is left after `adjust`. Leave it out with `ignore`, or adjust for less."
        raise column_error(name, whole.variables[place], message)
    spread = np.where(varies, np.sqrt(np.diag(left)), 1)
    adjusted = replace(
        whole,
        scores=(whole.scores[:size] - slopes.T @ whole.scores[size:]) / spread[:, None],
        means=None if whole.means is None else whole.means[:size],
        deviations=whole.deviations[:size] * spread * np.sqrt((whole.rows - 1) / (whole.rows - 1 - used)),
        correlation=(left + left.T) / 2 / np.outer(spread, spread),
        worth=whole.worth - used,
    )
    return adjusted, int(used)


def _refuse_dependent(
    name: Hashable, variables: list[str], correlation: Floats, rows: int, header: Sequence[str]
) -> None:
    varying = np.flatnonzero(np.diag(correlation))
    if len(varying) < len(variables):
        correlation = correlation[np.ix_(varying, varying)]
    if len(varying) > 1 and (places := dependent_columns(correlation, rows)):
        dependent = {variables[place] for place in varying[places]}
        # A derived column usually stands to the right of its sources.
        *sources, derived = [label for label in header if label in dependent]
        relation = "a multiple" if len(sources) == 1 else "a weighted sum"
        message = f"up to a constant, it is {relation} of {listed(sources)}. Remove one of these columns."
        raise column_error(name, derived, message)
