"""Published networks, with different variables and different weights at once."""

import pandas as pd

import causalweave as cw
from benchmarks import page
from benchmarks.bench import Bench
from benchmarks.public_data import FOLDER
from benchmarks.suites.flaws import beside_vote


def run(bench: Bench) -> str:
    return page.table([_row(bench, name) for name in ("ecoli70", "magic_niab")])


def _row(bench: Bench, name: str) -> dict[str, object]:
    variances = pd.read_csv(FOLDER / name / "nodes.csv", index_col="variable")["noise_variance"]
    weights = pd.read_csv(FOLDER / name / "truth.csv").pivot(index="cause", columns="effect", values="weight")
    weights = weights.reindex(index=variances.index, columns=variances.index).fillna(0)
    truths = (
        cw.simulate.overlapping_from(weights, variances, len(weights) // 2, weight_spread=0.3, seed=seed)
        for seed in bench.seeds(5, name)
    )
    return beside_vote(bench, name, truths)
