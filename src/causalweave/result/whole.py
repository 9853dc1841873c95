"""What `discover` returns."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from causalweave.atomic import PathLike
from causalweave.checks import Check
from causalweave.errors import listed
from causalweave.estimate import Draws
from causalweave.result import text
from causalweave.result.alternatives import Confounder, Equivalent
from causalweave.result.differences import Differences
from causalweave.result.equivalence import equivalent_models
from causalweave.result.graph import Graph, OwnGraphs

if TYPE_CHECKING:
    from causalweave.effects import Effect
    from causalweave.suggestion import Suggestion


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
        edges.insert(0, "data_set", np.fromiter(self.data_sets, object)[edges["place"].to_numpy()])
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
