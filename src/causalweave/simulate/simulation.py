"""What every generator returns."""

from dataclasses import dataclass

import pandas as pd

from causalweave.arrays import Floats


@dataclass(frozen=True)
class Simulation:
    """Data sets to give to `discover`, and the graph that made them."""

    data: dict[str, pd.DataFrame]
    adjacency: pd.DataFrame  # true weights; rows are causes


def labelled(weights: Floats, names: list[str]) -> pd.DataFrame:
    return pd.DataFrame(weights, pd.Index(names, name="cause"), pd.Index(names, name="effect"))
