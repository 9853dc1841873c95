"""The default method: score graphs by their Bayesian evidence, sample them, and average."""

from functools import cache

from threadpoolctl import ThreadpoolController

from causalweave.estimate import Estimate
from causalweave.inference.compiled import on_compile
from causalweave.marginal import engine as marginal
from causalweave.problem import Problem, Run

_thread_pools = cache(ThreadpoolController)


def estimate(problem: Problem, run: Run) -> Estimate:
    # The chains already use every core, and threaded BLAS would make rounding depend on their number.
    with _thread_pools().limit(limits=1), on_compile(lambda: run.report("compiling", 0.0)):
        return marginal.estimate(problem, run)
