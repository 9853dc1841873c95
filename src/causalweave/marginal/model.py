"""Everything that a graph's score depends on, and which graphs are allowed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.marginal.data import Data, lay_out
from causalweave.marginal.priors import Priors
from causalweave.marginal.window import Shapes, Window, whole_shapes, whole_window
from causalweave.problem import Problem


@dataclass(frozen=True)
class Model:
    problem: Problem
    data: Data
    priors: Priors
    salt: int = 0  # changes with the priors, so that remembered scores lapse

    @classmethod
    def of(cls, problem: Problem) -> "Model":
        return cls(problem, lay_out(problem), Priors())

    def with_priors(self, priors: Priors) -> "Model":
        return replace(self, priors=priors, salt=self.salt + 1)

    def with_spread(self, variance: float) -> "Model":
        """With weights that differ this much between data sets."""
        return self.with_priors(replace(self.priors, spread_variance=variance))

    def with_most_rows(self, most: float) -> "Model":
        """As if no data set had more rows than this."""
        rows = np.minimum([sample.rows - 1.0 for sample in self.problem.samples], most)
        if (rows == self.data.rows[: len(rows)]).all():
            return self
        data = self.data._replace(rows=np.append(rows, self.data.rows[len(rows) :]))
        return replace(self, data=data, salt=self.salt + 1)

    @property
    def size(self) -> int:
        """The number of variables, hidden causes included."""
        return self.problem.size + self.problem.confounders

    @cached_property
    def whole(self) -> Window:
        return whole_window(self.data, self.priors, *self.priors.moments(self.problem, self.data))

    @cached_property
    def shapes(self) -> Shapes:
        return whole_shapes(self.data, self.priors)

    @property
    def start(self) -> Floats:
        return self.whole.centre.copy()

    @cached_property
    def apart(self) -> Bools:
        """The pairs that no data set measured together."""
        return ~(~self.data.hidden.T @ ~self.data.hidden | np.eye(self.size, dtype=bool))

    @cached_property
    def required(self) -> Bools:
        return np.pad(self.problem.constraints.required, (0, self.problem.confounders))

    @cached_property
    def changeable(self) -> Bools:
        """The edges that a move may add or delete. Hidden causes have no causes."""
        allowed = np.pad(self.problem.constraints.allowed, (0, self.problem.confounders))
        allowed[self.problem.size :, : self.problem.size] = True
        return allowed & ~self.required
