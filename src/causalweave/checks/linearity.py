"""Whether causes act linearly.

With non-Gaussian noise, even a linear system bends the regression of a cause on its effect, or of one effect on
another. So a pair counts only if it bends a lot and neither direction leaves a clean residual. A variable's
regression on all its listed causes has no such excuse, and there a slight bend counts.
"""

import numpy as np
from scipy.special import chdtrc

from causalweave.arrays import Bools, Floats
from causalweave.checks.check import FALSE_ALARMS, Check
from causalweave.checks.excerpt import FEWEST_ROWS, Excerpt, Regression, scope, standardised
from causalweave.errors import listed
from causalweave.study import Study

NAME = "linear"
FREQUENCIES = np.array([1, 2], np.float32)
WAVES = 2 * len(FREQUENCIES)
# The share of a straight line's residual variance that a bend must explain, beyond chance.
PAIR_BEND, EDGE_BEND = 0.15, 0.03
# The share of the other direction's residual, or of its size, that may depend on the regressor in a linear system.
# Such systems were seen to bend by up to 0.3, and beyond STRONG_BEND any real dependence counts.
SLIGHT, STRONG_BEND = 0.05, 0.4
CLEAN = 0.01


def linearity(study: Study, parts: list[Excerpt]) -> Check:
    parts = [part for part in parts if len(part.scores) >= FEWEST_ROWS]
    if not parts:
        return Check(NAME, None, f"No data set has the {FEWEST_ROWS} rows at hand to tell a curve from a line.")
    level = FALSE_ALARMS / max(sum(len(part.variables) ** 2 for part in parts), 1)
    pairs = {pair for part in parts for pair in _bent_pairs(part, level)}
    pairs |= {pair for part in parts for regression in part.regressions for pair in _bent_edges(regression, level)}
    if not pairs:
        return Check(NAME, True, f"No relation is clearly curved{scope(study)}.")
    names = sorted({tuple(study.variables[end] for end in sorted(pair)) for pair in pairs})
    message = (
        f"The relation is curved for {listed(names)}{scope(study)}, so edges there may be missed, spurious or "
        "reversed: plot them, correct any outliers, and straighten them with a transform such as the logarithm."
    )
    return Check(NAME, False, message, doubt=True)


def _bent_pairs(part: Excerpt, level: float) -> list[tuple[int, int]]:
    scores, rows = part.scores, len(part.scores)
    correlation = scores.T @ scores / rows
    waves = _waves(scores)
    left = np.maximum(1 - correlation**2, 1e-6)
    bend = ((waves @ scores) ** 2).sum(axis=1) / rows / left  # of each column's variable on each row's
    pairs = []
    for one, other in np.argwhere(_beyond(bend, PAIR_BEND, rows, level)):
        backward = scores[:, one] - correlation[one, other] * scores[:, other]
        clues = standardised(np.column_stack([backward, np.abs(backward)]))
        dependence = (np.vstack([waves[other], scores[:, other] / np.sqrt(rows)]) @ clues) ** 2
        strongest = dependence.sum(axis=0).max()
        if chdtrc(WAVES + 1, strongest) < CLEAN and (strongest > SLIGHT * rows or bend[one, other] > STRONG_BEND):
            pairs.append((part.variables[one], part.variables[other]))
    return pairs


def _bent_edges(regression: Regression, level: float) -> list[tuple[int, int]]:
    rows = len(regression.residuals)
    if not 0 < len(regression.causes) <= rows - FEWEST_ROWS:
        return []
    bend = ((_waves(standardised(regression.inputs)) @ standardised(regression.residuals)) ** 2).sum(axis=1) / rows
    return [(cause, regression.effect) for cause in regression.causes[_beyond(bend, EDGE_BEND, rows, level)]]


def _waves(scores: Floats) -> Floats:
    """(columns, waves, rows): bounded curves of each column, orthonormal and free of its straight line."""
    columns = np.ascontiguousarray(scores.T)[:, None]
    angles = columns.astype(np.float32) * FREQUENCIES[:, None]
    waves = np.concatenate([np.sin(angles), np.cos(angles)], axis=1, dtype=float)
    waves -= waves.mean(axis=2, keepdims=True) + waves @ columns.mT / len(scores) * columns
    # The ridge leaves nothing of the waves of a column with two values, which are all straight.
    return np.linalg.inv(np.linalg.cholesky(waves @ waves.mT + 1e-6 * len(scores) * np.eye(WAVES))) @ waves


def _beyond(bend: Floats, least: float, rows: int, level: float) -> Bools:
    return (bend > least + 2 * WAVES / rows) & (chdtrc(WAVES, rows * bend) < level)
