"""Accuracy and calibration where cohorts share a causal order, but not their weights."""

import pandas as pd

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench

# variables, data sets, rows, seeds
CASES = [
    (32, 8, 10, 10),
    (32, 32, 10, 10),
    (32, 8, 20, 10),
    (64, 16, 10, 10),
    (64, 8, 20, 10),
    (64, 8, 80, 10),
    (128, 8, 20, 10),
]
UNEVEN = (0.3, 0.15)


def run(bench: Bench) -> str:
    return page.table([_row(bench, *case) for case in CASES])


def _row(bench: Bench, variables: int, data_sets: int, rows: int, seeds: int) -> dict[str, object]:
    title, trials = f"{variables}, {data_sets}, {rows}", []
    for seed in bench.seeds(seeds, title):
        even, uneven = (
            cw.simulate.cohorts(variables, data_sets, rows, noise_spread=spread, random_units=True, seed=seed)
            for spread in [(0.0, 0.0), UNEVEN]
        )
        result, other = (cw.discover(truth.data, progress=False) for truth in (even, uneven))
        counts = pd.DataFrame([measure.sure_counts(result[name], even[name].adjacency) for name in even.data]).sum()
        scores = {
            "even": cw.metrics.by_data_set(cw.metrics.f1, result, even).mean(),
            "uneven": cw.metrics.by_data_set(cw.metrics.f1, other, uneven).mean(),
        }
        trials.append(scores | dict(counts) | {"converged": result.converged})
    total = pd.DataFrame(trials).sum()
    return {
        "variables, data sets, rows": title,
        "seeds": len(trials),
        "F1": total["even"] / len(trials),
        "F1, uneven noise": total["uneven"] / len(trials),
        "`sure` right": total["sure_right"] / total["sure"],
        "`sure` cover": total["sure_right"] / total["true"],
        "converged": int(total["converged"]),
    }
