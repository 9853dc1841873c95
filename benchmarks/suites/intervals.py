"""How often 95% intervals hold the true weights and the true total effects."""

from itertools import permutations

import pandas as pd

import causalweave as cw
from benchmarks import page
from benchmarks.bench import Bench
from benchmarks.suites.accuracy import HEADLINE, OTHERS
from causalweave.effects import effect
from causalweave.simulate import Simulation
from causalweave.structure import mixing

ROUNDING = 1e-9


def run(bench: Bench) -> str:
    trials = {case: _trials(bench, *case) for case in HEADLINE + OTHERS}
    rows = [_row("{}, {}, {}, {}".format(*case), runs) for case, runs in trials.items()]
    return page.table([*rows, _row("**all**", [run for runs in trials.values() for run in runs])])


def _trials(bench: Bench, variables: int, measured: int, rows: int, noise: str) -> list[pd.DataFrame]:
    seeds = bench.seeds(30 if variables < 20 else 10, f"{variables}, {measured}, {rows}, {noise}")
    return [
        _pairs(cw.simulate.overlapping(variables, measured, rows=rows, noise=noise, seed=seed)) for seed in seeds
    ]


def _pairs(truth: Simulation) -> pd.DataFrame:
    """One row for each ordered pair."""
    result, weights = cw.discover(truth.data, progress=False), truth.adjacency
    totals = pd.DataFrame(mixing(weights.to_numpy()), weights.index, weights.columns)
    totals = totals.mask(totals.abs() < ROUNDING, 0.0)
    edges = {(edge.cause, edge.effect): edge for edge in result.edges.itertuples()}
    rows = []
    for pair in permutations(weights.index, 2):
        found, edge = effect(result, *pair), edges.get(pair)
        rows.append(
            {
                "listed": edge is not None,
                "true_edge": weights.at[pair] != 0,
                "weight_held": edge is not None and edge.low <= weights.at[pair] <= edge.high,
                "true_effect": totals.at[pair] != 0,
                "effect_held": found.low <= totals.at[pair] <= found.high,
                "apart": not result.measured[list(pair)].all(axis="columns").any(),
                "unbounded": found.high == float("inf"),
            }
        )
    return pd.DataFrame(rows)


def _row(title: str, runs: list[pd.DataFrame]) -> dict[str, object]:
    """Each edge or pair counts equally. An interval without ends counts as a miss."""
    pairs = pd.concat(runs, ignore_index=True)
    weights, effects = pairs["weight_held"], pairs["effect_held"] & ~pairs["unbounded"]
    groups = {
        "weights, true edges": weights[pairs["listed"] & pairs["true_edge"]],
        "weights, all listed": weights[pairs["listed"]],
        "effects, all pairs": effects,
        "true effects": effects[pairs["true_effect"]],
        "true effects, never measured together": effects[pairs["true_effect"] & pairs["apart"]],
        "without ends": pairs["unbounded"],
    }
    shares = {name: held.mean() if len(held) else "" for name, held in groups.items()}
    return {"variables, measured, rows, noise": title, "runs": len(runs), **shares}
