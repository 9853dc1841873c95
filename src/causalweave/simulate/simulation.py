"""What every generator returns."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from causalweave.arrays import Floats


@dataclass(frozen=True)
class Simulation:
    """Data sets to give to `discover`, and the graph that made them."""

    data: dict[str, pd.DataFrame]
    adjacency: pd.DataFrame  # true weights; rows are causes
    own_graphs: dict[str, pd.DataFrame] = field(default_factory=dict)  # each data set's, where they differ
    order: list[str] | None = None  # the generating order, where the data sets share only that

    @classmethod
    def of_separate(
        cls, data: dict[str, pd.DataFrame], graphs: dict[str, pd.DataFrame], order: list[str]
    ) -> "Simulation":
        """`adjacency` is the union of the graphs, with each edge's median weight where it is present."""
        names = list(next(iter(graphs.values())).index)
        arrays = [graph.to_numpy() for graph in graphs.values()]
        used = sum(array != 0 for array in arrays) > 0
        weights = np.array([array[used] for array in arrays])
        union = np.zeros(np.shape(used))
        union[used] = np.nanmedian(np.where(weights == 0, np.nan, weights), axis=0)
        return cls(data, labelled(union, names), graphs, order)

    def __getitem__(self, name: str) -> "Simulation":
        """One data set with its own true graph."""
        return Simulation({name: self.data[name]}, self.own_graphs.get(name, self.adjacency), order=self.order)

    @property
    def edges(self) -> pd.DataFrame:
        """The true edges: `cause`, `effect` and `weight`."""
        pairs = self.adjacency.reset_index().melt("cause", var_name="effect", value_name="weight")
        return pairs[pairs["weight"] != 0].reset_index(drop=True)


def labelled(weights: Floats, names: list[str]) -> pd.DataFrame:
    return pd.DataFrame(weights, pd.Index(names, name="cause"), pd.Index(names, name="effect"))
