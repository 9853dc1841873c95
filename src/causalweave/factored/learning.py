"""Learning the priors: each is moved to where the families that the chains hold have the most evidence."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from causalweave.arrays import Floats, Ints
from causalweave.factored.bits import edge_count
from causalweave.factored.data import Data
from causalweave.factored.noise import shape_constant, shape_evidence, size_constant
from causalweave.factored.priors import GAUSSIAN, SHARED, SIMILAR, UNRELATED, Priors
from causalweave.factored.regression import Fit
from causalweave.factored.score import Survey, survey
from causalweave.inference.graph_prior import log_prior_by_edges

MOST_FAMILIES = 128  # plenty for a handful of numbers
PROBE, LONGEST_STEP = 0.4, 2.0
# The log Bayes factor that shapes or shifts need before they may orient edges: noise may simply be Gaussian
# and the same everywhere.
EARNED = 5.0
LEAST_SHAPE = 1e-6


class Scale(NamedTuple):
    """A prior's number on the log or logit scale, with a weak normal hyperprior there."""

    centre: float
    deviation: float
    low: float
    high: float
    is_share: bool = False

    def place(self, value: float) -> float:
        return math.log(value / (1 - value) if self.is_share else value)

    def value(self, place: float) -> float:
        odds = math.exp(min(max(place, self.place(self.low)), self.place(self.high)))
        return odds / (1 + odds) if self.is_share else odds

    def log_prior(self, value: float) -> float:
        return -(((self.place(value) - self.place(self.centre)) / self.deviation) ** 2) / 2


STEADINESS = Scale(100.0, 3.0, 0.2, 1e5)
WEIGHT_VARIANCE = Scale(0.5, 1.5, 1e-2, 1e8)
LEARNED = {
    SHARED: {"steadiness": STEADINESS, "weight_variance": WEIGHT_VARIANCE},
    SIMILAR: {
        "steadiness": STEADINESS,
        "weight_variance": Scale(0.02, 3.0, 1e-5, 1e8),
        "mean_variance": Scale(0.25, 1.5, 1e-3, 1e4),
        "presence": Scale(0.9, 2.0, 0.02, 0.999, is_share=True),
    },
    UNRELATED: {
        "steadiness": STEADINESS,
        "weight_variance": WEIGHT_VARIANCE,
        "presence": Scale(0.5, 1.5, 0.02, 0.999, is_share=True),
        "hollow": Scale(0.5, 2.0, 0.02, 0.98, is_share=True),
    },
}


def log_posteriors(data: Data, priors: Priors, graphs: Ints) -> Floats:
    """Of whole graphs, from the covariances alone, and comparable between priors."""
    count, size, _ = graphs.shape
    evidence = _survey_graphs(data, priors, graphs).evidence
    constant = size * size_constant(data, priors.steadiness)
    return evidence.reshape(count, size).sum(axis=1) + constant + log_prior_by_edges(size)[edge_count(graphs)]


def noise_levels(data: Data, priors: Priors, graphs: Ints) -> Floats:
    """Each variable's noise variance: a geometric mean over the graphs."""
    return np.exp(np.log(_survey_graphs(data, priors, graphs).levels.reshape(len(graphs), -1)).mean(axis=0))


