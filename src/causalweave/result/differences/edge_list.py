"""A graph as a list of edges, since a matrix for each data set would be mostly zeros."""

from dataclasses import dataclass

import numpy as np

from causalweave.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class EdgeList:
    """One data set's edges, by effect and then by cause."""

    causes: Ints
    effects: Ints
    weights: Floats
    size: int

    def where(self, kept: Bools) -> "EdgeList":
        return EdgeList(self.causes[kept], self.effects[kept], self.weights[kept], self.size)

    def total(self, by_edge: Floats | Bools) -> Floats:
        """Over the edges into each variable."""
        return np.bincount(self.effects, by_edge, self.size).astype(float)

    def among(self, variables: Ints) -> "EdgeList":
        """With each of these ascending variables numbered by its place."""
        place = np.full(self.size, -1)
        place[variables] = np.arange(len(variables))
        causes, effects = place[self.causes], place[self.effects]
        return EdgeList(causes, effects, self.weights, len(variables)).where((causes >= 0) & (effects >= 0))
