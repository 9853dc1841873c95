"""Time beside the peers, taking turns on the same inputs, and peak memory."""

import pandas as pd

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench
from benchmarks.peers import Data

SIZES = [(6, 4), (10, 6), (20, 11)]


def run(bench: Bench) -> str:
    _times(bench, cw.simulate.overlapping().data)  # a warm-up for every side
    return page.table([_row(bench, *size, noise) for noise in ("paper", "strong") for size in SIZES])


def _times(bench: Bench, data: Data) -> dict[str, float]:
    return {"ours": measure.seconds(data)} | {peer: bench.peers.seconds(peer, data) for peer in ("vote", "impute")}


def _row(bench: Bench, variables: int, measured: int, noise: str) -> dict[str, object]:
    title = f"{variables}, {measured}, {noise}"
    trials = []
    for seed in bench.seeds(10, title):
        data = cw.simulate.overlapping(variables, measured, noise=noise, seed=seed).data
        trials.append(_times(bench, data))
    mean = pd.DataFrame(trials).mean()
    return {
        "variables, measured, noise": title,
        "runs": len(trials),
        "seconds": mean["ours"],
        "vote's": mean["vote"],
        "impute's": mean["impute"],
        "time / impute's": mean["ours"] / mean["impute"],
        "peak MB": measure.peak_megabytes(data),
    }
