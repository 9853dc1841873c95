"""The MultiDAG slides' grid and scoring, which several suites share."""

import math
from itertools import product

import pandas as pd

import causalweave as cw
from causalweave.simulate import Simulation

ROWS = 10, 20, 40, 80, 160, 320
DATA_SETS = 1, 2, 4, 8, 16, 32
GRID = list(product(ROWS, DATA_SETS))
# The mean of each of the slides' four tables, by the number of variables.
PUBLISHED_RECOVERY = {32: 0.704, 64: 0.597, 128: 0.414, 256: 0.248}
LABELS = {"group-lasso": "group-lasso", "bayes": "default"}


def cell(variables: int, data_sets: int, rows: int, seed: int) -> Simulation:
    """Each cell of the grid gets graphs of its own, so that a table's mean rests on many even with one seed."""
    return cw.simulate.cohorts(variables, data_sets, rows, seed=100 * seed + GRID.index((rows, data_sets)))


def theta(variables: int, data_sets: float, rows: int) -> float:
    """The slides' measure of sample size, p / s * sqrt(n K / (p log p)), for the generator's s links."""
    links = 0.75 * variables * math.log2(variables)
    return variables / links * math.sqrt(rows * data_sets / (variables * math.log(variables)))


def thresholded(graph: pd.DataFrame, rows: int) -> pd.DataFrame:
    return graph * (graph.abs() >= 0.3 + 0.02 * math.log2(rows / 10))


def scores(truth: Simulation, method: str) -> dict[str, float]:
    """Means over the data sets. Least squares is scored as in the slides, the default's order by `sure` edges."""
    result = cw.discover(truth.data, method=method, n_jobs=1, progress=False)
    each = []
    for name, frame in truth.data.items():
        found, true = result[name].adjacency, truth[name]
        if method == "bayes":
            graph, confident = found, found * (result[name].probabilities >= 0.9)
        else:
            graph = confident = thresholded(found, len(frame))
        each.append(
            {
                "recovery": cw.metrics.order_recovered(confident, truth.order),
                "FDR": cw.metrics.fdr(graph, true),
                "TPR": cw.metrics.tpr(graph, true),
                "weight error": cw.metrics.weight_error(found, true),
                "F1 unthresholded": cw.metrics.f1(found, true),
            }
        )
    return pd.DataFrame(each).mean().to_dict()


def side_by_side(runs: pd.DataFrame, case: list[str], shown: tuple[str, ...]) -> list[dict[str, object]]:
    """A table's rows: one for each case, with each method's mean scores."""
    rows = []
    for values, group in runs.groupby(case, sort=False):
        means = group.groupby("method", sort=False)[list(shown)].mean().stack()
        row = dict(zip(case, values, strict=True)) | {"seeds": len(group) // group["method"].nunique()}
        rows.append(row | {f"{method} {score}": mean for (method, score), mean in means.items()})
    return rows
