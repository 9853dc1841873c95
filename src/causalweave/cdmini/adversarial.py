"""Likelihood-free estimation: train the generator on each graph, and keep the least penalised MMD."""

from dataclasses import dataclass

import jax
import numpy as np

from causalweave.arrays import Floats
from causalweave.cdmini.covariance import is_sound
from causalweave.cdmini.generator import OPTIMISER, WEIGHT_PACE, Parameters, Target, loss, train
from causalweave.cdmini.model import PINNED, Fit, Model, lay_out, rows_at_hand
from causalweave.cdmini.search import Objective, search
from causalweave.cdmini.settings import Adversarial
from causalweave.inference.chains import Clock
from causalweave.problem import Problem

MOST_ROWS = 20_000  # of each data set
FEATURES = 1024
SHARPNESS = 3.0  # the mean squared length of a frequency, on whitened data
STEPS_BETWEEN_CHECKS = 64
TRIES_PER_VARIABLE = 3
THOROUGH = 4


def fit(problem: Problem, settings: Adversarial, rng: np.random.Generator, clock: Clock) -> Floats:
    model, origin = lay_out(problem, settings)
    target = embedded(model, rows_at_hand(problem, MOST_ROWS), rng, clock)
    shape = (1 if settings.identical_noise else len(model.rows), len(origin.edges), settings.width)
    # Bends spread over the input's range, and no output yet: every noise term starts as a Gaussian.
    bends = np.linspace(-2, 2, settings.width + 2)[1:-1]
    slopes = np.where(bends < 0, -2.0, 2.0)
    network = np.array([np.broadcast_to(layer, shape) for layer in (slopes, -slopes * bends, 0.0)])
    trainer = Trainer(model, jax.device_put(target), network, int(rng.integers(2**63)), settings, clock)
    objective = Objective(
        quick=lambda start: trainer.fitted(start, settings.steps),
        thorough=lambda start: trainer.fitted(start, THOROUGH * settings.steps),
        tries_per_variable=TRIES_PER_VARIABLE,
    )
    with jax.default_matmul_precision("highest"):  # a GPU's default would round more than rival graphs differ
        return search(model, origin, objective, settings, problem.scale, rng, clock)


def embedded(model: Model, tables: list[Floats], rng: np.random.Generator, clock: Clock) -> Target:
    """Each data set's kernel features, averaged over its rows. The kernel is round on the whitened data."""
    count, span = model.measured.shape
    frequencies = np.zeros((count, FEATURES, span), np.float32)
    embedding, worth = np.zeros((count, FEATURES), np.complex64), np.zeros(count, np.float32)
    for m, (measured, table) in enumerate(zip(model.measured, tables, strict=True)):
        size, rows = max(measured.sum(), 1), table.shape[1]
        variance = SHARPNESS / size
        white = rng.normal(0, np.sqrt(variance), (FEATURES, measured.sum()))
        covariance = model.covariances[m][np.ix_(measured, measured)]
        root = np.linalg.cholesky(covariance + np.diag(covariance.diagonal()) / model.rows[m])  # few rows: singular
        frequencies[m][:, measured] = np.linalg.solve(root.T, white.T).T
        if not rows:  # a summary stands for Gaussian data
            embedding[m] = np.exp(-np.vecdot(frequencies[m] @ model.covariances[m], frequencies[m]) / 2)
        for first in range(0, rows, FEATURES):
            if not clock.expired:
                phases = frequencies[m] @ table[:, first : first + FEATURES].astype(np.float32)
                embedding[m] += (np.cos(phases).sum(axis=1) + 1j * np.sin(phases).sum(axis=1)) / rows
        # A small error in the covariance then costs about what it costs in Gaussian log likelihood.
        worth[m] = min(model.rows[m], rows or MOST_ROWS) * (1 + 2 * variance) ** (size / 2 + 2) / (2 * variance**2)
    precision = np.vstack([model.shift_precision, model.level_precision])
    return Target(frequencies, embedding, worth, model.active, precision)


@dataclass(frozen=True)
class Trainer:
    model: Model
    target: Target
    network: Floats
    seed: int  # every graph sees the same minibatches, so that chance does not choose between them
    settings: Adversarial
    clock: Clock

    def fitted(self, start: Fit, steps: int) -> Fit:
        model, rng = self.model, np.random.default_rng(self.seed)
        free = start.edges & ~model.known
        pace = Parameters(WEIGHT_PACE * free, 2 * WEIGHT_PACE * (np.asarray(self.target.precision) < PINNED), 1.0)
        parameters = jax.device_put(Parameters(start.weights, start.log_variances, self.network))
        state = OPTIMISER.init(parameters)
        for first in range(0, steps, STEPS_BETWEEN_CHECKS):
            if self.clock.expired:
                return start._replace(score=-np.inf)
            rates = self.settings.learning_rate * (1 - (first + np.arange(STEPS_BETWEEN_CHECKS)) / steps)
            schedule = np.column_stack([rates, rng.random((STEPS_BETWEEN_CHECKS, 2))])
            count = min(STEPS_BETWEEN_CHECKS, steps - first)
            parameters, state = jax.block_until_ready(
                train(parameters, state, self.target, pace, schedule, count, self.settings.batch)
            )
        weights = np.where(free, np.asarray(parameters.weights), start.weights)
        score = -float(loss(parameters, self.target, 0.5)) - model.penalty * (start.edges & ~model.required).sum()
        trained = Fit(start.edges, weights, np.array(parameters.log_variances, float), float(score))
        return trained if np.isfinite(score) and is_sound(model, trained) else start._replace(score=-np.inf)
