"""The search over graphs that both estimators run, each on its own objective."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from causalweave.arrays import Floats
from causalweave.cdmini.covariance import fit_covariances, total_effects
from causalweave.cdmini.model import Fit, Model
from causalweave.cdmini.moves import drop_lone_children
from causalweave.cdmini.settings import Settings
from causalweave.cdmini.start import annealed, rivals
from causalweave.errors import InputError
from causalweave.inference.chains import Clock


@dataclass(frozen=True)
class Objective:
    """Two ways to fit a graph's parameters by an estimator's own penalised objective, which becomes the score."""

    quick: Callable[[Fit], Fit]
    thorough: Callable[[Fit], Fit]
    tries_per_variable: int


def search(
    model: Model,
    origin: Fit,
    objective: Objective,
    settings: Settings,
    scale: Floats,
    rng: np.random.Generator,
    clock: Clock,
) -> Floats:
    """The weights of the best graph found, (1, D, measured variables)."""
    if not total_effects(origin.weights)[1]:
        raise InputError("The known weights form a feedback loop that never settles. Give smaller weights.")
    origin = fit_covariances(model, origin, -np.inf)
    runs: list[Fit] = []
    while len(runs) < settings.restarts and not clock.expired:
        runs.append(annealed(model, origin, rng, clock))
    starts = {fit.edges.tobytes(): fit for fit in sorted(runs or [origin], key=lambda fit: -fit.score)}
    best = _climb(model, list(starts.values()), objective, clock)

    floor = np.full(best.weights.shape, float(settings.threshold))
    if settings.own_units:
        floor[: model.size, : model.size] *= scale[:, None] / scale
    while True:
        best = best if clock.expired else objective.thorough(best)
        pruned = _pruned(model, best, floor)
        if (pruned.edges == best.edges).all():
            return best.weights[None, :, : model.size]
        best = pruned if clock.expired else fit_covariances(model, pruned, -np.inf)


def _climb(model: Model, starts: list[Fit], objective: Objective, clock: Clock) -> Fit:
    """Take the best start, then move to any rival that beats it, until none does or the tries are spent."""
    best, tried, changes = starts[0]._replace(score=-np.inf), set(), set()
    for start in starts:
        if not clock.expired:
            tried.add(start.edges.tobytes())
            best = max(best, objective.quick(start), key=lambda fit: fit.score)
    tries = objective.tries_per_variable * len(best.edges)
    waiting = rivals(model, best, clock)
    while waiting and tries and not clock.expired:
        rival = waiting.pop(0)
        # A change that failed is tried again only when the causes of the variables that it touches have changed.
        touched = (rival.edges != best.edges).any(axis=0)
        change = (rival.edges & touched).tobytes(), (best.edges & touched).tobytes()
        if change in changes or rival.edges.tobytes() in tried:
            continue
        changes.add(change)
        tried.add(rival.edges.tobytes())
        tries -= 1
        rival = objective.quick(rival)
        if rival.score > best.score:
            best, waiting = rival, rivals(model, rival, clock)
    return best


def _pruned(model: Model, fit: Fit, floor: Floats) -> Fit:
    weights = np.where(model.required | (np.abs(fit.weights) > floor), fit.weights, 0.0)
    drop_lone_children(weights, model.size)
    edges = model.required | (weights != 0)
    # A dropped edge may have been what damped a loop.
    while not total_effects(weights)[1]:
        weights = np.where(model.known, weights, 0.9 * weights)
    return Fit(edges, weights, fit.log_variances, -np.inf)
