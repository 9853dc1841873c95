"""Search by annealing while the priors are learned, then sample until the chains agree."""

from dataclasses import replace

import numpy as np

from causalweave.estimate import Edges, Estimate, Separate
from causalweave.inference.chains import Clock, Tally
from causalweave.inference.workers import Mapper, workers
from causalweave.limits import check_marginal_variables
from causalweave.marginal.learning import START_SPREAD, learn, lessons_of, try_separate_weights
from causalweave.marginal.model import Model
from causalweave.marginal.population import Population
from causalweave.marginal.snapshot import take_snapshot
from causalweave.marginal.suspicion import confounding_chances
from causalweave.marginal.unknown import unknown_pairs
from causalweave.marginal.weights import Weighted, draw, presence, summarise, weigh
from causalweave.problem import Problem, Run

PASSES = 2
COOLING = np.geomspace(3, 1, 4 * PASSES).reshape(-1, PASSES).tolist()
# Very many rows raise barriers between graphs that no temperature would cross, so they come in by stages.
MOST_ROWS = [3000, 3000, 30_000, np.inf]
# Where weights differ visibly, relations are usually tight, and the barriers are high already at fewer rows.
MOST_ROWS_IF_SEPARATE = [30, 150, 30_000, np.inf]
# The log Bayes factor that separate weights need. It grows with the graph, as does the misfit of its wrong parts.
SEPARATE_EARNED = 5.0


def estimate(problem: Problem, run: Run) -> Estimate:
    check_marginal_variables(problem.size)
    model = Model.of(problem)
    population = Population(model.with_spread(START_SPREAD) if problem.weights == "separate" else model, run.seed)
    clock, tally, evidence = Clock(run.time_limit), Tally(), None
    rounds: list[list[Weighted]] = []
    with workers(run.n_jobs, clock) as parallel:
        _search(population, COOLING[:-1], parallel, clock, run)
        if problem.weights == "auto" and len(problem.samples) > 1 and not clock.expired:
            evidence = _choose_weights(population, parallel, clock, run)
        _search(population, COOLING[-1:], parallel, clock, run)
        population.model = population.model.with_most_rows(np.inf)  # also if time cut the search short
        while not tally.count or not (tally.finished or clock.expired):
            run.report("sampling", tally.progress)
            held, by_chain = population.advance(parallel, [1.0] * PASSES, weigh, clock)
            tally.add(held)
            rounds.append([graph for graphs in by_chain for graph in graphs])
        graphs = [graph for kept in rounds[tally.count // 4 :] for graph in kept]
        return replace(_average(population, graphs, tally, parallel, clock, run), evidence_for_separate=evidence)


def _choose_weights(population: Population, parallel: Mapper, clock: Clock, run: Run) -> float:
    """Go over to separate weights if they win now, and again after a second search. Returns their lead."""
    needed = SEPARATE_EARNED + population.model.size / 5
    spread, evidence = np.median(population.each(parallel, try_separate_weights), axis=0)
    if evidence > needed and not clock.expired:
        population.restart(population.model.with_spread(spread))
        _search(population, COOLING[:-1], parallel, clock, run)
        spread, population.model = population.model.priors.spread_variance, population.model.with_spread(0.0)
        _, evidence = np.median(population.each(parallel, try_separate_weights), axis=0)
    if evidence > needed:
        population.model = population.model.with_spread(spread)
    return float(evidence)


def _search(population: Population, rounds: list[list[float]], parallel: Mapper, clock: Clock, run: Run) -> None:
    for temperatures in rounds:
        if clock.expired:
            return
        stage = COOLING.index(temperatures)
        most = (MOST_ROWS_IF_SEPARATE if population.model.priors.spread_variance else MOST_ROWS)[stage]
        run.report("searching", stage / len(COOLING))
        population.model = population.model.with_most_rows(most)
        _, lessons = population.advance(parallel, temperatures, lessons_of, clock)
        priors = learn(population.model.priors, lessons, final=temperatures == COOLING[-1])
        population.model = population.model.with_priors(priors)


def _average(
    population: Population, graphs: list[Weighted], tally: Tally, parallel: Mapper, clock: Clock, run: Run
) -> Estimate:
    model, chain = population.model, population.chains[0]
    last = take_snapshot(model.whole, chain.graph, chain.parameters)
    measured, probabilities = model.problem.size, tally.probabilities
    probabilities[model.required] = 1.0
    by_set = summarise(model, graphs, last, probabilities)
    overall = Edges(probabilities, by_set.weights.mean(axis=0), by_set.low.mean(axis=0), by_set.high.mean(axis=0))
    causes, effects = np.nonzero(by_set.high[0, :measured] > by_set.low[0, :measured])
    own = by_set[:, causes, effects]
    present = np.where(model.required[causes, effects], 1.0, presence(own, model.priors.spread_variance))
    own = replace(own, probabilities=own.probabilities * present * model.data.obeys[: len(present), effects])
    used = measured + np.flatnonzero((probabilities[measured:] > 0.5).sum(axis=1) > 1)
    return Estimate(
        edges=overall[:measured, :measured],
        unknown=unknown_pairs(model, population.chains, parallel, clock)[:measured, :measured],
        converged=tally.converged,
        timed_out=not tally.finished,
        separate=Separate(causes, effects, own) if model.whole.separate else None,
        hidden=overall[used, :measured] if model.problem.confounders else None,
        confounded=confounding_chances(model, last, probabilities, parallel, clock)[:measured, :measured],
        draws=draw(graphs, measured, np.random.default_rng(run.seed)),
    )
