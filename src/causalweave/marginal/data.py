"""The data sets laid over all the variables, hidden causes last, with zeros where one did not measure."""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.mean_shifts import mean_shifts
from causalweave.inference.shape import MOST_SHAPE_ROWS, spaced_rows
from causalweave.problem import Problem

# In mended data, an unmeasured variable can be paid for soaking up what is left of the flaw.
FLAWED_SHAPE_WEIGHT = 0.5


class Data(NamedTuple):
    """The M data sets. Each shift in means that an intervention caused follows the real ones, as a single row."""

    rows: Floats  # (M,): degrees of freedom
    hidden: Bools  # (M, d)
    covariances: Floats  # (M, d, d)
    targeted: Bools  # (M, d): an experiment acted on it
    obeys: Floats  # (M, d): 0 where a variable is cut off from its causes, else 1
    clamped: Bools  # (M, d): held constant, so hidden but known to add no noise
    offset_variances: Floats  # of each shift's offsets that no intervention explains
    values: Floats  # (d, rows kept), float32, one data set after another
    value_starts: Ints  # (M + 1,)
    value_covariances: Floats  # (M, d, d): of the rows kept
    shape_rows: Floats  # (M,)

    def equations(self, graph: Bools, parameters: Floats) -> tuple[Floats, Floats]:
        """Each data set's map from variables to noise terms (M, d, d), and those terms' precisions (M, d)."""
        totals = parameters[:-1] + parameters[-1]
        return np.eye(len(graph)) - totals[:, :-1] * graph * self.obeys[:, None], np.exp(-totals[:, -1])


def lay_out(problem: Problem) -> Data:
    shifts = mean_shifts(problem)
    samples = [*problem.samples, *(shift.sample for shift in shifts)]
    count, size = len(samples), problem.size + problem.confounders
    observed, targeted, severed, clamped = np.zeros((4, count, size), bool)
    covariances = np.zeros((count, size, size))
    values = []
    for m, sample in enumerate(samples):
        observed[m, sample.observed] = targeted[m, sample.targets] = severed[m, sample.severed] = True
        clamped[m, sample.clamped] = m < len(problem.samples)
        covariances[m][np.ix_(sample.observed, sample.observed)] = sample.covariance
        kept = spaced_rows(sample.values, MOST_SHAPE_ROWS)
        values.append(np.zeros((size, len(kept))))
        values[m][sample.observed] = kept.T
    rows, lengths = (
        np.array([sample.rows - 1.0 for sample in samples]),
        np.array([block.shape[1] for block in values]),
    )
    return Data(
        rows=rows,
        hidden=~observed | clamped,
        covariances=covariances,
        targeted=targeted,
        obeys=1.0 - severed,
        clamped=clamped,
        offset_variances=np.array([shift.offset_variance for shift in shifts]),
        values=np.hstack(values, dtype=np.float32),
        value_starts=np.append(0, np.cumsum(lengths)),
        value_covariances=np.array([block @ block.T / max(block.shape[1], 1) for block in values]),
        shape_rows=np.minimum(rows, lengths) * (FLAWED_SHAPE_WEIGHT if problem.flawed else 1.0),
    )
