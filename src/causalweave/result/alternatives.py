"""What a result holds beside its listed graph: hidden causes, and models that fit as well."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from causalweave.arrays import Floats


@dataclass(frozen=True, eq=False)
class Confounder:
    """A common cause that no data set measured. It has unit variance, and its sign is arbitrary.

    Attributes:
        edges: One row a child: `cause`, `effect`, `weight`, `low`, `high` and `probability`.
    """

    name: str
    children: list[str]
    edges: pd.DataFrame = field(repr=False)


@dataclass(frozen=True, eq=False)
class Equivalent:
    """Another model that gives the measured variables exactly the same distribution.

    Attributes:
        edges: One row an edge: `cause`, `effect` and `weight`.
        adjacency: As a result's.
        hidden_children: The children of each of its hidden causes.
    """

    edges: pd.DataFrame
    adjacency: pd.DataFrame = field(repr=False)
    hidden_children: list[list[str]]

    @classmethod
    def of(cls, weights: Floats, like: pd.DataFrame) -> "Equivalent":
        """`weights` has a row for each variable of `like`, and then one for each hidden cause."""
        names, measured = like.index, weights[: len(like)]
        causes, effects = np.nonzero(measured)
        edges = pd.DataFrame(
            {"cause": names[causes], "effect": names[effects], "weight": measured[causes, effects]}
        )
        children = [sorted(names[row != 0]) for row in weights[len(like) :]]
        return cls(edges, pd.DataFrame(measured, like.index, like.columns), children)
