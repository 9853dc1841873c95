"""Wild cells, which would decide every covariance and shape."""

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.robustness.rows import is_tall, some_rows

# Distances are in units of the one that nine cells in ten stay within: 1.6 standard deviations for usual noise.
FAR, ABSURD, SUSPECT = 5.0, 12.0, 2.5
FAR_SHARE = 2e-4  # what exponential noise puts that far out
LEAST_ROWS = 20
PASSES = 3


def suspect_distance(data_sets: list[Floats]) -> float | None:
    """How far out a cell must be to be replaced: close if wild cells are common, and None if there are none."""
    far = cells = 0
    absurd = False
    for values in data_sets:
        if len(values) >= LEAST_ROWS:
            tested = some_rows(values)
            centre, reach = _centre_and_reach(tested)
            far, cells = far + int((np.abs(tested - centre) > FAR * reach).sum()), cells + tested.size
            # Two quick passes over the whole spare most data the slow one by column.
            if max(values.max(), -values.min()) > (ABSURD * reach - np.abs(centre)).min():
                absurd |= bool((np.abs(values - centre) > ABSURD * reach).any())
    if far > FAR_SHARE * cells + 4 * np.sqrt(FAR_SHARE * cells) + 2:
        return SUSPECT
    return ABSURD if absurd else None


def repaired(values: Floats, limit: float) -> tuple[Floats, Bools]:
    """The values with each cell beyond `limit` replaced by what the rest of its row predicts, and those cells."""
    if len(values) < LEAST_ROWS:
        return values, np.zeros(values.shape, bool)
    centre, reach = _centre_and_reach(some_rows(values))
    suspect = np.abs(values - centre) > limit * reach
    values = np.where(suspect, centre, values)
    for number in range(PASSES if is_tall(values) else 0):
        scores = (values - values.mean(axis=0)) / values.std(axis=0)
        precision = np.linalg.inv(scores.T @ scores / len(scores) + 1e-3 * np.eye(len(reach)))
        surprise = scores @ precision / np.diag(precision)
        if number:
            # A wild cell makes its whole row surprising, so only a row's most surprising cell is blamed.
            distance = np.abs(surprise) / _centre_and_reach(some_rows(surprise))[1] * ~suspect
            suspect |= (distance > limit) & (distance == distance.max(axis=1, keepdims=True))
        values -= suspect * surprise * values.std(axis=0) / np.maximum(suspect.sum(axis=1, keepdims=True), 1)
    return values, suspect


def _centre_and_reach(values: Floats) -> tuple[Floats, Floats]:
    rows, columns = len(values), values.T.copy()
    columns.sort()
    centre = (columns[:, (rows - 1) // 2] + columns[:, rows // 2]) / 2
    reach = np.partition(np.abs(columns - centre[:, None]), rows * 9 // 10)[:, rows * 9 // 10]
    # Where most cells are equal, the others are the signal.
    return centre, np.where(reach > 0, reach, np.inf)
