"""Edges that a common cause, which the model does not allow for, would explain better."""

import math
from dataclasses import replace

import numpy as np

from causalweave.arrays import Floats
from causalweave.inference.chains import Clock
from causalweave.marginal.model import Model
from causalweave.marginal.snapshot import Snapshot, take_snapshot
from causalweave.marginal.start import FIRST_LOADING

# The log prior odds against such a cause, as the user has assumed that there is none.
CONFOUNDER_COST = 3.0
MOST_VARIABLES = 60  # each edge takes a fit of the whole graph


def confounding_chances(model: Model, snapshot: Snapshot, probabilities: Floats, clock: Clock) -> Floats:
    """For each probable edge of the graph, the chance that a hidden cause of its two ends stands in its place."""
    size, chances = model.size, np.zeros_like(probabilities)
    if model.problem.confounders or size > MOST_VARIABLES:
        return chances
    wider = Model.of(replace(model.problem, confounders=1)).with_priors(model.priors)
    graph, parameters = np.pad(snapshot.graph, (0, 1)), wider.start
    parameters[:, np.append(np.arange(size), -1), :size] = snapshot.parameters
    present = _score(wider, take_snapshot(wider.whole, graph, parameters))
    for cause, effect in np.argwhere(snapshot.graph & (probabilities > 0.5) & ~model.required):
        if clock.expired:
            break
        # A false edge also makes its cause's parents look like the effect's, so these may go with it.
        alone = np.arange(size + 1) == cause
        for dropped in np.unique([alone, alone | graph[:, cause] & graph[:, effect]], axis=0):
            rival, start = graph.copy(), parameters.copy()
            rival[dropped, effect], rival[size, [cause, effect]] = False, True
            noise = math.exp(start[-1, -1, cause] / 2)
            start[-1, size, [cause, effect]] = (
                FIRST_LOADING * noise,
                start[-1, cause, effect] * noise / FIRST_LOADING,
            )
            start[-1, -1, cause] += math.log(1 - FIRST_LOADING**2)
            lead = _score(wider, take_snapshot(wider.whole, rival, start)) - present - CONFOUNDER_COST
            chances[:, effect] = np.fmax(chances[:, effect], dropped[:size] * (1 + math.tanh(lead / 2)) / 2)
    return chances


def _score(model: Model, snapshot: Snapshot) -> float:
    return snapshot.evidence + snapshot.shape_fit(model.shapes)[0]
