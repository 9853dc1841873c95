"""Scattered empty cells: EM for the covariance, and rows completed to match it.

An empty cell gets a Gaussian draw given the rest of its row. Its mean alone would put a spike in the noise, and a
residual borrowed from another row would make its variable look like an effect. A Gaussian draw only dilutes shape.
"""

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.study.sparse_filling import sparsely_filled

MOST_STEPS, FEWEST_STEPS, MOST_WORK = 200, 2, 2e9
SETTLED = 0.05  # of a covariance's standard error
MATCHING_STEPS = 8
LEAST_RIDGE = 1e-9
ROWS_PER_VARIABLE, MANY_ROWS = 3, 300  # with fewer than both, a few predictors beat a whole covariance


class _Blanks:
    """The rows with empty cells, grouped by how many, so that each group is solved at once."""

    def __init__(self, empty: Bools) -> None:
        counts = empty.sum(axis=1)
        self.groups: list[tuple[Ints, Ints]] = []
        for count in np.unique(counts[counts > 0]):
            rows = np.flatnonzero(counts == count)
            self.groups.append((rows[:, None], np.nonzero(empty[rows])[1].reshape(-1, count)))

    def condition(self, covariance: Floats) -> None:
        self.precision = np.linalg.inv(covariance)
        self.spreads = [np.linalg.inv(self.precision[at[:, :, None], at[:, None]]) for _, at in self.groups]

    def change(self, pull: Floats) -> Floats:
        """Each row's conditional covariance times its pull, and 0 in the cells that are known."""
        change = np.zeros_like(pull)
        for cells, spread in zip(self.groups, self.spreads, strict=True):
            change[cells] = np.einsum("rij,rj->ri", spread, pull[cells])
        return change

    def expected(self, centred: Floats) -> Floats:
        return centred - self.change(centred @ self.precision)

    def total_spread(self) -> Floats:
        total = np.zeros_like(self.precision)
        for (_, at), spread in zip(self.groups, self.spreads, strict=True):
            np.add.at(total, (at[:, :, None], at[:, None]), spread)
        return total


def completed(values: Floats) -> Floats:
    """(variables, rows) with every NaN filled in. Every variable must vary."""
    empty = np.isnan(values.T)
    centre, spread = np.nanmean(values, axis=1), np.nanstd(values, axis=1)
    scores = np.nan_to_num((values.T - centre) / spread)
    # The draws must not depend on which way a variable was recorded.
    signs = np.sign(scores[(np.abs(scores) > 0.5).argmax(axis=0), np.arange(len(values))])
    scores *= signs
    few_rows = len(scores) < min(ROWS_PER_VARIABLE * len(values), MANY_ROWS)
    filled = sparsely_filled(scores, empty) if few_rows else _filled(scores, empty)
    return np.where(empty, filled * signs * spread + centre, values.T).T.copy()


def _filled(scores: Floats, empty: Bools) -> Floats:
    blanks, bounds = _Blanks(empty), (scores.min(axis=0), scores.max(axis=0))
    mean, covariance = _fitted(scores, blanks)
    draws = np.random.default_rng(0).standard_normal(scores.shape) @ np.linalg.cholesky(covariance).T + mean
    filled = blanks.expected(scores - draws) + draws
    for _ in range(MATCHING_STEPS if len(scores) > 2 * scores.shape[1] else 0):
        filled = filled.clip(*bounds)
        filled += _towards(filled, covariance, blanks)
    return filled.clip(*bounds)  # so that positive readings stay fit for a logarithm


def worth(empty: Bools) -> float:
    """The share of the rows that counts, from (variables, rows) of empty cells.

    An edge is judged given at least a third variable, hence the power of a pair's share. One number serves all the
    variables, so one that is clearly emptier than the rest sets it.
    """
    (size, rows), seen = empty.shape, 1.0 - empty
    paired = (seen @ seen.sum(axis=0) - seen.sum(axis=1)) / (size - 1) / rows if size > 1 else seen.mean(axis=1)
    chance = np.sqrt(2 * np.log(size) * empty.mean() * (1 - empty.mean()) / rows)
    pair = min(paired.mean(), paired.min() + chance)
    return float(pair * seen.mean() if size > 2 else pair)


def _fitted(scores: Floats, blanks: _Blanks) -> tuple[Floats, Floats]:
    """The mean and covariance by EM, shrunk towards independence as the variables come to outnumber the rows."""
    rows, size = scores.shape
    ridge = max(0.5 / (1 + (rows / size) ** 3), LEAST_RIDGE)
    mean, covariance = np.zeros(size), np.eye(size)
    blanks.condition(covariance)
    for _ in range(int(np.clip(MOST_WORK / (size**2 * (size + rows)), FEWEST_STEPS, MOST_STEPS))):
        expected = blanks.expected(scores - mean)
        drift, before = expected.mean(axis=0), covariance
        mean, expected = mean + drift, expected - drift
        covariance = (1 - ridge) * (expected.T @ expected + blanks.total_spread()) / rows + ridge * np.eye(size)
        blanks.condition(covariance)
        change = blanks.precision @ (covariance - before)
        if (change * change.T).sum() < SETTLED**2 * size / rows:
            break
    return mean, covariance


def _towards(filled: Floats, covariance: Floats, blanks: _Blanks) -> Floats:
    """A change of the empty cells that takes the draws' own sampling noise out of the covariance."""
    centred, precision = filled - filled.mean(axis=0), blanks.precision
    gap = precision @ (covariance - centred.T @ centred / len(filled))
    direction = blanks.change(centred @ (gap @ precision))
    cross = centred.T @ direction / len(filled)
    gain = precision @ (cross + cross.T)
    step = (gap * gain.T).sum() / max((gain * gain.T).sum(), 1e-300)
    # The step is a linear guess, so a typical cell moves by at most half of its conditional deviation.
    cells = sum(at.size for _, at in blanks.groups)
    return direction * min(step, 0.5 / np.sqrt((direction @ precision * direction).sum() / cells + 1e-300))
