"""Whether causes act linearly.

With non-Gaussian noise, even a linear system bends the regression of a cause on its effect, or of one effect on
another. So a pair counts only if it bends a lot and neither direction leaves a clean residual. A variable's
regression on all its listed causes has no such excuse, and there a slight bend counts.
"""

import numpy as np
from scipy.special import chdtrc, chdtri

from causalweave.arrays import Bools, Floats
from causalweave.checks.check import FALSE_ALARMS, Check
from causalweave.checks.excerpt import FEWEST_ROWS, Excerpt, scope
from causalweave.errors import listed
from causalweave.robustness.rows import standardised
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
    parts = [part for part in parts if part.rows_at_hand >= FEWEST_ROWS]
    if not parts:
        return Check(NAME, None, f"No data set has the {FEWEST_ROWS} rows needed to tell a curve from a line.")
    level = FALSE_ALARMS / max(sum(len(part.variables) ** 2 for part in parts), 1)
    pairs = set()
    for part in parts:
        waves = _waves(part.scores)
        pairs |= {*_bent_pairs(part, waves, level), *_bent_edges(part, waves, level)}
    if not pairs:
        return Check(NAME, True, f"No relation is clearly curved{scope(study)}.")
    names = sorted({tuple(study.variables[end] for end in sorted(pair)) for pair in pairs})
    message = (
        f"The relation is curved for {listed(names)}{scope(study)}, so edges there may be missed, spurious or "
        "reversed: plot them, correct any outliers, and straighten them with a transform such as the logarithm."
    )
    return Check(NAME, False, message, doubt=True)


def _bent_pairs(part: Excerpt, waves: Floats, level: float) -> list[tuple[int, int]]:
    size, rows = len(part.variables), part.rows_at_hand
    scores = part.scores[:size]
    correlation = scores @ scores.T / rows
    bend = _bend(waves[:size], scores) / np.maximum(1 - correlation**2, 1e-6)
    pairs = []
    for one, other in np.argwhere(_beyond(bend, PAIR_BEND, rows, level)):
        backward = scores[one] - correlation[one, other] * scores[other]
        clues = standardised(np.array([backward, np.abs(backward)]))
        dependence = (np.vstack([waves[other], scores[other] / np.sqrt(rows)]) @ clues.T) ** 2
        strongest = dependence.sum(axis=0).max()
        if chdtrc(WAVES + 1, strongest) < CLEAN and (strongest > SLIGHT * rows or bend[one, other] > STRONG_BEND):
            pairs.append((part.variables[one], part.variables[other]))
    return pairs


def _bent_edges(part: Excerpt, waves: Floats, level: float) -> list[tuple[int, int]]:
    fits, rows = part.regressions, part.rows_at_hand
    edges = fit, _ = np.nonzero((fits.precisions != 0) & (fits.counts <= rows - FEWEST_ROWS)[:, None])
    bent = _beyond(_bend(waves, fits.residuals)[fits.inputs[edges], fit], EDGE_BEND, rows, level)
    return list(zip(fits.causes[edges][bent], fits.effects[fit][bent], strict=True))


def _waves(scores: Floats) -> Floats:
    """(variables, waves, rows): bounded curves of each variable, orthonormal and free of its straight line."""
    rows, angles = scores.shape[1], scores.astype(np.float32)[:, None] * FREQUENCIES[:, None]
    terms = np.concatenate([np.ones_like(angles[:, :1]), scores[:, None], np.sin(angles), np.cos(angles)], axis=1)
    # The ridge leaves nothing of the waves of a variable with two values, which are all straight.
    among = np.vecdot(terms[:, :, None], terms[:, None]) + rows * np.diag([1e-12] * 2 + [1e-6] * WAVES)
    return np.linalg.inv(np.linalg.cholesky(among))[:, 2:] @ terms


def _bend(waves: Floats, scores: Floats) -> Floats:
    """The share of each standardised series (columns) that each variable's waves (rows) explain."""
    rows = waves.shape[2]
    return ((waves.reshape(-1, rows) @ scores.T).reshape(len(waves), WAVES, len(scores)) ** 2).sum(axis=1) / rows


def _beyond(bend: Floats, least: float, rows: int, level: float) -> Bools:
    return (bend > least + 2 * WAVES / rows) & (rows * bend > chdtri(WAVES, level))
