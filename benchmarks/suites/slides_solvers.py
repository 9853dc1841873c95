"""The two solvers on one objective, over the slides' 32-variable table."""

import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import causalweave as cw
from benchmarks import page, plots, slides
from benchmarks.bench import Bench
from causalweave.inference.chains import Clock
from causalweave.multidag import continuous, estimator, order_search
from causalweave.simulate import Simulation
from causalweave.study import assemble

VARIABLES, SEEDS = 32, 4
FOREVER = Clock(None)
# The steps of each settings object's `fit`, taken apart here because its answer does not tell the objective.
SOLVERS = {
    "group-lasso": lambda start, rng: order_search.search(start, rng, FOREVER),
    "continuous": lambda start, rng: continuous.solve(start, cw.Continuous().steps, rng, FOREVER),
}


def run(bench: Bench) -> str:
    with threadpool_limits(1):
        _solve(cw.simulate.cohorts(), 20)  # a warm-up
        runs = pd.concat(
            _solve(slides.cell(VARIABLES, data_sets, rows, seed), rows)
            for seed in bench.seeds(SEEDS, "solvers")
            for rows, data_sets in slides.GRID
        )
    with plots.figure(bench, "slides-solvers", 3) as panels:
        for axes, score in zip(panels, ("recovery", "% above the lower objective", "CPU seconds"), strict=True):
            plots.lines(axes, runs, x="data sets", y=score, by="method", doubling=True)
        panels[-1].set_yscale("log")
    table = page.table([_row(method, runs[runs["method"] == method], runs) for method in SOLVERS])
    return f"{table}\n\n{plots.image('slides-solvers', 'Recovery, objective and time of the two solvers')}"


def _solve(truth: Simulation, rows: int) -> pd.DataFrame:
    study = assemble(truth.data)
    problem, names, runs = study.problem, list(study.variables), []

    def recovery(weights: np.ndarray) -> float:
        graphs = [pd.DataFrame(own, names, names) for own in weights * problem.scale / problem.scale[:, None]]
        return np.mean([cw.metrics.order_recovered(slides.thresholded(g, rows), truth.order) for g in graphs])

    for method, solver in SOLVERS.items():
        began = time.process_time()
        fit = solver(estimator.start(problem, None, FOREVER), np.random.default_rng(0))
        pruned = estimator.finish(problem, fit, True, FOREVER)
        seconds = time.process_time() - began
        exact = estimator.finish(problem, fit, False, FOREVER)
        case = {"method": method, "data sets": len(truth.data), "CPU seconds": seconds}
        runs.append(case | {"recovery": recovery(pruned), "unpruned": recovery(exact), "value": fit.losses.sum()})
    both = pd.DataFrame(runs)
    return both.assign(**{"% above the lower objective": 100 * (both["value"] / both["value"].min() - 1)})


def _row(method: str, own: pd.DataFrame, runs: pd.DataFrame) -> dict[str, object]:
    slower = runs.loc[runs["method"] == "continuous", "CPU seconds"]
    return {
        "method": method,
        "runs": len(own),
        "mean recovery": own["recovery"].mean(),
        "with `prune=False`": own["unpruned"].mean(),
        "objective no worse than the other's": (own["% above the lower objective"] < 1e-6).mean(),
        "CPU seconds": f"{own['CPU seconds'].mean():.3f}",
        "time / continuous's": f"{own['CPU seconds'].sum() / slower.sum():.3f}",
    }
