"""The two ways to minimise the MultiDAG objective, and their settings. Both depend on the variables' units."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from causalweave.arrays import Floats
from causalweave.errors import InputError, is_a
from causalweave.problem import Problem

if TYPE_CHECKING:
    from causalweave.inference.chains import Clock


@dataclass(frozen=True)
class GroupLasso:
    """Search over causal orders, solving a group lasso for each variable. The faster and more exact of the two.

    Attributes:
        penalty: The weight of the group penalty, in the data's units squared. By default the data choose it.
        prune: Whether to drop the weights that the data cannot tell from zero. False keeps the exact minimiser.
    """

    penalty: float | None = None
    prune: bool = True

    def __post_init__(self) -> None:
        _check(self.penalty, self.prune)

    def fit(self, problem: Problem, rng: np.random.Generator, clock: "Clock") -> Floats:
        """The weights in standard units, (data sets, causes, effects), with exact zeros for absent edges."""
        from causalweave.multidag import estimator, order_search

        fit = estimator.start(problem, self.penalty, clock)
        fit = order_search.search(fit, rng, clock)
        return estimator.finish(problem, fit, self.prune, clock)


@dataclass(frozen=True)
class Continuous:
    """Learn the order as a mask under the trace-exponential constraint, by gradient descent, as the authors do.

    Attributes:
        penalty: As for `GroupLasso`.
        prune: As for `GroupLasso`.
        steps: How many gradient steps to take in all. Every 500 try one order.
    """

    penalty: float | None = None
    prune: bool = True
    steps: int = 6000

    def __post_init__(self) -> None:
        _check(self.penalty, self.prune)
        if not (is_a(self.steps, Integral) and self.steps > 0):
            raise InputError(f"steps is {self.steps!r}. Give a whole number above 0.")

    def fit(self, problem: Problem, rng: np.random.Generator, clock: "Clock") -> Floats:
        """The weights in standard units, (data sets, causes, effects), with exact zeros for absent edges."""
        from causalweave.multidag import continuous, estimator

        fit = estimator.start(problem, self.penalty, clock)
        fit = continuous.solve(fit, self.steps, rng, clock)
        return estimator.finish(problem, fit, self.prune, clock)


def _check(penalty: Any, prune: Any) -> None:
    if not (penalty is None or (is_a(penalty, Real) and 0 < penalty < math.inf)):
        raise InputError(f"penalty is {penalty!r}. Give a number above 0, or leave it out to have it chosen.")
    if not isinstance(prune, bool | np.bool_):
        raise InputError(f"prune is {prune!r}. Give True or False.")
