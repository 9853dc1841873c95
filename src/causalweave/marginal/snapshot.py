"""One graph with all its parameters fitted together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from causalweave.arrays import Bools, Floats
from causalweave.inference.pooling import Pooled, read_pooled
from causalweave.marginal.evidence import Laplace, fit_graph
from causalweave.marginal.likelihood import Fit, blank_fit, room_for
from causalweave.marginal.window import Window


@dataclass(frozen=True)
class Snapshot:
    graph: Bools
    fit: Fit
    laplace: Laplace

    @property
    def evidence(self) -> float:
        return self.laplace.evidence

    @cached_property
    def posterior(self) -> Pooled:
        return read_pooled(self.laplace.blocks, self.laplace.ties, self.laplace.pooled)

    @cached_property
    def variances(self) -> Floats:
        """The posterior variance of each parameter, laid out like the parameters."""
        variances, (causes, effects) = np.zeros_like(self.fit.parameters), self.laplace.slots.T
        varying = self.laplace.ties.shape[1]
        variances[:-1, causes[:varying], effects[:varying]] = self.posterior.deviation_variances
        variances[-1, causes, effects] = np.diag(self.posterior.covariance)
        return variances


def take_snapshot(whole: Window, graph: Bools, start: Floats) -> Snapshot:
    """Fit `graph` from the parameters `start`. `whole` is the window on all the variables."""
    fit = blank_fit(start)
    return Snapshot(graph.copy(), fit, fit_graph(whole, graph, fit, room_for(*graph.shape), -np.inf))
