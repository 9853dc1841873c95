"""Search while the priors are learned, sample until the chains agree, and summarise."""

from functools import cache, partial

import numpy as np

from causalweave.estimate import Estimate
from causalweave.factored.bits import unpacked
from causalweave.factored.chain import advance
from causalweave.factored.search import search
from causalweave.factored.summary import summarise
from causalweave.inference.chains import CHAINS, Clock, Tally
from causalweave.inference.workers import workers
from causalweave.problem import Problem, Run, Sample

DRAWS, MOST_DRAWN_NUMBERS = 200, 5_000_000


def estimate(problem: Problem, run: Run) -> Estimate:
    _compile()
    return _estimate(problem, run)


@cache
def _compile() -> None:
    """Solve a tiny problem on this thread, where Ctrl-C works and no time limit runs yet."""
    sample = Sample(np.arange(2), 10.0, np.eye(2), np.empty((0, 2)))
    _estimate(Problem((sample,), np.ones(2)), Run(n_jobs=1))


def _estimate(problem: Problem, run: Run) -> Estimate:
    clock, tally, trails, done = Clock(run.time_limit), Tally(), [], False
    with workers(run.n_jobs, clock) as parallel:
        found = search(problem, run, parallel, clock)
        chains, sweeps = found.chains, int(np.clip(1000 // problem.size, 5, 50))
        while not tally.count or not (done or clock.expired):
            run.report("sampling", tally.progress)
            jobs = [(found.priors, chain) for chain in chains]
            chains = parallel(partial(advance, found.data, clock, sweeps, False), jobs)
            tally.add([unpacked(chain.trail).mean(axis=0, dtype=np.float32) for chain in chains])
            trails += [chain.trail for chain in chains]
            done = (tally.finished or tally.stuck) and not clock.expired

        probabilities, graphs = tally.probabilities, np.concatenate(trails[-CHAINS * len(tally.rounds) :])
        per_draw = 1 + np.count_nonzero(probabilities) * (1 if found.shared else len(problem.samples))
        count = np.clip(MOST_DRAWN_NUMBERS // per_draw // (1 if done else 4), CHAINS, DRAWS)
        graphs = graphs[np.linspace(0, len(graphs) - 1, count).astype(int)]
        edges, separate, draws = summarise(
            problem, found.data, found.priors, probabilities, graphs, run.seed, parallel
        )
    return Estimate(
        edges=edges,
        unknown=np.zeros((problem.size, problem.size), bool),
        converged=done and tally.converged,
        timed_out=not done,
        separate=separate,
        evidence_for_separate=found.evidence_for_separate,
        draws=draws,
    )
