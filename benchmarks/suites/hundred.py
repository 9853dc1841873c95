"""A hundred variables over six data sets: accuracy, time and memory."""

import time

import pandas as pd

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench


def run(bench: Bench) -> str:
    measure.seconds(cw.simulate.overlapping(12, 8).data)  # a warm-up
    truths = [
        cw.simulate.overlapping(100, 50, data_sets=6, noise="strong", seed=seed) for seed in bench.seeds(10, "")
    ]
    impute = bench.peers.seconds("impute", truths[0].data)
    trials = pd.DataFrame(map(_trial, truths))
    row = {"runs": len(trials), "F1": trials["ours"].mean()} | measure.sure_columns(trials)
    row |= {
        "mean seconds": trials["seconds"].mean(),
        "seconds, first input": trials["seconds"][0],
        "impute's there": impute,
    }
    row |= {"time / impute's": trials["seconds"][0] / impute, "peak MB": measure.peak_megabytes(truths[0].data)}
    return page.table([row])


def _trial(truth: cw.simulate.Simulation) -> dict[str, float]:
    start = time.perf_counter()
    return measure.trial(truth)[1] | {"seconds": time.perf_counter() - start}
