"""One graph: the whole, or one data set's."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from causalweave.arrays import Floats, Ints
from causalweave.atomic import PathLike
from causalweave.result import text

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A causal graph in the data's own units.

    Attributes:
        edges: One row an edge, most probable first: `cause`, `effect`, `weight`, its 95% interval `low` and
            `high`, `probability` (this direction), `link_probability` (either), `verdict` and
            `measured_together`.
        adjacency: The listed edges' weights, and 0 elsewhere. Rows are causes, columns are effects.
        probabilities: The probability of every directed edge, laid out as `adjacency`.
        scales: Each variable's standard deviation within data sets, pooled over them.
    """

    edges: pd.DataFrame
    adjacency: pd.DataFrame
    probabilities: pd.DataFrame
    scales: dict[str, float] = field(default_factory=dict, kw_only=True)

    @cached_property
    def deviations(self) -> pd.Series:
        """`scales` in the order of `adjacency`, for putting weights in standard units."""
        return pd.Series(self.scales, dtype=float).reindex(self.adjacency.index, fill_value=1.0)

    def plot(self, kind: str = "graph", path: PathLike | None = None, ax: "Axes | None" = None) -> "Figure":
        """Draw the "graph", what was "measured", the "probabilities" or the "weights", saved to any `path`."""
        from causalweave.pictures import plot

        return plot(self, kind, path, ax)

    def _repr_svg_(self) -> str:
        from causalweave.pictures import svg

        return svg(self)

    def to_networkx(self) -> "nx.DiGraph":
        """Every variable as a node, and each row of `edges` as an edge with its columns as attributes."""
        import networkx as nx

        graph: nx.DiGraph = nx.DiGraph()
        graph.add_nodes_from(self.adjacency.index)
        graph.add_edges_from((edge["cause"], edge["effect"], edge) for edge in self.edges.to_dict("records"))
        return graph

    def export(self, path: PathLike) -> None:
        """Write the graph in the format that the ending names, such as .csv, .xlsx, .graphml, .dot or .dagitty."""
        from causalweave.exports import export

        export(self, path)

    def __repr__(self) -> str:
        return text.preview(self.edges)


@dataclass(frozen=True, eq=False)
class OwnGraphs:
    """Every data set's graph without its square matrices, which are built when one is asked for."""

    edges: pd.DataFrame  # the columns of `Graph.edges`, and the `place` of each row's data set
    causes: Ints  # (E,): places in the rows of `adjacency`
    effects: Ints
    probabilities: Floats  # (data sets, E)

    def graph(self, place: int, like: pd.DataFrame) -> Graph:
        edges = self.edges[self.edges["place"] == place].drop(columns="place").reset_index(drop=True)
        weights, probabilities = np.zeros((2, *like.shape))
        weights[
            like.index.get_indexer(pd.Index(edges["cause"])), like.columns.get_indexer(pd.Index(edges["effect"]))
        ] = edges["weight"]
        probabilities[self.causes, self.effects] = self.probabilities[place]
        return Graph(
            edges, *(pd.DataFrame(values, like.index, like.columns) for values in (weights, probabilities))
        )
