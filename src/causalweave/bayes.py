"""The default method: score graphs by their Bayesian evidence, sample them, and average."""

from causalweave.estimate import Estimate
from causalweave.problem import Problem, Run


def estimate(problem: Problem, run: Run) -> Estimate:
    """Only the engine that is used is imported, and so loaded or compiled."""
    if problem.complete and not (problem.cycles or problem.confounders):
        from causalweave.factored.engine import estimate as engine
    else:
        from causalweave.marginal.engine import estimate as engine
    return engine(problem, run)
