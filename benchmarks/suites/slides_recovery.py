"""Order recovery of `group-lasso` over the slides' four tables, and what the same runs say of theta and of K."""

import numpy as np
import pandas as pd

from benchmarks import page, plots, slides
from benchmarks.bench import Bench

SEEDS = {32: 10, 64: 3, 128: 1, 256: 1}
CURVE_ROWS = 40


def run(bench: Bench) -> str:
    runs = pd.concat([_runs(bench, variables) for variables in SEEDS])
    with plots.figure(bench, "slides-recovery", len(SEEDS)) as panels:
        for axes, (variables, group) in zip(panels, runs.groupby("variables"), strict=True):
            plots.heatmap(axes, group.pivot_table("recovery", "rows", "data sets"), f"{variables} variables")
    with plots.figure(bench, "slides-theta", 4) as (first, *others):
        plots.lines(first, runs, x="theta", y="recovery", by="variables")
        first.set_xscale("log")
        for axes, score in zip(others, ("FDR", "TPR", "weight error"), strict=True):
            plots.lines(
                axes, runs[runs["rows"] == CURVE_ROWS], x="data sets", y=score, by="variables", doubling=True
            )
            axes.set_title(f"{CURVE_ROWS} rows")
        others[-1].set_yscale("log")
    return "\n\n".join(
        [
            page.table([_row(variables, group) for variables, group in runs.groupby("variables")]),
            plots.image("slides-recovery", "Order recovery by rows and data sets, at four sizes"),
            plots.image("slides-theta", "Recovery against theta; FDR, TPR and weight error against data sets"),
        ]
    )


def _runs(bench: Bench, variables: int) -> pd.DataFrame:
    runs = []
    for seed in bench.seeds(SEEDS[variables], f"{variables} variables"):
        for rows, data_sets in slides.GRID:
            theta = 2 ** (np.round(2 * np.log2(slides.theta(variables, data_sets, rows))) / 2)  # half octaves
            case = {"variables": variables, "rows": rows, "data sets": data_sets, "theta": theta, "seed": seed}
            runs.append(case | slides.scores(slides.cell(variables, data_sets, rows, seed), "group-lasso"))
    return pd.DataFrame(runs)


def _row(variables: int, runs: pd.DataFrame) -> dict[str, object]:
    return {
        "variables": variables,
        "seeds a cell": runs["seed"].nunique(),
        "mean recovery": runs["recovery"].mean(),
        "the slides'": slides.PUBLISHED_RECOVERY[variables],
    } | runs[["FDR", "TPR", "F1 unthresholded"]].mean().to_dict()
