"""Accuracy and calibration where labs measured different variables and share their weights."""

import pandas as pd

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench

# variables, measured in each data set, rows, noise
HEADLINE = [
    (d, measured, 1000, noise) for noise in ("paper", "strong") for d, measured in [(6, 4), (10, 6), (20, 11)]
]
OTHERS = [
    (4, 3, 1000, "paper"),
    (6, 3, 1000, "paper"),
    (6, 4, 200, "paper"),
    (6, 4, 2000, "paper"),
    (6, 6, 1000, "paper"),
]


def run(bench: Bench) -> str:
    trials = {case: _trials(bench, *case) for case in HEADLINE + OTHERS}
    rows = [_row("{}, {}, {}, {}".format(*case), runs) for case, runs in trials.items()]
    rows.insert(len(HEADLINE), _row("**the six above**", *(trials[case] for case in HEADLINE)))
    return page.table([*rows, _row("**all**", *trials.values())])


def _trials(bench: Bench, variables: int, measured: int, rows: int, noise: str) -> pd.DataFrame:
    trials = []
    for seed in bench.seeds(30 if variables < 20 else 10, f"{variables}, {measured}, {rows}, {noise}"):
        truth = cw.simulate.overlapping(variables, measured, rows=rows, noise=noise, seed=seed)
        result, scores = measure.trial(truth)
        scores |= {
            peer: cw.metrics.f1(bench.peers.adjacency(peer, truth.data), truth) for peer in ("vote", "impute")
        }
        trials.append(scores | {"converged": result.converged, "shared": result.weights == "shared"})
    return pd.DataFrame(trials)


def _row(title: str, *cases: pd.DataFrame) -> dict[str, object]:
    """F1 counts each case equally, whatever its seeds; the `sure` figures count each edge equally."""
    mean = pd.DataFrame([trials.mean() for trials in cases]).mean()
    runs = pd.concat(cases)
    return {
        "variables, measured, rows, noise": title,
        "runs": len(runs),
        "F1": mean["ours"],
        "vote F1": mean["vote"],
        "impute F1": mean["impute"],
        "error / vote's": (1 - mean["ours"]) / (1 - mean["vote"]) if mean["vote"] < 1 else "",
        **measure.sure_columns(runs),
        "converged": int(runs["converged"].sum()),
        "chose shared": int(runs["shared"].sum()),
    }
