"""What empty cells cost, beside dropping the rows that have one."""

import numpy as np
import pandas as pd

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench

MISSING = 0.1


def run(bench: Bench) -> str:
    return page.table([_row(bench, noise) for noise in ("paper", "strong")])


def _row(bench: Bench, noise: str) -> dict[str, object]:
    trials = []
    for seed in bench.seeds(30, noise):
        truth, rng = cw.simulate.overlapping(10, 6, noise=noise, seed=seed), np.random.default_rng(seed)
        holed = {name: frame.mask(rng.random(frame.shape) < MISSING) for name, frame in truth.data.items()}
        inputs = {
            "complete": truth.data,
            "used": holed,
            "dropped": {k: frame.dropna() for k, frame in holed.items()},
        }
        results = {name: cw.discover(data, progress=False) for name, data in inputs.items()}
        scores = {name: cw.metrics.f1(result, truth) for name, result in results.items()}
        trials.append(scores | measure.sure_counts(results["used"], truth.adjacency))
    runs = pd.DataFrame(trials)
    fall, total = runs["complete"] - runs["used"], runs.sum()
    return {
        "noise": noise,
        "seeds": len(runs),
        "F1, complete": runs["complete"].mean(),
        "F1, 10% missing": runs["used"].mean(),
        "fall": f"{fall.mean():.3f} ± {fall.sem():.3f}",
        "F1, incomplete rows dropped": runs["dropped"].mean(),
        "`sure` right": total["sure_right"] / total["sure"],
        "`sure` cover": total["sure_right"] / total["true"],
    }
