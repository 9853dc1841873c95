"""Gene expression on the E. coli network, beside FLOP on the pooled data sets."""

import numpy as np
import pandas as pd

import causalweave as cw
from benchmarks import page, public_data
from benchmarks.bench import Bench
from benchmarks.peers import flop_f1

NETWORK = public_data.FOLDER / "ecoli100" / "truth.csv"


def run(bench: Bench) -> str:
    return page.table([_row(bench, pd.read_csv(NETWORK), hill) for hill in (2.0, 0.05)])


def _row(bench: Bench, network: pd.DataFrame, hill: float) -> dict[str, object]:
    trials = []
    for seed in bench.seeds(5, f"Hill exponent {hill}"):
        truth = cw.simulate.expression(network, hill=hill, seed=seed)
        result, pooled = cw.discover(truth.data, progress=False), bench.peers.adjacency("flop", truth.data)
        peer = np.mean([flop_f1(pooled, truth[name].adjacency) for name in truth.data])
        trials.append([cw.metrics.by_data_set(cw.metrics.f1, result, truth).mean(), peer])
    ours, peer = np.mean(trials, axis=0)
    return {"Hill exponent": hill, "seeds": len(trials), "F1": ours, "pooled FLOP's F1": peer}
