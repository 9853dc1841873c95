"""Sentences on how an answer was reached."""

import math

from causalweave.estimate import Estimate
from causalweave.problem import Problem


def weights_reason(problem: Problem, estimate: Estimate) -> str:
    chosen, other = ("shared", "separate") if estimate.separate is None else ("separate", "shared")
    if len(problem.samples) == 1:
        return "There is one data set, and so one set of weights."
    if problem.weights != "auto":
        return f"{chosen.capitalize()} weights were asked for."
    if estimate.evidence_for_separate is None:
        return f"This fit has {chosen} weights, and did not compare them with {other} ones."
    evidence = estimate.evidence_for_separate * (1 if chosen == "separate" else -1)
    finding = "favour them over" if evidence >= math.log(3) else "do not clearly favour"
    return f"Chose {chosen} weights: the data {finding} {other} ones (log Bayes factor {evidence:,.1f})."


def on_convergence(estimate: Estimate) -> list[str]:
    if estimate.converged:
        return []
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
