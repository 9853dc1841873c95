"""Blocks of empty cells, as where labs with different variables are stacked in one table.

Filling those in would invent the relation between variables that were hardly ever measured together.
"""

from collections.abc import Hashable

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.errors import InputError
from causalweave.study.cells import MIN_ROWS, column_error

# Shares of the rows. A pair of variables with less in common is split apart if that can be done, or else refused.
SPLIT_BELOW, REFUSE_BELOW = 1 / 3, 1 / 5
THIN = 0.25  # a column with more empty cells can define a block
LEAST_BLOCK, LEAST_BLOCK_ROWS = 0.05, 5


def blocks(name: Hashable, variables: list[str], empty: Bools) -> list[Ints]:
    """The rows of each part of (variables, rows) in which the empty cells are few enough to fill."""
    return _split(name, np.array(variables, object), empty, np.flatnonzero(~empty.all(axis=0)))


def _split(name: Hashable, variables: np.ndarray, whole: Bools, rows: Ints) -> list[Ints]:
    measured = ~whole[:, rows].all(axis=1)
    seen, labels = ~whole[np.ix_(measured, rows)], variables[measured]
    together: Floats = seen.astype(float) @ seen.T
    if together.min() < SPLIT_BELOW * len(rows) and (groups := _groups(seen)):
        return [part for group in groups for part in _split(name, variables, whole, rows[group])]
    remedy = "If the table stacks data sets, split it with `by`; otherwise leave a column out with `ignore`."
    if (counts := np.diag(together)).min() < MIN_ROWS:
        finding = f"only {counts.min():.0f} of its cells have a value, and {MIN_ROWS} are needed."
        raise column_error(name, labels[counts.argmin()], f"{finding} {remedy}")
    if together.min() <= REFUSE_BELOW * len(rows) - np.sqrt(len(rows)):
        one, other = labels[np.argwhere(together == together.min())[0]]
        who = f"{one!r} has a value" if one == other else f"{one!r} and {other!r} both have values"
        raise InputError(
            f"Data set {name!r}: {who} in only {together.min():.0f} of {len(rows)} rows, too few to fill in the "
            f"rest. {remedy}"
        )
    return [rows]


def _groups(seen: Bools) -> list[Ints]:
    """Each row joins the narrowest common pattern that holds its values. Empty if patterns do not explain them."""
    thin, rows = seen[seen.mean(axis=1) < 1 - THIN], seen.shape[1]
    if not len(thin):
        return []
    patterns, counts = np.unique(thin.T, axis=0, return_counts=True)
    common = counts >= max(LEAST_BLOCK * rows, LEAST_BLOCK_ROWS) if len(counts) > 4 else counts >= LEAST_BLOCK_ROWS
    if counts[common].sum() < rows / 2:
        return []
    panels = patterns[common][np.argsort(patterns[common].sum(axis=1), kind="stable")]
    holds = np.vstack([(~panels).astype(float) @ thin == 0, np.ones(rows, bool)])
    chosen = holds.argmax(axis=0)
    groups: list[Ints] = [np.flatnonzero(chosen == group) for group in np.unique(chosen)]
    return groups if len(groups) > 1 and min(map(len, groups)) >= MIN_ROWS else []