def learn(data: Data, lesson: tuple[Priors, Ints]) -> Priors:
    """One step for each prior, from some graphs."""
    priors, graphs = lesson
    count, size, _ = graphs.shape
    fit = Fit.blank(data)
    priors = priors._replace(shape_variance=GAUSSIAN)
    if not priors.equal_variance:
        priors = priors._replace(noise=noise_levels(data, priors, graphs))

    # Every variable in turn, each from another chain, so that none is left out while there is room.
    turns = np.arange(min(count * size, MOST_FAMILIES))
    effects = turns % size if size <= MOST_FAMILIES else turns * size // MOST_FAMILIES
    sets = graphs[(turns // size + turns % size) % count, effects]

    def evidence(trial: Priors) -> float:
        mean = survey(data, trial, fit, effects, sets).evidence.sum() / len(effects)
        return size * (mean + size_constant(data, trial.steadiness))

    best = evidence(priors)
    if priors.equal_variance:
        priors, best = _improve_common_level(evidence, priors, best)
    for name, scale in LEARNED[priors.kind].items():
        if name != "steadiness" or data.real > 1 or priors.equal_variance:
            priors, best = _improve(evidence, priors, best, name, scale)
    return priors._replace(shape_variance=_shape_variance(data, priors, fit, effects, sets))


def without_chance_shifts(data: Data, priors: Priors, graphs: Ints) -> Priors:
    """With shared weights, differences between the data sets' noise may orient edges only if they are clear."""
    if priors.kind != SHARED or priors.equal_variance or len(data.rows) == 1:
        return priors
    steady = priors._replace(steadiness=STEADINESS.high)
    gain = log_posteriors(data, priors, graphs).max() - log_posteriors(data, steady, graphs).max()
    return priors if gain > EARNED else steady


def _survey_graphs(data: Data, priors: Priors, graphs: Ints) -> Survey:
    count, size, words = graphs.shape
    gaussian, effects = priors._replace(shape_variance=GAUSSIAN), np.tile(np.arange(size), count)
    return survey(data, gaussian, Fit.blank(data), effects, graphs.reshape(-1, words))


def _improve(
    evidence: Callable[[Priors], float], priors: Priors, best: float, name: str, scale: Scale
) -> tuple[Priors, float]:
    origin = scale.place(getattr(priors, name))

    def moved(step: float) -> Priors:
        return priors._replace(**{name: scale.value(origin + step)})  # type: ignore[arg-type]

    def log_prior(step: float) -> float:
        return scale.log_prior(scale.value(origin + step))

    step, height = _climb(lambda step: evidence(moved(step)) + log_prior(step), best + log_prior(0.0))
    return moved(step), height - log_prior(step)


def _improve_common_level(evidence: Callable[[Priors], float], priors: Priors, best: float) -> tuple[Priors, float]:
    def moved(step: float) -> Priors:
        return priors._replace(noise=priors.noise * math.exp(step / 2))

    step, height = _climb(lambda step: evidence(moved(step)), best)
    return moved(step), height


def _climb(height: Callable[[float], float], here: float) -> tuple[float, float]:
    """The best of staying, a probe to either side, and the top of the parabola through these."""
    below, above = height(-PROBE), height(PROBE)
    slope, curvature = (above - below) / (2 * PROBE), (2 * here - above - below) / PROBE**2
    step = slope / max(curvature, abs(slope) / LONGEST_STEP, 1e-9)
    return max([(0.0, here), (-PROBE, below), (PROBE, above), (step, height(step))], key=lambda tried: tried[1])


def _shape_variance(data: Data, priors: Priors, fit: Fit, effects: Ints, sets: Ints) -> Floats:
    """By the method of moments; zeros unless the residuals clearly have a shape."""
    rows = np.diff(data.value_starts)
    if not rows.any():
        return GAUSSIAN
    shapes = survey(data, priors._replace(shape_variance=GAUSSIAN + 1), fit, effects, sets).shapes
    shares = rows / rows.sum()
    squares = (shapes**2).mean(axis=0)
    whole = squares @ shares - np.count_nonzero(rows) / rows.sum()
    products = ((shapes @ shares) ** 2).mean(axis=0) - squares @ shares**2
    common = products / (1 - shares @ shares) if np.count_nonzero(rows) > 1 else whole
    variance = np.column_stack([whole - common.clip(0), np.minimum(common, whole)]).clip(LEAST_SHAPE)
    evidence = np.mean(shape_evidence(shapes.transpose(1, 2, 0), data.value_starts, variance)) + shape_constant(
        rows, variance
    )
    return variance if len(data.response) * evidence > EARNED else GAUSSIAN
