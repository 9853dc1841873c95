"""Time on complete data beside FLOP, and the largest cases."""

import time

import numpy as np

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench
from benchmarks.peers import flop_f1
from causalweave.simulate import Simulation

SINGLE = {"variables": 500, "data_sets": 1, "rows": 1000, "links": 1000, "share": 1, "noise": "uniform"}
# the generator's settings, seeds, and the peer to run on each data set
CASES = [
    ({"variables": 64, "data_sets": 8, "rows": 80}, 5, "flop"),
    (SINGLE, 5, "flop-once"),
    ({"variables": 256, "data_sets": 32, "rows": 320}, 1, None),
    ({"variables": 1024, "data_sets": 32, "rows": 80}, 1, None),
]


def run(bench: Bench) -> str:
    _theirs(bench, "flop", warm_up := cw.simulate.cohorts(8, 2, 80))
    _ours(warm_up, n_jobs=-1)
    return page.table([_row(bench, *case) for case in CASES])


def _row(bench: Bench, settings: dict, seeds: int, peer: str | None) -> dict[str, object]:
    title, trials = "{variables}, {data_sets}, {rows}".format(**settings), []
    for seed in bench.seeds(seeds, title):
        truth = cw.simulate.cohorts(**settings, seed=seed)
        rivals = [_ours(truth, n_jobs=1)[0], *_theirs(bench, peer, truth)] if peer else []
        trials.append([*_ours(truth, n_jobs=-1), *rivals])
    seconds, f1, *others = np.mean(trials, axis=0)
    return {
        "variables, data sets, rows": title,
        "seeds": len(trials),
        "seconds": seconds,
        "F1": f1,
        "seconds on one core": others[0] if peer else "",
        "FLOP's seconds": others[1] if peer else "",
        "FLOP's F1": others[2] if peer else "",
        "time / FLOP's": seconds / others[1] if peer else "",
        "peak MB": measure.peak_megabytes(truth.data),
    }


def _ours(truth: Simulation, n_jobs: int) -> tuple[float, float]:
    start = time.perf_counter()
    result = cw.discover(truth.data, n_jobs=n_jobs, progress=False)
    return time.perf_counter() - start, cw.metrics.by_data_set(cw.metrics.f1, result, truth).mean()


def _theirs(bench: Bench, peer: str, truth: Simulation) -> tuple[float, float]:
    alone = [truth[name] for name in truth.data]
    scores = [flop_f1(bench.peers.adjacency(peer, own.data), own.adjacency) for own in alone]
    return sum(bench.peers.seconds(peer, own.data) for own in alone), float(np.mean(scores))
