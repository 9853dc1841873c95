"""Turn an estimate into a result."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from causalweave.arrays import Bools, Floats, Ints
from causalweave.checks import Fitted, run_checks
from causalweave.estimate import Draws, Edges, Estimate, Separate
from causalweave.problem import Problem
from causalweave.result import notes
from causalweave.result.alternatives import Confounder
from causalweave.result.differences import differences
from causalweave.result.graph import OwnGraphs
from causalweave.result.listing import SURE, link_probabilities, list_edges, probable, stable_part, verdicts
from causalweave.result.separate import held_edges, overall, own_edges, own_links
from causalweave.result.whole import Result
from causalweave.structure import causal_order, cycles_are_disjoint
from causalweave.study import Study


@dataclass(frozen=True)
class Listed:
    """Rows for an edge table, in standard units."""

    causes: Ints
    effects: Ints
    edges: Edges
    links: Floats

    def __getitem__(self, rows: Ints | Bools) -> "Listed":
        return Listed(self.causes[rows], self.effects[rows], self.edges[rows], self.links[rows])


def label(
    study: Study, estimate: Estimate, method: str = "bayes", provenance: dict[str, Any] | None = None
) -> Result:
    problem, names = study.problem, study.variables
    estimate, required = _within_knowledge(problem, estimate), problem.constraints.required
    probabilities = estimate.edges.probabilities
    links = link_probabilities(probabilities, estimate.draws if problem.cycles else None)
    pairs = list_edges(probabilities, links, problem.cycles, required)
    listed = Listed(*pairs, estimate.edges[pairs], links[pairs])
    unsure = estimate.unknown | bool(notes.too_few_resamples(estimate, method))
    table_of = partial(_edge_table, study, unsure, estimate.rated)
    own, weights = None, listed.edges.weights * ~study.severed[:, listed.effects]
    if estimate.separate is not None:
        listed, own, weights = _with_own_graphs(study, estimate, estimate.separate, listed, links, table_of)
    if problem.cycles:
        kept = stable_part(*pairs, listed.edges.weights, required)
        listed, weights = listed[kept], weights[:, kept]
    edges = table_of(listed)
    adjacency = np.zeros(probabilities.shape)
    adjacency[listed.causes, listed.effects] = edges["weight"]
    hidden = _hidden_causes(estimate.hidden, problem.size)
    shown = pd.Index(study.display_order)
    fitted = _fitted(problem, estimate, listed, hidden, method)
    return Result(
        edges=edges,
        adjacency=_matrix(study, shown, adjacency),
        probabilities=_matrix(study, shown, probabilities),
        scales=dict(zip(names, problem.scale.tolist(), strict=True)),
        order=[names[place] for place in causal_order(adjacency != 0)],
        unknown_pairs=[(names[i], names[j]) for i, j in np.argwhere(np.triu(estimate.unknown, 1)).tolist()],
        method=method,
        weights="shared" if own is None else "separate",
        weights_reason=notes.weights_reason(problem, estimate, method),
        evidence_for_separate=estimate.evidence_for_separate,
        confounders=_confounders(study, hidden),
        cycles=problem.cycles,
        disjoint_cycles=cycles_are_disjoint(adjacency != 0),
        data_sets=list(study.data_sets),
        measured=pd.DataFrame(
            study.panels[:, np.argsort(study.display_places)],
            pd.Index(study.data_sets, dtype=object, name="data_set", tupleize_cols=False),
            shown.rename("variable"),
        ),
        rows=dict(zip(study.data_sets, study.rows, strict=True)),
        provenance=provenance or {},
        converged=bool(estimate.converged),
        notes=[
            *notes.on_convergence(estimate, method),
            *notes.on_instability(len(pairs[0]) - len(edges)),
            *notes.on_method(problem, estimate, method),
            *study.notes,
        ],
        checks=run_checks(study, fitted),
        differences=differences(study, listed.causes, listed.effects, weights, fitted.plain),
        targets=_by_data_set(study, [sample.targets for sample in study.samples]),
        severed=_by_data_set(study, [sample.severed for sample in study.samples]),
        allowed=None if problem.knowledge is None else _matrix(study, shown, problem.constraints.allowed),
        own=own,
        draws=None if estimate.draws is None else _draws(study, estimate.draws),
    )


def _within_knowledge(problem: Problem, estimate: Estimate) -> Estimate:
    """What the user stated is certain and never unknown, even if time ran out before an estimator saw to that."""
    if (known := problem.knowledge) is None:
        return estimate
    probabilities = np.where(known.required, 1.0, estimate.edges.probabilities * known.allowed)
    settled = known.required | known.required.T | ~(known.allowed | known.allowed.T)
    edges = replace(estimate.edges, probabilities=probabilities)
    return replace(estimate, edges=edges, unknown=estimate.unknown & ~settled)


def _by_data_set(study: Study, places: list[Ints]) -> dict[Hashable, list[str]]:
    pairs = zip(study.data_sets, places, strict=True)
    return {name: [study.variables[place] for place in own] for name, own in pairs if len(own)}


def _with_own_graphs(
    study: Study,
    estimate: Estimate,
    separate: Separate,
    listed: Listed,
    links: Floats,
    table_of: Callable[[Listed], pd.DataFrame],
) -> tuple[Listed, OwnGraphs, Floats]:
    """The common edges, every data set's graph, and its weights for the common edges."""
    pairs, size = (listed.causes, listed.effects), study.problem.size
    ordered = separate.edges[study.sample_places]
    known, at = study.problem.constraints, (separate.causes, separate.effects)
    chances = np.where(known.required[at], 1.0, ordered.probabilities * known.allowed[at])
    separate = replace(
        separate, edges=replace(ordered, probabilities=chances * ~study.severed[:, separate.effects])
    )
    own = own_edges(separate, *pairs, size)
    linked = own_links(separate, *pairs, estimate.edges.probabilities, links)
    held = held_edges(own, linked, *pairs, study)
    if held.size and len(held) > 1:
        listed = replace(listed, edges=overall(listed.edges, own, held))
    cells = data_set, row = np.nonzero(held)
    table = table_of(replace(listed[row], edges=own[cells], links=linked[cells]))
    table = table.assign(place=data_set).iloc[np.lexsort((-own.probabilities[cells], data_set))]
    shown = study.display_places
    graphs = OwnGraphs(table, shown[separate.causes], shown[separate.effects], separate.edges.probabilities)
    return listed, graphs, np.where(held, own.weights, 0)


