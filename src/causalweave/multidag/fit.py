"""An order, and the best weights that follow it."""

from dataclasses import dataclass

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.chains import Clock
from causalweave.multidag.objective import Objective
from causalweave.multidag.regression import regress

# Tolerances, as shares of an effect's loss: for comparing orders, and for the exact minimiser.
ROUGH, EXACT = 1e-4, 1e-10


@dataclass
class Fit:
    objective: Objective
    rank: Ints  # (d,): each variable's place in the order
    weights: Floats  # (d, d, K)
    losses: Floats  # (d,): each effect's part of the objective

    @classmethod
    def required_only(cls, objective: Objective, priority: Floats) -> "Fit":
        """A valid answer to start from, in the order of rising `priority` as far as the constraints permit."""
        fit = cls(objective, _ranks(objective, priority), np.zeros_like(objective.gram), objective.energy / 2)
        bare = objective.with_penalty(np.inf)
        for effect in np.flatnonzero(objective.required.any(axis=1)).tolist():
            fit.losses[effect] = regress(bare, effect, fit.rank, fit.weights[effect], EXACT)
        return fit

    def restricted(self, links: Bools) -> "Fit":
        """A copy that may use only `links` and the required edges. It has yet to be solved."""
        links = links | self.objective.required
        objective = self.objective._replace(penalties=np.where(links, self.objective.penalties, np.inf))
        return Fit(objective, self.rank.copy(), self.weights * links[:, :, None], self.losses.copy())

    def solve(self, tolerance: float, clock: Clock) -> None:
        """Minimise over the weights, for this order."""
        for effect, weights in enumerate(self.weights):
            if clock.expired:
                return
            self.losses[effect] = regress(self.objective, effect, self.rank, weights, tolerance)


def _ranks(objective: Objective, priority: Floats) -> Ints:
    # A variable that may cause another, but cannot descend from it, loses nothing by coming first.
    may_precede = _ancestors(np.isfinite(objective.penalties) | objective.required)
    wished = np.lexsort((priority, may_precede.sum(axis=1))).argsort()
    must_precede = _ancestors(objective.required)
    return np.lexsort((wished, must_precede.sum(axis=1), (must_precede * wished).max(axis=1))).argsort()


def _ancestors(parents: Bools) -> Bools:
    """Each row's variable and all its ancestors."""
    reach = parents | np.eye(len(parents), dtype=bool)
    while True:
        paths = reach.astype(np.float32)
        further = paths @ paths > 0
        if (further == reach).all():
            return reach
        reach = further
