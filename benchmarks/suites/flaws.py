"""Accuracy and calibration when one assumption fails at a time."""

from collections.abc import Iterable

import pandas as pd

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench
from causalweave.simulate.flaws import FLAWS

CASES = {flaw: {"flaw": flaw} for flaw in FLAWS} | {"many rows": {"flaw": "saturation", "rows": 100_000}}


def run(bench: Bench) -> str:
    rows = []
    for title, change in CASES.items():
        seeds = bench.seeds(30, title)
        rows.append(
            beside_vote(
                bench,
                title,
                (cw.simulate.overlapping(10, 6, noise="strong", seed=seed, **change) for seed in seeds),
            )
        )
    return page.table(rows)


def beside_vote(bench: Bench, title: str, truths: Iterable[cw.simulate.Simulation]) -> dict[str, object]:
    trials = pd.DataFrame(
        measure.trial(truth)[1] | {"vote": cw.metrics.f1(bench.peers.adjacency("vote", truth.data), truth)}
        for truth in truths
    )
    means = {"F1": trials["ours"].mean(), "vote F1": trials["vote"].mean()}
    return {"case": title, "runs": len(trials)} | means | measure.sure_columns(trials)