def _edge_table(study: Study, unsure: Bools, rated: bool, listed: Listed) -> pd.DataFrame:
    pairs = causes, effects = listed.causes, listed.effects
    names, assumed = np.array(study.variables, object), study.problem.constraints.required[pairs]
    numbers = _numbers(listed.edges, study.problem.scale[effects] / study.problem.scale[causes])
    if study.known_weights is not None:
        given = study.known_weights[pairs]
        numbers |= {part: np.where(np.isnan(given), numbers[part], given) for part in ("weight", "low", "high")}
    return pd.DataFrame(
        {
            "cause": names[causes],
            "effect": names[effects],
            **numbers,
            "link_probability": listed.links,
            "verdict": verdicts(listed.edges.probabilities, listed.links, unsure[pairs], assumed, rated),
            "measured_together": study.measured_together[pairs],
        }
    )


def _fitted(problem: Problem, estimate: Estimate, listed: Listed, hidden: Edges, method: str) -> Fitted:
    weights = np.vstack([np.zeros(estimate.unknown.shape), hidden.weights])
    weights[listed.causes, listed.effects] = listed.edges.weights
    undirected = int((listed.edges.probabilities < SURE * listed.links).sum())
    open_directions = 0 if method in notes.LEAST_SQUARES else undirected if method == "bayes" else len(listed.links)
    separate = estimate.separate is not None
    chosen = separate and problem.weights == "auto" and estimate.evidence_for_separate is not None
    return Fitted(weights, estimate.unknown, separate, chosen, open_directions)


def _hidden_causes(hidden: Edges | None, size: int) -> Edges:
    """Those with two probable children or more, since one is only that child's noise. Other weights become 0."""
    if hidden is None:
        return Edges(*np.zeros((4, 0, size)))
    children = probable(hidden.probabilities)
    rows = sorted(np.flatnonzero(children.sum(axis=1) > 1), key=lambda row: np.flatnonzero(children[row]).tolist())
    return replace(hidden, weights=np.where(children, hidden.weights, 0))[np.array(rows, int)]


def _confounders(study: Study, hidden: Edges) -> list[Confounder]:
    free_names = (name for number in count(1) if (name := f"hidden_{number}") not in study.variables)
    confounders = []
    for row, (children, name) in enumerate(zip(map(np.flatnonzero, hidden.weights), free_names, strict=False)):
        names = [study.variables[child] for child in children]
        numbers = _numbers(hidden[row, children], study.problem.scale[children])
        confounders.append(Confounder(name, names, pd.DataFrame({"cause": name, "effect": names, **numbers})))
    return confounders


def _draws(study: Study, draws: Draws) -> Draws:
    weights = draws.weights if draws.weights.shape[1] == 1 else draws.weights[:, study.sample_places]
    # In float64 from here, since a ratio of units can be beyond float32's range.
    units = study.problem.scale[draws.effects] / study.problem.scale[draws.causes]
    return Draws(study.display_places[draws.causes], study.display_places[draws.effects], weights * units)


def _numbers(edges: Edges, units: Floats) -> dict[str, Floats]:
    return {
        "weight": edges.weights * units,
        "low": edges.low * units,
        "high": edges.high * units,
        "probability": edges.probabilities.astype(float),
    }


def _matrix(study: Study, shown: pd.Index, values: Floats | Bools) -> pd.DataFrame:
    places = np.argsort(study.display_places)
    return pd.DataFrame(
        values[places].take(places, axis=1), shown.rename("cause"), shown.rename("effect"), copy=False
    )
