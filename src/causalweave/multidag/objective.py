"""The objective that both solvers minimise, over weights G that follow one order:

    sum_k share[k] / 2 * trace((I - G[k])' C[k] (I - G[k]))  +  penalty * sum_ij |G[:, i, j]|

C[k] is data set k's covariance in its own units, and share[k] its rows over the mean rows.

Arrays in this package are indexed [effect, cause, data set], so that each regression reads contiguous memory.
"""

from typing import NamedTuple

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.problem import Problem


class Objective(NamedTuple):
    """Each effect's part is (energy - 2 g'cross + g'gram g) / 2 + penalties'|g|, with known weights taken out."""

    gram: Floats  # (d, d, K): share * C
    cross: Floats  # (d, d, K)
    energy: Floats  # (d,)
    penalties: Floats  # (d, d): 0 for a required edge; infinite if it is forbidden or its weight is known
    required: Bools  # (d, d)
    mean_freedom: float  # the mean rows of a data set, less the one that centring uses up

    @classmethod
    def of(cls, problem: Problem, penalty: float) -> "Objective":
        """`penalty`, like the objective's value, is a multiple of `unit(problem)` squared."""
        scale = problem.scale / unit(problem)
        freedom = np.array([sample.rows - 1.0 for sample in problem.samples])
        gram = np.stack([sample.covariance for sample in problem.samples], axis=-1)
        gram *= np.outer(scale, scale)[:, :, None]
        gram *= freedom / freedom.mean()

        constraints = problem.constraints
        known = ~np.isnan(constraints.weights)
        rest = np.eye(problem.size) - (np.nan_to_num(constraints.weights) * scale / scale[:, None]).T
        cross = np.tensordot(rest, gram, 1) if known.any() else gram
        penalties = np.where(constraints.required, 0.0, np.where(constraints.allowed, penalty, np.inf))
        penalties[known] = np.inf
        return cls(
            gram,
            cross,
            np.einsum("eck,ec->e", cross, rest),
            penalties.T.copy(),
            constraints.required.T.copy(),
            float(freedom.mean()),
        )

    def with_penalty(self, penalty: float) -> "Objective":
        ordinary = np.isfinite(self.penalties) & ~self.required
        return self._replace(penalties=np.where(ordinary, penalty, self.penalties))


def unit(problem: Problem) -> float:
    """One divisor for all variables. It leaves the weights as they are, and keeps the numbers near 1."""
    return float(np.median(problem.scale))
