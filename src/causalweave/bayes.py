"""The default method: score graphs by their Bayesian evidence, sample them, and average."""

from collections.abc import Callable
from functools import cache

from threadpoolctl import ThreadpoolController

from causalweave.estimate import Estimate
from causalweave.inference.compiled import on_compile
from causalweave.problem import Problem, Run

_thread_pools = cache(ThreadpoolController)


def estimate(problem: Problem, run: Run) -> Estimate:
    engine = _engine_for(problem)
    # The chains already use every core, and threaded BLAS would make rounding depend on their number.
    with _thread_pools().limit(limits=1), on_compile(lambda: run.report("compiling", 0.0)):
        return engine(problem, run)


def _engine_for(problem: Problem) -> Callable[[Problem, Run], Estimate]:
    """Only the engine that is used is imported, and so loaded or compiled."""
    intervened = any(len(sample.targets) for sample in problem.samples)
    if problem.complete and not (problem.cycles or problem.confounders or intervened):
        from causalweave.factored.engine import estimate as chosen
    else:
        from causalweave.marginal.engine import estimate as chosen
    return chosen
