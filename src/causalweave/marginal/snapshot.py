"""One graph with all its parameters fitted together."""

from dataclasses import dataclass

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.pooling import Pooled, read_pooled
from causalweave.marginal.evidence import fit_graph
from causalweave.marginal.likelihood import Fit, blank_fit, room_for
from causalweave.marginal.window import Window


@dataclass(frozen=True)
class Snapshot:
    graph: Bools
    fit: Fit
    slots: Ints  # (cause, effect) of each parameter in `posterior`
    posterior: Pooled

    @property
    def variances(self) -> Floats:
        """The posterior variance of each shared parameter, laid out like the parameters."""
        variances = np.zeros(self.fit.parameters.shape[1:])
        variances[*self.slots.T] = np.diag(self.posterior.covariance)
        return variances


def take_snapshot(whole: Window, graph: Bools, start: Floats) -> Snapshot:
    """Fit `graph` from the parameters `start`. `whole` is the window on all the variables."""
    fit = blank_fit(start)
    laplace = fit_graph(whole, graph, fit, room_for(*graph.shape), -np.inf)
    return Snapshot(graph.copy(), fit, laplace.slots, read_pooled(laplace.blocks, laplace.ties, laplace.pooled))
