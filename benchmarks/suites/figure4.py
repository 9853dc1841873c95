"""CD-MiNi's Figure 4: F1 against the rows, the variables in each data set, and all the variables."""

import pandas as pd

import causalweave as cw
from benchmarks import page, plots
from benchmarks.bench import Bench
from benchmarks.cdmini_methods import METHODS, adjacency

SETTINGS = ["variables", "measured", "rows"]
SEEDS = {4: 30, 6: 30, 8: 15, 10: 30, 20: 4}  # by the number of variables
PANELS = {
    "rows": [(6, 4, rows) for rows in (200, 500, 1000, 2000)],
    "measured": [(6, measured, 1000) for measured in (3, 4, 5, 6)],
    "variables": [(variables, variables // 2 + 1, 1000) for variables in (4, 6, 8, 10, 20)],
}


def run(bench: Bench) -> str:
    trials = {case: _trials(bench, *case) for case in sorted(set().union(*PANELS.values()))}
    with plots.figure(bench, "figure4", panels=len(PANELS)) as panels:
        for axes, (varied, cases) in zip(panels, PANELS.items(), strict=True):
            runs = pd.concat(trials[case] for case in cases).melt(SETTINGS, var_name="method", value_name="F1")
            plots.lines(axes, runs, x=varied, y="F1", by="method")
            axes.set(ylim=(0, 1.02), xticks=sorted(set(runs[varied])))
    rows = [
        {", ".join(SETTINGS): ", ".join(map(str, case)), "seeds": len(runs)}
        | {method: f"{runs[method].mean():.2f} ± {runs[method].std():.2f}" for method in METHODS}
        for case, runs in trials.items()
    ]
    return (
        f"{plots.image('figure4', 'F1 against rows, measured variables and all variables')}\n\n{page.table(rows)}"
    )


def _trials(bench: Bench, variables: int, measured: int, rows: int) -> pd.DataFrame:
    trials = []
    for seed in bench.seeds(SEEDS[variables], f"{variables}, {measured}, {rows}"):
        truth = cw.simulate.overlapping(variables, measured, rows=rows, seed=seed)
        trials.append({method: cw.metrics.f1(adjacency(bench, method, truth.data), truth) for method in METHODS})
    return pd.DataFrame(trials).assign(variables=variables, measured=measured, rows=rows)
