"""Turn an estimate into a result."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd

from causalweave.arrays import Bools, Floats, Ints
from causalweave.estimate import Draws, Edges, Estimate, Separate
from causalweave.result import notes
from causalweave.result.graph import Confounder, OwnGraphs, Result
from causalweave.result.listing import link_probabilities, list_edges, probable, stable_part, verdicts
from causalweave.result.separate import held_edges, overall, own_edges, own_links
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
        return Listed(self.causes[rows], self.effects[rows], _select(self.edges, rows), self.links[rows])


def label(study: Study, estimate: Estimate) -> Result:
    problem, names = study.problem, study.variables
    probabilities = estimate.edges.probabilities
    links = link_probabilities(probabilities, estimate.draws if problem.cycles else None)
    pairs = list_edges(probabilities, links, problem.cycles)
    listed = Listed(*pairs, _select(estimate.edges, pairs), links[pairs])
    own = None
    if estimate.separate is not None:
        listed, own = _with_own_graphs(study, estimate, estimate.separate, listed, links)
    if problem.cycles:
        listed = listed[stable_part(*pairs, listed.edges.weights, problem.size)]
    edges = _edge_table(study, estimate, listed)
    adjacency = np.zeros(probabilities.shape)
    adjacency[listed.causes, listed.effects] = edges["weight"]
    return Result(
        edges=edges,
        adjacency=_matrix(study, adjacency),
        probabilities=_matrix(study, probabilities),
        order=[names[place] for place in causal_order(adjacency != 0)],
        unknown_pairs=[(names[i], names[j]) for i, j in np.argwhere(np.triu(estimate.unknown, 1)).tolist()],
        weights="shared" if own is None else "separate",
        weights_reason=notes.weights_reason(problem, estimate),
        evidence_for_separate=estimate.evidence_for_separate,
        confounders=[] if estimate.hidden is None else _confounders(study, estimate.hidden),
        cycles=problem.cycles,
        disjoint_cycles=cycles_are_disjoint(adjacency != 0),
        data_sets=list(study.data_sets),
        converged=bool(estimate.converged),
        notes=notes.on_convergence(estimate) + notes.on_instability(len(pairs[0]) - len(edges)),
        own=own,
        draws=None if estimate.draws is None else _draws(study, estimate.draws),
    )


def _with_own_graphs(
    study: Study, estimate: Estimate, separate: Separate, listed: Listed, links: Floats
) -> tuple[Listed, OwnGraphs]:
    pairs, size = (listed.causes, listed.effects), study.problem.size
    separate = replace(separate, edges=_select(separate.edges, study.sample_places))
    own = own_edges(separate, *pairs, size)
    linked = own_links(separate, *pairs, estimate.edges.probabilities, links)
    held = held_edges(own, linked, *pairs, size, study.problem.cycles)
    if held.size:
        listed = replace(listed, edges=overall(listed.edges, own, held))
    cells = data_set, row = np.nonzero(held)
    table = _edge_table(study, estimate, replace(listed[row], edges=_select(own, cells), links=linked[cells]))
    table = table.assign(place=data_set).iloc[np.lexsort((-own.probabilities[cells], data_set))]
    shown = study.display_places
    return listed, OwnGraphs(table, shown[separate.causes], shown[separate.effects], separate.edges.probabilities)


def _edge_table(study: Study, estimate: Estimate, listed: Listed) -> pd.DataFrame:
    pairs = causes, effects = listed.causes, listed.effects
    names = np.array(study.variables, object)
    return pd.DataFrame(
        {
            "cause": names[causes],
            "effect": names[effects],
            **_numbers(listed.edges, study.problem.scale[effects] / study.problem.scale[causes]),
            "link_probability": listed.links,
            "verdict": verdicts(listed.edges.probabilities, listed.links, estimate.unknown[pairs], estimate.rated),
            "measured_together": study.measured_together[pairs],
        }
    )


def _confounders(study: Study, hidden: Edges) -> list[Confounder]:
    # A hidden cause of one variable is only part of that variable's noise.
    broods = [(row, np.flatnonzero(children)) for row, children in enumerate(probable(hidden.probabilities))]
    broods = sorted((brood for brood in broods if len(brood[1]) > 1), key=lambda brood: brood[1].tolist())
    free_names = (name for number in count(1) if (name := f"hidden_{number}") not in study.variables)
    confounders = []
    for (row, children), name in zip(broods, free_names, strict=False):
        names = [study.variables[child] for child in children]
        numbers = _numbers(_select(hidden, (row, children)), study.problem.scale[children])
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


def _select(edges: Edges, index: Ints | Bools | tuple[int | Ints, ...]) -> Edges:
    return Edges(edges.probabilities[index], edges.weights[index], edges.low[index], edges.high[index])


def _matrix(study: Study, values: Floats) -> pd.DataFrame:
    shown = pd.Index(study.display_order)
    places = np.argsort(study.display_places)
    return pd.DataFrame(values[np.ix_(places, places)], shown.rename("cause"), shown.rename("effect"))
