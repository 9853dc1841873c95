"""Search by annealing while the priors are learned, then sample until the chains agree."""

from functools import partial

import numpy as np

from causalweave.estimate import Edges, Estimate
from causalweave.inference.chains import CHAINS, Clock, Mapper, Tally, chain_generators, workers
from causalweave.inference.compiled import is_loaded
from causalweave.marginal.chain import Chain, advance
from causalweave.marginal.data import lay_out
from causalweave.marginal.guide import Findings, Guide
from causalweave.marginal.learning import learn
from causalweave.marginal.model import Model
from causalweave.marginal.priors import Priors
from causalweave.marginal.snapshot import Snapshot
from causalweave.marginal.summary import unknown_pairs, weight_moments
from causalweave.marginal.walk import walk
from causalweave.problem import Problem, Run

PASSES = 3
COOLING = np.geomspace(3, 1, 4 * PASSES).reshape(-1, PASSES).tolist()
NORMAL_95 = 1.96


class Population:
    """The chains, and what they share."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.model = Model.of(lay_out(problem), Priors(problem))
        self.guide = Guide.blank(problem.size)
        self.chains = [self._empty_chain(rng) for rng in chain_generators(seed)]

    def compile(self) -> None:
        """Take a throwaway step on this thread, where Ctrl-C works and no time limit runs yet."""
        advance(self.model, self.guide, [1.0], Clock(0.0), self._empty_chain(np.random.default_rng(0)))

    def advance(self, parallel: Mapper, temperatures: list[float], clock: Clock) -> list[Findings]:
        outcomes = parallel(partial(advance, self.model, self.guide, temperatures, clock), self.chains)
        self.chains, findings = (list(column) for column in zip(*outcomes, strict=True))
        self.guide = self.guide.after(findings)
        return findings

    def _empty_chain(self, rng: np.random.Generator) -> Chain:
        return Chain(np.zeros(self.guide.links.shape, bool), self.model.priors.centre.copy(), rng)


def estimate(problem: Problem, run: Run) -> Estimate:
    population = Population(problem, run.seed)
    if not is_loaded(walk):
        population.compile()
    clock, tally = Clock(run.time_limit), Tally()
    snapshots: list[Snapshot] = []
    with workers(run.n_jobs, clock) as parallel:
        for number, temperatures in enumerate(COOLING, start=1):
            run.report("searching", (number - 1) / len(COOLING))
            findings = population.advance(parallel, temperatures, clock)
            if clock.expired:
                break
            model = population.model
            population.model = model.with_priors(learn(model, _last(findings), final=number == len(COOLING)))
        while not tally.count or not (tally.finished or clock.expired):
            run.report("sampling", tally.progress)
            findings = population.advance(parallel, [1.0] * PASSES, clock)
            tally.add([found.held for found in findings])
            snapshots += [snapshot for found in findings for snapshot in found.snapshots]
    probabilities = tally.probabilities
    in_play = (probabilities > 0) & (probabilities + probabilities.T > 0.5)
    kept = snapshots[-len(tally.rounds) * PASSES * CHAINS :]
    weights, variances = weight_moments(population.model, kept, in_play)
    return Estimate(
        edges=Edges(
            probabilities,
            weights,
            weights - NORMAL_95 * np.sqrt(variances),
            weights + NORMAL_95 * np.sqrt(variances),
        ),
        unknown=unknown_pairs(population.model, _last(findings)),
        converged=tally.converged,
        timed_out=not tally.finished,
    )


def _last(findings: list[Findings]) -> list[Snapshot]:
    return [found.snapshots[-1] for found in findings]
