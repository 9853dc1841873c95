"""Turn an estimate into a result."""

import numpy as np
import pandas as pd

from causalweave.arrays import Floats, Ints
from causalweave.estimate import Estimate
from causalweave.result.graph import Result
from causalweave.result.listing import link_probabilities, list_edges, verdicts
from causalweave.study import Study


def label(study: Study, estimate: Estimate) -> Result:
    causes, effects, order = list_edges(estimate.edges.probabilities)
    edges = _edge_table(study, estimate, causes, effects)
    adjacency = np.zeros(estimate.edges.probabilities.shape)
    adjacency[causes, effects] = edges["weight"]
    names = study.variables
    return Result(
        edges=edges,
        adjacency=_matrix(study, adjacency),
        probabilities=_matrix(study, estimate.edges.probabilities),
        order=[names[place] for place in order],
        unknown_pairs=[(names[i], names[j]) for i, j in np.argwhere(np.triu(estimate.unknown, 1))],
        weights="shared",
        data_sets=list(study.data_sets),
        converged=bool(estimate.converged),
        notes=_notes(estimate),
    )


def _edge_table(study: Study, estimate: Estimate, causes: Ints, effects: Ints) -> pd.DataFrame:
    listed = causes, effects
    names = np.array(study.variables, object)
    units = study.problem.scale[effects] / study.problem.scale[causes]
    probability = estimate.edges.probabilities[listed]
    link_probability = link_probabilities(estimate.edges.probabilities)[listed]
    return pd.DataFrame(
        {
            "cause": names[causes],
            "effect": names[effects],
            "weight": estimate.edges.weights[listed] * units,
            "low": estimate.edges.low[listed] * units,
            "high": estimate.edges.high[listed] * units,
            "probability": probability,
            "link_probability": link_probability,
            "verdict": verdicts(probability, link_probability, estimate.unknown[listed]),
            "measured_together": study.measured_together[listed],
        }
    )


def _matrix(study: Study, values: Floats) -> pd.DataFrame:
    shown = pd.Index(study.display_order)
    places = pd.Index(study.variables).get_indexer(shown)
    return pd.DataFrame(values[np.ix_(places, places)], shown.rename("cause"), shown.rename("effect"))


def _notes(estimate: Estimate) -> list[str]:
    if estimate.converged:
        return []
    doubt = "so edges may be missing and the probabilities may be overconfident."
    if estimate.timed_out:
        return [f"The time limit stopped the chains before they agreed, {doubt} Allow more time."]
    return [f"The chains did not agree, {doubt} Trust only the edges that stay when you change the seed."]
