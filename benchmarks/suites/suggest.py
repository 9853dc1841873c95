"""How much error the suggested study removes, beside a random one of the same size."""

import numpy as np
import pandas as pd

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench

SIZE, RANDOM_STUDIES = 4, 3


def run(bench: Bench) -> str:
    return page.table([_row(bench, noise) for noise in ("paper", "strong")])


def _row(bench: Bench, noise: str) -> dict[str, object]:
    mean = pd.DataFrame(trials := [_trial(noise, seed) for seed in bench.seeds(30, noise)]).mean()
    return {
        "noise": noise,
        "runs": len(trials),
        "error before": mean["before"],
        "after the suggested study": mean["suggested"],
        "after a random one": mean["random"],
        "error removed, suggested / random": (mean["before"] - mean["suggested"])
        / (mean["before"] - mean["random"]),
    }


def _trial(noise: str, seed: int) -> dict[str, float]:
    truth = cw.simulate.overlapping(10, 6, noise=noise, seed=seed)
    result, scores = measure.trial(truth)
    rng = np.random.default_rng([seed, 1])
    population = truth.another_lab(seed)

    def error(variables: list[str]) -> float:
        return 1 - cw.metrics.f1(cw.discover(truth.data | {"new": population[variables]}, progress=False), truth)

    panels = [list(rng.choice(population.columns, SIZE, replace=False)) for _ in range(RANDOM_STUDIES)]
    return {
        "before": 1 - scores["ours"],
        "suggested": error(list(result.suggest(SIZE)[0])),
        "random": float(np.mean([error(panel) for panel in panels])),
    }
