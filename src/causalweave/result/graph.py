"""What `discover` returns."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from causalweave.arrays import Floats, Ints
from causalweave.atomic import PathLike
from causalweave.checks import Check
from causalweave.errors import listed
from causalweave.estimate import Draws
from causalweave.result import text
from causalweave.result.alternatives import Confounder, Equivalent
from causalweave.result.differences import Differences
from causalweave.result.equivalence import equivalent_models

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from causalweave.effects import Effect
    from causalweave.suggestion import Suggestion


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


@dataclass(frozen=True, eq=False, repr=False)
class Result(Graph):
    """The graph over all the variables. `result[name]` is the graph for one data set.

    Attributes:
        order: The variables, causes first.
        unknown_pairs: Pairs on which these data sets cannot speak: no edge there is not evidence of none.
        method: The name of the method that was used.
        weights: What was fitted: "shared" is one set of weights for all the data sets. With "separate", each
            has its own, and `weight`, `low` and `high` are their median and range.
        weights_reason: Why, in a sentence.
        evidence_for_separate: The log Bayes factor behind an automatic choice of weights.
        confounders: Each hidden cause that the evidence supports, with its children.
        cycles: Whether feedback loops were allowed.
        disjoint_cycles: Whether no variable lies on two listed cycles, which is when stable cycles are unique.
        data_sets: The data sets' names, as given.
        measured: True where a data set (rows) measured a variable (columns).
        rows: How many rows each data set gave, by name.
        provenance: Plain values: `version`, `seed`, `options` as given, and `inputs`, each with `name`, `path`,
            `shape` and `sha256`.
        converged: Whether the chains agreed.
        notes: Sentences on anything that puts this answer in doubt.
        checks: Each assumption, whether it holds, and what to do if not.
        own: What `result[name]` is built from; None with shared weights.
        draws: Whole sampled graphs in the data's own units. Variables are places in `adjacency`, and data sets
            are in the order of `data_sets`.
        differences: The `edges` whose weights differ between data sets, and the variables whose `noise` shifted.
        targets: The variables that were acted on or constant, for each data set that has any.
        severed: Those of them that were cut off from their causes.
        allowed: With `knowledge`, the edges that it left possible, laid out as `adjacency`.
    """

    order: list[str]
    unknown_pairs: list[tuple[str, str]]
    method: str
    weights: Literal["shared", "separate"]
    weights_reason: str
    evidence_for_separate: float | None
    confounders: list[Confounder]
    cycles: bool
    disjoint_cycles: bool
    data_sets: list[Hashable]
    measured: pd.DataFrame
    rows: dict[Hashable, int]
    provenance: dict[str, Any]
    converged: bool
    notes: list[str]
    checks: list[Check]
    own: OwnGraphs | None
    draws: Draws | None
    differences: Differences = field(default_factory=Differences)
    targets: dict[Hashable, list[str]] = field(default_factory=dict)
    severed: dict[Hashable, list[str]] = field(default_factory=dict)
    allowed: pd.DataFrame | None = None

    def __getitem__(self, name: Hashable) -> Graph:
        if name not in self.data_sets:
            raise KeyError(f"There is no data set {name!r}. Choose one of {listed(self.data_sets)}.")
        if self.own is None:
            adjacency, probabilities = self.adjacency.copy(), self.probabilities.copy()
            adjacency.loc[:, self.severed.get(name, [])] = probabilities.loc[:, self.severed.get(name, [])] = 0.0
            return Graph(
                self._shared_edges(name).reset_index(drop=True), adjacency, probabilities, scales=self.scales
            )
        return replace(self.own.graph(self.data_sets.index(name), like=self.adjacency), scales=self.scales)

    def _shared_edges(self, name: Hashable) -> pd.DataFrame:
        return self.edges[~self.edges["effect"].isin(self.severed.get(name, []))]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.data_sets)

    @cached_property
    def equivalents(self) -> list[Equivalent]:
        """The other models that fit equally well, fewest edges first, and at most 100 of them."""
        names = sorted(self.adjacency.index)  # so that the columns' order cannot change which are found
        hidden = [c.edges.set_index("effect")["weight"].reindex(names, fill_value=0) for c in self.confounders]
        weights = np.vstack([self.adjacency.loc[names, names], *hidden])
        places = pd.Index(names).get_indexer(self.adjacency.index)
        shown = np.ix_([*places, *range(len(names), len(weights))], places)
        models = [Equivalent.of(model[shown], self.adjacency) for model in equivalent_models(weights, self.cycles)]
        if self.allowed is None:
            return models
        assumed = self.edges.loc[self.edges["verdict"] == "assumed", ["cause", "effect"]].to_numpy()
        return [
            model
            for model in models
            if not ((model.adjacency != 0) & ~self.allowed).to_numpy().any()
            and all(model.adjacency.at[cause, effect] for cause, effect in assumed)
        ]

    @property
    def has_ranges(self) -> bool:
        """Whether `weight`, `low` and `high` are the median and range over data sets, and so no interval."""
        return self.weights == "separate" and len(self.data_sets) > 1

    @property
    def edges_by_data_set(self) -> pd.DataFrame:
        """Every `result[name].edges` in one table, with the name in a first column, `data_set`."""
        if self.own is None:
            edges = pd.concat([self._shared_edges(name).assign(place=place) for place, name in enumerate(self)])
        else:
            edges = self.own.edges
        edges = edges.reset_index(drop=True)
        edges.insert(0, "data_set", pd.Series(self.data_sets, dtype=object).to_numpy()[edges["place"].to_numpy()])
        return edges.drop(columns="place")

    def effect(
        self, cause: str, effect: str, *, direct: bool = False, data_set: Hashable | None = None
    ) -> "Effect":
        """The total effect, averaged over graphs; with `direct`, along the pair's own edge alone."""
        from causalweave import effects

        return effects.effect(self, cause, effect, direct=direct, data_set=data_set)

    def suggest(self, size: int = 4, *, intervene: bool = False) -> list["Suggestion"]:
        """Which variables the next study should measure together, or with `intervene` act on; best first."""
        from causalweave.suggestion import suggest

        return suggest(self, size, intervene=intervene)

    def report(self, path: PathLike) -> None:
        """Write the finding, graph, edges, checks and inputs as one HTML page that needs no network."""
        from causalweave.report import write_report

        write_report(self, path)

    def save(self, path: PathLike) -> None:
        """Write the whole result as JSON, which `cw.load` gives back exactly."""
        from causalweave.saving import save

        save(self, path)

    def summary(self) -> str:
        """What was found and what is in doubt, in a few lines."""
        lines = [text.headline(self.edges, len(self.order), len(self.data_sets), self.weights)]
        if self.evidence_for_separate is not None:
            lines.append(self.weights_reason)
        lines += [f"A hidden cause, {c.name}, acts on {listed(c.children)}." for c in self.confounders]
        if self.cycles:
            lines.append(text.on_cycles(self.adjacency, self.disjoint_cycles))
        if (self.confounders or not self.disjoint_cycles) and self.equivalents:
            lines.append(text.on_equivalents(len(self.equivalents)))
        lines += text.on_differences(self.differences.edges, self.differences.noise)
        doubts = [check.message for check in self.checks if check.doubt]
        return "\n".join([*lines, *text.remarks(self.unknown_pairs), *self.notes, *doubts])

    def __repr__(self) -> str:
        return f"{self.summary()}\n\n{text.preview(self.edges, self.has_ranges)}"
