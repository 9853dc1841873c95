"""Edges that a common cause, which the model does not allow for, would explain better."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.chains import Clock
from causalweave.inference.workers import Mapper
from causalweave.marginal.model import Model
from causalweave.marginal.snapshot import Snapshot, take_snapshot
from causalweave.marginal.start import FIRST_LOADING

# The log prior odds against such a cause, as the user has assumed that there is none.
CONFOUNDER_COST = 3.0
MOST_VARIABLES = 60  # each edge takes a fit of the whole graph
EDGES_AT_ONCE = 10


def confounding_chances(
    model: Model, snapshot: Snapshot, probabilities: Floats, parallel: Mapper, clock: Clock
) -> Floats:
    """For each probable edge of the graph, the chance that a hidden cause of its two ends stands in its place."""
    size = model.size
    if model.problem.confounders or size > MOST_VARIABLES:
        return np.zeros_like(probabilities)
    wider = Model.of(replace(model.problem, confounders=1)).with_priors(model.priors)
    graph, parameters = np.pad(snapshot.graph, (0, 1)), wider.start
    parameters[:, np.append(np.arange(size), -1), :size] = snapshot.parameters
    present = _score(wider, take_snapshot(wider.whole, graph, parameters))
    edges = np.argwhere(snapshot.graph & (probabilities > 0.5) & ~model.required)
    job = partial(_try_hidden_causes, wider, graph, parameters, present, clock)
    return np.max(parallel(job, np.array_split(edges, 1 + len(edges) // EDGES_AT_ONCE)), axis=0)[:size, :size]


def _try_hidden_causes(
    wider: Model, graph: Bools, parameters: Floats, present: float, clock: Clock, edges: Ints
) -> Floats:
    """The last variable of `wider` is the hidden cause, and `present` is the score without it."""
    hidden, chances = len(graph) - 1, np.zeros(graph.shape)
    for cause, effect in edges:
        if clock.expired:
            break
        # A false edge also makes its cause's parents look like the effect's, so these may go with it.
        alone, common = np.arange(len(graph)) == cause, graph[:, cause] & graph[:, effect]
        for dropped in [alone, alone | common] if common.any() else [alone]:
            rival, start = graph.copy(), parameters.copy()
            rival[dropped, effect], rival[hidden, [cause, effect]] = False, True
            noise = math.exp(start[-1, -1, cause] / 2)
            start[-1, hidden, cause] = FIRST_LOADING * noise
            start[-1, hidden, effect] = start[-1, cause, effect] * noise / FIRST_LOADING
            start[-1, -1, cause] += math.log(1 - FIRST_LOADING**2)
            lead = _score(wider, take_snapshot(wider.whole, rival, start)) - present - CONFOUNDER_COST
            chances[:, effect] = np.fmax(chances[:, effect], dropped * (1 + math.tanh(lead / 2)) / 2)
    return chances


def _score(model: Model, snapshot: Snapshot) -> float:
    return snapshot.evidence + snapshot.shape_fit(model.shapes)[0]
