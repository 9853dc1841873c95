"""Choosing which variables to put in a window together."""

import math

import numpy as np

from causalweave.arrays import Bools, Floats, Ints
from causalweave.inference.compact import compiled
from causalweave.marginal.guide import Guide
from causalweave.marginal.model import Model
from causalweave.marginal.snapshot import Snapshot

WINDOW = 9
VISITS_EACH = 2
SETTLED_NEED = 0.3
CONFOUNDER_PULL = 0.1  # an unused hidden cause has no edge to draw it in
STRANGERS = 0.04  # the pull of all unrelated variables together, so that every pair meets now and then
CLEAR_SCORE = 15.0  # a chi-square that makes a missing edge as attractive as a present one


def choose_windows(model: Model, guide: Guide, graph: Bools, missing: Floats, rng: np.random.Generator) -> Ints:
    """Windows for one pass. Each grows along likely edges, and disputed variables get the most."""
    size = len(graph)
    affinity = guide.links + guide.dispute + graph / 2 + missing + STRANGERS / size
    affinity[model.problem.size :] += CONFOUNDER_PULL
    affinity = affinity + affinity.T
    need = SETTLED_NEED + (guide.dispute + guide.dispute.T + missing + missing.T).max(axis=0)
    windows = np.zeros((int(np.ceil(VISITS_EACH * size / WINDOW)), WINDOW), int)
    grow(affinity, need, windows, rng)
    return windows


@compiled
def grow(affinity: Floats, need: Floats, windows: Ints, rng: np.random.Generator) -> None:
    """Start each window at the most neglected variable, and add others in proportion to their pull."""
    visits = np.zeros(len(need))
    for window in windows:
        pull = np.zeros(len(need))
        for place in range(len(window)):
            best = -np.inf
            for variable in range(len(need)):
                luck = rng.random()
                claim = pull[variable] / -math.log(luck) if place else need[variable] / (visits[variable] + luck)
                if claim > best:
                    best, window[place] = claim, variable
            visits[window[place]] += 1
            pull[window[place]] = -np.inf
            for variable in range(len(need)):
                pull[variable] += affinity[window[place], variable]


def missing_edges(model: Model, snapshot: Snapshot) -> Floats:
    """How clearly each edge is missing, from 0 to 1, by a rough score test."""
    data = model.data
    equations, precision = data.equations(snapshot.graph, snapshot.parameters)
    expected = snapshot.expected
    by_set = expected @ equations * precision[:, None] - np.linalg.inv(equations).mT
    slopes = (by_set * (data.rows[:, None] * data.obeys)[:, None]).sum(axis=0)
    # Only part of a hidden cause's variance is seen through the measured variables.
    seen = np.diagonal(expected, axis1=1, axis2=2) * np.where(data.hidden, 0.4, 1.0)
    scores = slopes**2 / (1 + seen.T @ (data.rows[:, None] * precision * data.obeys * snapshot.visible))
    return np.minimum(scores / CLEAR_SCORE, 1) ** 2 * model.changeable
