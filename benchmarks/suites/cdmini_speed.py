"""The time of CD-MiNi's estimators beside impute's, taking turns on the same inputs."""

import time

import pandas as pd

import causalweave as cw
from benchmarks import page
from benchmarks.bench import Bench
from benchmarks.peers import Data

SIZES = [(6, 4, 10), (10, 6, 5), (20, 11, 2)]  # variables, measured, seeds
ESTIMATORS = ("em", "adversarial")


def run(bench: Bench) -> str:
    return page.table([_row(bench, *size) for size in SIZES])


def _times(bench: Bench, data: Data) -> dict[str, float]:
    times = {"impute": bench.peers.seconds("impute", data)}
    for method in ESTIMATORS:
        start = time.perf_counter()
        cw.discover(data, method=method, progress=False)
        times[method] = time.perf_counter() - start
    return times


def _row(bench: Bench, variables: int, measured: int, seeds: int) -> dict[str, object]:
    title = f"{variables}, {measured}"
    # JAX compiles again for each size, so every row has a warm-up of its own.
    first = _times(bench, cw.simulate.overlapping(variables, measured).data)
    trials = pd.DataFrame(
        _times(bench, cw.simulate.overlapping(variables, measured, seed=seed).data)
        for seed in bench.seeds(seeds, title)
    )
    mean = trials.mean()
    return (
        {"variables, measured": title, "seeds": len(trials)}
        | {f"{method} seconds": seconds for method, seconds in mean.items()}
        | {f"{method} / impute": mean[method] / mean["impute"] for method in ESTIMATORS}
        | {"adversarial's first call, seconds": first["adversarial"]}
    )
