"""Whether one set of weights fits all the data sets, whose noise levels may differ.

A shift in noise changes correlations too, but leaves the slope of an effect on its causes. So without a fit, a pair
counts only if its correlation varies a lot and its slopes vary in both directions.
"""

import numpy as np
from scipy.special import chdtrc

from causalweave.arrays import Bools, Floats
from causalweave.checks.check import FALSE_ALARMS, Check, Fitted
from causalweave.checks.excerpt import SPARE_ROWS, Excerpt, examined_variables, scope
from causalweave.errors import listed
from causalweave.study import Study

NAME = "shared_weights"
# The standard deviation between data sets, beyond chance, that counts: of Fisher's z, and of a standard slope.
PAIR_SPREAD, EDGE_SPREAD = 0.3, 0.1


def shared_weights(study: Study, parts: list[Excerpt], fitted: Fitted | None) -> Check:
    if len(study.data_sets) == 1:
        return Check(NAME, True, "There is one data set, so there is one set of weights.")
    if fitted and fitted.chose_separate:
        return Check(NAME, False, "The weights differ between data sets, so each got its own: see `result[name]`.")
    parts = [part for part in parts if part.rows >= SPARE_ROWS]
    if not (study.panels.astype(float) @ study.panels.T >= 2)[np.triu_indices(len(study.panels), 1)].any():
        return Check(NAME, None, "No pair was measured in two data sets, so their weights cannot be compared.")
    if len(parts) < 2:
        return Check(NAME, None, "The data sets have too few rows to compare their weights.")
    level = FALSE_ALARMS / len(examined_variables(study)) ** 2
    pairs = {*_varying_pairs(study, parts, level), *_varying_edges(parts, level)}
    if not pairs:
        return Check(NAME, True, f"No weight clearly differs between data sets{scope(study)}.")
    names = sorted({tuple(study.variables[end] for end in sorted(pair)) for pair in pairs})
    finding = f"The relation differs between data sets for {listed(names)}{scope(study)}"
    if fitted and fitted.separate:
        return Check(NAME, False, f"{finding}, and each data set got its own weights: see `result[name]`.")
    remedy = "check that each variable has the same unit everywhere, and use weights='separate'"
    return Check(NAME, False, f"{finding}, so one set of weights does not fit: {remedy}.", doubt=True)


def _varying_pairs(study: Study, parts: list[Excerpt], level: float) -> list[tuple[int, int]]:
    examined = examined_variables(study)
    angles, angle_weights, slopes, slope_weights = np.zeros((4, len(parts), len(examined), len(examined)))
    for place, part in enumerate(parts):
        columns = np.searchsorted(examined, part.variables)
        block = place, columns[:, None], columns
        variances = np.diag(part.covariance)
        correlation = (part.covariance / np.sqrt(np.outer(variances, variances))).clip(-0.999999, 0.999999)
        angles[block], angle_weights[block] = np.arctanh(correlation), part.rows - 3
        slopes[block] = part.covariance / variances[:, None]
        slope_weights[block] = (part.rows - 2) * variances[:, None] / variances / (1 - correlation**2)
    slopes_vary = _varies(slopes, slope_weights, 0.0, FALSE_ALARMS)
    varying = _varies(angles, angle_weights, PAIR_SPREAD, level) & slopes_vary & slopes_vary.T
    return [(one, other) for one, other in examined[np.argwhere(np.triu(varying, 1))].tolist()]


def _varying_edges(parts: list[Excerpt], level: float) -> list[tuple[int, int]]:
    fits = [part.regressions for part in parts]
    # With few rows a slope's error has heavy tails, which the test would take for a difference.
    enough = np.array([[part.rows] for part in parts]) >= fits[0].counts + 4 * SPARE_ROWS
    precisions = np.array([fit.precisions for fit in fits]) * enough[..., None]
    edges = np.nonzero(_varies(np.array([fit.slopes for fit in fits]), precisions, EDGE_SPREAD, level))
    return list(zip(fits[0].causes[edges], fits[0].effects[edges[0]], strict=True))


def _varies(estimates: Floats, weights: Floats, least: float, level: float) -> Bools:
    """Along the first axis: Cochran's Q is significant, and DerSimonian and Laird's spread is above `least`."""
    total, freedom = np.maximum(weights.sum(axis=0), 1e-12), np.count_nonzero(weights, axis=0) - 1
    statistic = (weights * (estimates - (weights * estimates).sum(axis=0) / total) ** 2).sum(axis=0)
    large = statistic - freedom > least**2 * (total - (weights**2).sum(axis=0) / total)
    varies = (freedom > 0) & large
    varies[varies] = chdtrc(freedom[varies], statistic[varies]) < level
    return varies
