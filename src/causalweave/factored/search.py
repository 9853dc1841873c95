"""The search: the chains climb, and between their rounds the priors are learned from the graphs that they hold."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from causalweave.arrays import Ints
from causalweave.factored.bits import unpacked
from causalweave.factored.chain import Chain, advance
from causalweave.factored.common_means import may_share_means, with_common_means
from causalweave.factored.curves import first_curves, learn_curves
from causalweave.factored.data import Data, lay_out
from causalweave.factored.learning import learn, log_posteriors, noise_levels, without_chance_shifts
from causalweave.factored.priors import SHARED, UNRELATED, Priors
from causalweave.factored.race import Race
from causalweave.factored.recombination import recombined
from causalweave.factored.starts import starts
from causalweave.factored.summary import summarise
from causalweave.inference.chains import CHAINS, Clock, chain_generators
from causalweave.inference.workers import Mapper
from causalweave.problem import Problem, Run

MOST_ROUNDS, LONGEST_RACE = 30, 10
INDEPENDENT_ROUNDS, CALM_ROUNDS = 3, 2
# With more variables than this, the search is most of the time: only the best two chains go on, and later fork.
LARGE, LARGE_CHAINS = 200, 2
REFINING_ROUNDS, REFINING_DRAWS = (3, 5, 8), 16
# If one more row multiplies a variable's noise by this much, its means are not shared after all.
MISFIT = 3.0


@dataclass(frozen=True)
class Found:
    data: Data
    priors: Priors
    chains: list[Chain]
    evidence_for_separate: float | None

    @property
    def shared(self) -> bool:
        return self.priors.kind == SHARED


def search(problem: Problem, run: Run, parallel: Mapper, clock: Clock) -> Found:
    data = lay_out(problem, first_curves(problem))
    race, (plain, ordered) = Race.start(problem, data), starts(problem, data)
    chains = [
        Chain.at(*pair) for pair in zip((plain, ordered, ordered, plain), chain_generators(run.seed), strict=True)
    ]
    sweeps = int(np.clip(400 // problem.size, 2, 12))
    height, calm, refining = -math.inf, 0, True
    for number in range(1, MOST_ROUNDS + 1):
        run.report("searching", 1 - 0.8 ** (number - 1))
        rivals = race.rivals
        jobs = [(rivals[place % len(rivals)], chain) for place, chain in enumerate(chains)]
        chains = parallel(partial(advance, data, clock, sweeps, True), jobs)
        graphs = np.array([chain.graph for chain in chains])
        if not clock.expired:
            if refining and number in REFINING_ROUNDS:
                refined = _refined(problem, data, race.leader, chains[:: len(rivals)], run.seed, parallel)
                if refining := refined is not None:
                    data, height, calm = refined, -math.inf, 0
                    chains = [replace(chain, quiet=0 * chain.quiet) for chain in chains]
            lessons = [(priors, graphs[place :: len(rivals)]) for place, priors in enumerate(rivals)]
            race = replace(race, rivals=tuple(parallel(partial(learn, data), lessons)))
        elif len(rivals) == 1:
            break
        before, (race, height) = height, race.judged(data, graphs)
        # A sampled graph's log posterior wanders by about the root of its size.
        settled = height - before < math.sqrt(problem.size)
        calm += settled and len(rivals) == 1
        if settled or number >= LONGEST_RACE:
            race = race.called()
        if problem.size > LARGE and len(race.rivals) == 1 and len(chains) > LARGE_CHAINS:
            ranking = np.argsort(-log_posteriors(data, race.leader, graphs), kind="stable")
            chains = [chains[place] for place in ranking[:LARGE_CHAINS]]
        if len(race.rivals) == 1 and number >= INDEPENDENT_ROUNDS and not clock.expired:
            chains = recombined(data, race.leader, chains)
        if clock.expired or calm == CALM_ROUNDS:
            break
    chains += [replace(chain, rng=chain.rng.spawn(1)[0]) for chain in chains[: CHAINS - len(chains)]]
    return Found(data, without_chance_shifts(data, race.leader, graphs), chains, race.evidence_for_separate)


def _refined(
    problem: Problem, data: Data, priors: Priors, chains: list[Chain], seed: int, parallel: Mapper
) -> Data | None:
    """The data laid out anew, if the graphs so far show common means or bent causes."""
    graphs: Ints = np.concatenate([chain.trail for chain in chains])[-REFINING_DRAWS:]
    if may_share_means(problem):
        _, _, draws = summarise(problem, data, priors, unpacked(graphs).mean(axis=0), graphs, seed, parallel)
        shifted = lay_out(with_common_means(problem, draws, priors.noise))
        with_row, without = (noise_levels(layout, priors, graphs[-1:]) for layout in (shifted, data))
        return shifted if (with_row < MISFIT * without).all() else None
    curves = {} if priors.kind == UNRELATED else learn_curves(problem, unpacked(graphs).mean(axis=0) >= 0.5)
    return lay_out(problem, curves) if curves or len(data.gram) > problem.size else None
