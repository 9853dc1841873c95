"""Hidden causes and cycles: what allowing them gains, and what it costs where there are none."""

import pandas as pd

import causalweave as cw
from benchmarks import measure, page
from benchmarks.bench import Bench

# title: how the data are made, and what the fit allows
CASES = {
    "a hidden cause": ({"hidden_causes": 1}, {"confounders": 1}),
    "a cycle": ({"cycle": True}, {"cycles": True}),
    "neither, both allowed": ({}, {"confounders": 1, "cycles": True}),
    "a hidden cause, complete data": ({"hidden_causes": 1, "measured": 6, "data_sets": 1}, {"confounders": 1}),
}


def run(bench: Bench) -> str:
    return page.table([_row(bench, title, *case) for title, case in CASES.items()])


def _row(bench: Bench, title: str, making: dict, allowed: dict) -> dict[str, object]:
    trials = []
    for seed in bench.seeds(30, title):
        truth = cw.simulate.overlapping(**{"measured": 5} | making, rows=2000, noise="strong", seed=seed)
        result, scores = measure.trial(truth, **allowed)
        scores["ignored"] = measure.trial(truth)[1]["ours"]
        scores["children"] = {frozenset(c.children) for c in result.confounders} == set(truth.hidden_children)
        if len(truth.data) == 1:
            scores["rcd"] = cw.metrics.f1(bench.peers.adjacency("rcd", truth.data).fillna(0), truth)
        trials.append(scores)
    mean = pd.DataFrame(trials).mean()
    return {
        "data": title,
        "runs": len(trials),
        "F1": mean["ours"],
        "F1 without the option": mean["ignored"],
        "RCD F1": mean.get("rcd", ""),
        "children right": mean["children"] if "confounders" in allowed else "",
    }
