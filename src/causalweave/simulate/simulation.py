"""What every generator returns."""

from dataclasses import dataclass

import pandas as pd

from causalweave.arrays import Floats


@dataclass(frozen=True)
class Simulation:
    """Data sets to give to `discover`, and the graph that made them."""

    data: dict[str, pd.DataFrame]
    adjacency: pd.DataFrame  # true weights; rows are causes

    @property
    def edges(self) -> pd.DataFrame:
        """The true edges: `cause`, `effect` and `weight`."""
        pairs = self.adjacency.reset_index().melt("cause", var_name="effect", value_name="weight")
        return pairs[pairs["weight"] != 0].reset_index(drop=True)


def labelled(weights: Floats, names: list[str]) -> pd.DataFrame:
    return pd.DataFrame(weights, pd.Index(names, name="cause"), pd.Index(names, name="effect"))
