"""Choosing which variables to put in a window together."""

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.marginal.data import Data
from causalweave.marginal.guide import Guide
from causalweave.marginal.model import Model
from causalweave.marginal.snapshot import Snapshot

WINDOW = 9
VISITS_EACH = 2
SETTLED_NEED = 0.3
CONFOUNDER_PULL = 0.1  # an unused hidden cause has no edge to draw it in
STRANGERS = 0.04  # the pull of all unrelated variables together, so that every pair meets now and then
CLEAR_SCORE = 15.0  # a chi-square that makes a missing edge as attractive as a present one


def choose_windows(model: Model, guide: Guide, snapshot: Snapshot, rng: np.random.Generator) -> list[Ints]:
    """Windows for one pass. Each grows along likely edges, and disputed variables get the most."""
    size = len(snapshot.graph)
    missing = (_edge_scores(model.data, snapshot) / CLEAR_SCORE).clip(0, 1) ** 2 * model.changeable
    affinity = guide.links + guide.dispute + snapshot.graph / 2 + missing + STRANGERS / size
    affinity[model.problem.size :] += CONFOUNDER_PULL
    affinity = affinity + affinity.T
    need = SETTLED_NEED + (guide.dispute + guide.dispute.T + missing + missing.T).max(axis=0)
    windows: list[Ints] = []
    visits = np.zeros(size)
    for _ in range(int(np.ceil(VISITS_EACH * size / WINDOW))):
        member = np.argmin((visits + rng.random(size)) / need)
        pull, members = np.zeros(size), []
        for waits in rng.exponential(size=(WINDOW, size)):
            members.append(member)
            pull += affinity[member]
            pull[member] = -np.inf
            member = np.argmax(pull / waits)
        visits[members] += 1
        windows.append(np.array(members))
    return windows


def _edge_scores(data: Data, snapshot: Snapshot) -> Floats:
    """A rough score test for adding each edge."""
    size, fit = len(snapshot.graph), snapshot.fit
    equations, precision = data.equations(snapshot.graph, fit.parameters)
    expected = fit.expected[:, :, :size]
    by_set = expected @ equations * precision[:, None] - np.linalg.inv(equations).mT
    slopes = np.tensordot(data.rows, by_set * data.obeys[:, None], 1)
    # Only part of a hidden cause's variance is seen through the measured variables.
    seen = np.diagonal(expected, axis1=1, axis2=2) * np.where(data.hidden, 0.4, 1.0)
    return slopes**2 / (1 + seen.T @ (data.rows[:, None] * precision * data.obeys * fit.visible))
