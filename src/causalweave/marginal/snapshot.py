"""One graph with all its parameters fitted together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.lanes import ungrouped
from causalweave.inference.pooling import Pooled
from causalweave.marginal.evidence import fit_graph
from causalweave.marginal.fit import TIES, blank_fit
from causalweave.marginal.shape_evidence import ShapeFit, blank_shape_fit, fit_shapes
from causalweave.marginal.window import Shapes, Window


@dataclass(frozen=True)
class Snapshot:
    """The parts of a `Fit` that are read later."""

    evidence: float
    graph: Bools
    parameters: Floats
    slots: Ints
    means: Floats
    grouped_visible: Floats
    grouped_expected: Floats
    matrices: tuple[Floats, Floats, Floats]  # as `Pooled` takes them

    @property
    def expected(self) -> Floats:
        return ungrouped(self.grouped_expected, len(self.parameters) - 1)

    @property
    def visible(self) -> Floats:
        return ungrouped(self.grouped_visible, len(self.parameters) - 1)

    @cached_property
    def posterior(self) -> Pooled:
        return Pooled(*self.matrices, len(self.parameters) - 1)

    @cached_property
    def variances(self) -> Floats:
        """The posterior variance of each parameter, laid out like the parameters."""
        variances, (causes, effects) = np.zeros_like(self.parameters), self.slots.T
        varying = self.matrices[1].shape[1]
        variances[:-1, causes[:varying], effects[:varying]] = self.posterior.deviation_variances
        variances[-1, causes, effects] = self.posterior.covariance.diagonal()
        return variances

    def shape_fit(self, shapes: Shapes) -> tuple[float, ShapeFit]:
        fit = blank_shape_fit(len(self.means), len(self.graph), len(self.graph), shapes.longest)
        return fit_shapes(shapes, self.means, self.grouped_visible, fit), fit


def take_snapshot(whole: Window, graph: Bools, start: Floats) -> Snapshot:
    """Fit `graph` from the parameters `start`. `whole` is the window on all the variables."""
    fit = blank_fit(len(start) - 1, len(graph), len(graph), int(np.count_nonzero(graph)), whole.separate)
    fit.graph[:], fit.parameters[:] = graph, start
    evidence, matrices = fit_graph(whole, fit, -np.inf), (fit.blocks, fit.deviations[TIES], fit.pooled)
    return Snapshot(evidence, fit.graph, fit.parameters, fit.slots, fit.means, fit.visible, fit.expected, matrices)
