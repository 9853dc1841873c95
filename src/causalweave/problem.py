"""What an estimator is given: arrays only, in standard units and canonical order."""

from collections.abc import Callable
from dataclasses import dataclass

from causalweave.arrays import Floats, Ints


@dataclass(frozen=True)
class Sample:
    """One data set, centred, with each variable divided by its standard deviation pooled over all data sets."""

    observed: Ints  # the variables that it measured, ascending
    rows: int
    covariance: Floats  # (observed, observed), divided by rows - 1
    values: Floats  # (rows, observed)


@dataclass(frozen=True)
class Problem:
    """The data sets, and the one description of the model that every score and move reads."""

    samples: tuple[Sample, ...]
    scale: Floats  # each variable's pooled standard deviation, in its own units

    @property
    def size(self) -> int:
        return len(self.scale)


@dataclass(frozen=True)
class Run:
    """How to run an estimator. Only `seed`, and a `time_limit` that is reached, can change the answer."""

    seed: int = 0
    n_jobs: int = -1
    time_limit: float | None = None
    report: Callable[[str, float], None] = lambda stage, share_done: None
