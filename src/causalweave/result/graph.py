"""What `discover` returns."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import pandas as pd

from causalweave.errors import listed
from causalweave.result import text

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A causal graph in the data's own units.

    Attributes:
        edges: One row an edge, most probable first: `cause`, `effect`, `weight`, its 95% interval `low` and
            `high`, `probability` (this direction), `link_probability` (either), `verdict` and
            `measured_together`.
        adjacency: The listed edges' weights, and 0 elsewhere. Rows are causes, columns are effects.
        probabilities: The probability of every directed edge, laid out as `adjacency`.
    """

    edges: pd.DataFrame
    adjacency: pd.DataFrame
    probabilities: pd.DataFrame

    def to_networkx(self) -> "nx.DiGraph":
        """Every variable as a node, and each row of `edges` as an edge with its columns as attributes."""
        import networkx as nx

        graph: nx.DiGraph = nx.DiGraph()
        graph.add_nodes_from(self.adjacency.index)
        graph.add_edges_from((edge["cause"], edge["effect"], edge) for edge in self.edges.to_dict("records"))
        return graph

    def __repr__(self) -> str:
        return text.preview(self.edges)


@dataclass(frozen=True, eq=False, repr=False)
class Result(Graph):
    """The graph over all the variables. `result[name]` is the graph for one data set.

    Attributes:
        order: The variables, causes first.
        unknown_pairs: Pairs on which these data sets cannot speak: no edge there is not evidence of none.
        weights: What was fitted: "shared" is one set of weights for all the data sets.
        data_sets: The data sets' names, as given.
        converged: Whether the chains agreed.
        notes: Sentences on anything that puts this answer in doubt.
    """

    order: list[str]
    unknown_pairs: list[tuple[str, str]]
    weights: Literal["shared"]
    data_sets: list[Hashable]
    converged: bool
    notes: list[str]

    def __getitem__(self, name: Hashable) -> Graph:
        if name not in self.data_sets:
            raise KeyError(f"There is no data set {name!r}. Choose one of {listed(self.data_sets)}.")
        return Graph(self.edges.copy(), self.adjacency.copy(), self.probabilities.copy())

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.data_sets)

    def summary(self) -> str:
        """What was found and what is in doubt, in a few lines."""
        headline = text.headline(self.edges, len(self.order), len(self.data_sets), self.weights)
        return "\n".join([headline, *text.remarks(self.unknown_pairs), *self.notes])

    def __repr__(self) -> str:
        return f"{self.summary()}\n\n{super().__repr__()}"
