"""Sentences on how an answer was reached."""

import math
from collections.abc import Sequence

from causalweave.errors import listed
from causalweave.estimate import Estimate
from causalweave.problem import Problem, Treatment

LEAST_SQUARES = ("group-lasso", "continuous")
ENOUGH_RESAMPLES = 20
NOTICEABLE = 0.05  # a fall in probability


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
    if evidence < -math.log(3):
        return (
            f"Chose {chosen} weights: {other} ones fit somewhat better (log Bayes factor {-evidence:,.1f}), but "
            "by no more than a slightly wrong model would explain."
        )
    if evidence < math.log(3):
        return f"Chose {chosen} weights: {other} ones fit about as well."
    return f"Chose {chosen} weights: the data favour them over {other} ones (log Bayes factor {evidence:,.1f})."


def on_method(problem: Problem, estimate: Estimate, method: str) -> list[str]:
    sentences = []
    if method in LEAST_SQUARES or problem.equal_variance:
        source = f"The {method} method" if method in LEAST_SQUARES else "equal_variance"
        sentences.append(f"{source} takes all noise to have one variance, so this answer depends on the units.")
    if not estimate.rated:
        sentences.append("A single fit says nothing of how certain its edges are: use bootstrap for probabilities.")
    elif resamples := too_few_resamples(estimate, method):
        sentences.append(
            f"With so few resamples ({resamples}), no edge counts as sure, and intervals are too narrow: use 100."
        )
    return sentences


def too_few_resamples(estimate: Estimate, method: str) -> int:
    """Their number if they cannot make an edge sure, and otherwise 0."""
    resamples = 0 if method == "bayes" or estimate.draws is None else len(estimate.draws.weights)
    return resamples if resamples < ENOUGH_RESAMPLES else 0


def on_treatments(problem: Problem, variables: Sequence[str]) -> list[str]:
    return [_on_treatment(treatment, variables) for treatment in problem.treatments]


def _on_treatment(treatment: Treatment, variables: Sequence[str]) -> str:
    share = f"{float(f'{100 * treatment.share:.2g}'):g}%"
    named = listed(variables[place] for place in treatment.variables)
    return {
        "logarithm": f"Took logarithms of the skewed readings of {named}. "
        "Their weights are slopes at the geometric means, in the variables' own units.",
        "knockout": f"In some data set {named} nearly stopped varying, so it was taken for a target "
        "there. If it was one, declare it in `interventions`, as hard if it was cut off from its causes.",
        "shared scale": "Whole rows were loud or quiet together, so each row was divided by its own scale.",
        "outliers": f"Replaced {share} of the cells, which lay far out, by what the rest of their rows predict.",
        "autocorrelation": f"Neighbouring rows resemble each other, so they count as {share} of their number.",
        "many rows": f"The data fit the model only roughly, so only {share} of the rows' weight counts: more would "
        "magnify the misfit.",
    }[treatment.kind]


def on_doubt(before: Estimate, after: Estimate) -> list[str]:
    lowered = before.edges.probabilities - after.edges.probabilities > NOTICEABLE
    if not lowered.any():
        return []
    return [
        f"Lowered the probability of {lowered.sum()} of the edges, since the model visibly misfits: relations "
        "bend, noise depends on its cause, or something unmeasured is a common cause (see `confounders`)."
    ]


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
