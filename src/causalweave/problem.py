"""What an estimator is given: arrays only, in standard units and canonical order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from causalweave.arrays import Bools, Floats, Ints

STRAY_CELLS = 0.003  # a share of replaced cells that mere tails, or a few slips, account for


def _none() -> Ints:
    return np.zeros(0, int)


@dataclass(frozen=True)
class Sample:
    """One data set, centred, with each variable divided by its standard deviation pooled over all data sets."""

    observed: Ints  # the variables that it measured, ascending
    rows: float  # how many independent rows its covariance is worth
    covariance: Floats  # (observed, observed), divided by rows - 1
    values: Floats  # (rows at hand, observed); a summary has none
    mean: Floats | None = None  # (observed,), what centring took off; None if it is not known
    targets: Ints = field(default_factory=_none)  # the variables that an experiment acted on, measured or not
    severed: Ints = field(default_factory=_none)  # those of the targets that it cut off from their causes

    @property
    def clamped(self) -> Ints:
        """The variables that are constant here. They are always among the severed."""
        return self.observed[np.diag(self.covariance) == 0]


@dataclass(frozen=True)
class Constraints:
    """What the user knows of the graph, as (d, d) arrays with causes in rows. It always binds."""

    allowed: Bools  # never the diagonal
    required: Bools
    weights: Floats  # of required edges, in standard units; NaN where it is not known

    @classmethod
    def none(cls, size: int) -> "Constraints":
        return cls(~np.eye(size, dtype=bool), np.zeros((size, size), bool), np.full((size, size), np.nan))


@dataclass(frozen=True)
class Treatment:
    """Something done to the data because they broke an assumption."""

    kind: Literal["logarithm", "shared scale", "outliers", "autocorrelation", "many rows", "knockout"]
    variables: tuple[int, ...] = ()  # that were put on a log scale, or taken for targets
    share: float = 0.0  # of the cells that were replaced, or of the rows that count

    @property
    def is_serious(self) -> bool:
        """Whether the mended data still fit only roughly."""
        return self.kind not in ("logarithm", "knockout") and (self.kind != "outliers" or self.share > STRAY_CELLS)


@dataclass(frozen=True)
class Problem:
    """The data sets, and the one description of the model that every score and move reads."""

    samples: tuple[Sample, ...]
    scale: Floats  # each variable's pooled standard deviation, in its own units
    weights: Literal["auto", "shared", "separate"] = "shared"
    equal_variance: bool = False  # all noise terms have one variance in the variables' own units
    confounders: int = 0  # at most this many common causes that no data set measured
    cycles: bool = False
    knowledge: Constraints | None = None
    treatments: tuple[Treatment, ...] = ()

    @property
    def size(self) -> int:
        return len(self.scale)

    @property
    def complete(self) -> bool:
        """Whether every data set measured every variable."""
        return all(len(sample.observed) == self.size for sample in self.samples)

    @property
    def flawed(self) -> bool:
        return any(treatment.is_serious for treatment in self.treatments)

    @cached_property
    def constraints(self) -> Constraints:
        return self.knowledge or Constraints.none(self.size)


@dataclass(frozen=True)
class Run:
    """How to run an estimator. Only `seed`, and a `time_limit` that is reached, can change the answer."""

    seed: int = 0
    n_jobs: int = -1
    time_limit: float | None = None
    report: Callable[[str, float], None] = lambda stage, share_done: None
