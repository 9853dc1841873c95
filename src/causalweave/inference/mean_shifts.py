"""The shifts in means that interventions caused.

A shift obeys the model's equations as one row does: a target's noise term is large, and every other one is only
the offset by which two experiments differ anyway. So it reaches the target's descendants and nothing else.
"""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats
from causalweave.problem import Problem, Sample

# A quarter of squared standard normals lie below this.
LOWER_QUARTILE = 0.1
MOVED = 3.0  # standard deviations of the offsets between experiments


class Shift(NamedTuple):
    sample: Sample  # one degree of freedom
    offset_variance: float


def mean_shifts(problem: Problem) -> list[Shift]:
    """Each intervened data set against the least disturbed one that shares the most variables with it."""
    ranked = sorted(problem.samples, key=lambda sample: len(sample.targets))
    shifts = []
    for place, sample in enumerate(ranked):
        references = [other for other in ranked[:place] if other.mean is not None and _shared(sample, other) > 1]
        if len(sample.targets) and sample.mean is not None and references:
            shifts.append(
                _shift(sample, min(references, key=lambda o: (len(o.targets), -_shared(sample, o), -o.rows)))
            )
    return shifts


def responses(problem: Problem) -> Floats:
    """For each target, how far each other variable clearly moved with it, for each unit that it moved; else 0."""
    found = np.zeros((problem.size, problem.size))
    for row, offset_variance in mean_shifts(problem):
        acted_on, squares = np.isin(row.observed, row.targets), np.diag(row.covariance)
        moved = squares > MOVED**2 * offset_variance
        causes, effects = np.nonzero(np.outer(moved & acted_on, moved & ~acted_on))
        found[row.observed[causes], row.observed[effects]] = row.covariance[causes, effects] / squares[causes]
    return found


def _shared(one: Sample, other: Sample) -> int:
    return len(np.intersect1d(one.observed, other.observed))


def _shift(sample: Sample, reference: Sample) -> Shift:
    assert sample.mean is not None and reference.mean is not None
    shared, here, there = np.intersect1d(sample.observed, reference.observed, return_indices=True)
    shift = sample.mean[here] - reference.mean[there]
    targets = np.union1d(sample.targets, reference.targets)
    # The smallest shifts are those of variables that the intervention did not reach.
    offsets = np.quantile(shift**2, 0.25, method="lower") / LOWER_QUARTILE
    row = Sample(shared, 2.0, np.outer(shift, shift), np.empty((0, len(shared))), targets=targets)
    return Shift(row, max(float(offsets), sum(1 / (len(s.values) or s.rows) for s in (sample, reference))))
