"""Sentences on how an answer was reached."""

import math

from causalweave.estimate import Estimate
from causalweave.problem import Problem

LEAST_SQUARES = ("group-lasso", "continuous")
ENOUGH_RESAMPLES = 20


def weights_reason(problem: Problem, estimate: Estimate, method: str) -> str:
    chosen, other = ("shared", "separate") if estimate.separate is None else ("separate", "shared")
    if len(problem.samples) == 1:
        return "There is one data set, and so one set of weights."
    if problem.weights != "auto":
        return f"{chosen.capitalize()} weights were asked for."
    if method != "bayes":
        return f"The {method} method always fits {chosen} weights."
    if estimate.evidence_for_separate is None:
        return f"This fit has {chosen} weights, and did not compare them with {other} ones."
    evidence = estimate.evidence_for_separate * (1 if chosen == "separate" else -1)
    finding = "favour them over" if evidence >= math.log(3) else "do not clearly favour"
    return f"Chose {chosen} weights: the data {finding} {other} ones (log Bayes factor {evidence:,.1f})."


def on_method(problem: Problem, estimate: Estimate, method: str) -> list[str]:
    sentences = []
    if method in LEAST_SQUARES or problem.equal_variance:
        source = f"The {method} method" if method in LEAST_SQUARES else "equal_variance"
        sentences.append(f"{source} takes all noise to have one variance, so this answer depends on the units.")
    if not estimate.rated:
        sentences.append("A single fit says nothing of how certain its edges are: use bootstrap for probabilities.")
    elif method != "bayes" and estimate.draws and (resamples := len(estimate.draws.weights)) < ENOUGH_RESAMPLES:
        sentences.append(f"With so few resamples ({resamples}), verdicts and intervals are overconfident: use 100.")
    return sentences


def on_convergence(estimate: Estimate, method: str) -> list[str]:
    if estimate.converged:
        return []
    if method != "bayes":
        stopped = "the resampling early" if estimate.rated else "the fit early, so edges may be missing or false"
        return [f"The time limit stopped {stopped}. Allow more time."]
    doubt = "so edges may be missing and the probabilities may be overconfident."
    if estimate.timed_out:
        return [f"The time limit stopped the chains before they agreed, {doubt} Allow more time."]
    return [f"The chains did not agree, {doubt} Trust only the edges that stay when you change the seed."]


def on_instability(dropped: int) -> list[str]:
    if not dropped:
        return []
    return [
        f"Together the probable edges would feed back without bound, so the least certain of them ({dropped}) are "
        "not listed. See `probabilities` for them."
    ]
